-- record: A handoff, or the text of one that came without it.
INSERT INTO handoffs (log, id, at, agent, handle, title, summary, branch, files, recipient, origin,
                      entry)
VALUES (:log, :id, :written_at, :agent, :handle, :title, :summary, :branch, :files, :recipient,
        :origin, :entry)
ON CONFLICT (log, id) DO UPDATE
SET title = excluded.title, summary = excluded.summary, entry = excluded.entry;

-- account_for: A session that hands off has abandoned nothing.
DELETE FROM abandoned WHERE log = :log AND handle = :handle;

-- columns: The columns of a Row.
SELECT id, at, agent, handle, title, summary, branch, files, recipient, origin, entry FROM handoffs
WHERE log = :log;

-- by_id: One handoff.
{columns} AND id = :id;

-- latest: The newest handoffs before a place in that order.
{columns} AND (at, entry) < (:before_at, :before_entry) ORDER BY at DESC, entry DESC LIMIT :limit;

-- addressed: The newest handoffs to one recipient.
{columns} AND recipient = :recipient ORDER BY entry DESC LIMIT :limit;
