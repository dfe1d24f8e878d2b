-- record: A session's first edit of a file in a place.
INSERT INTO edits (log, key, handle, checkout, branch, path, machine, base, at, entry)
VALUES (:log, :key, :handle, :checkout, :branch, :path, :machine, :base, :at, :entry)
ON CONFLICT DO NOTHING;

-- replace: A later one takes its place.
UPDATE edits SET path = :path, machine = :machine, base = :base, at = :at, entry = :entry
WHERE log = :log AND key = :key AND handle = :handle AND checkout = :checkout AND branch = :branch;

-- touch: Tells a holder's own change from the work of another's shell command.
UPDATE edits SET touched_at = :now
WHERE log = :log AND key = :key AND handle = :handle AND checkout = :checkout AND branch = :branch;

-- touched_since: Whether a session has edited a file since a time.
SELECT 1 FROM edits
WHERE log = :log AND key = :key AND handle = :handle AND touched_at > :since LIMIT 1;

-- unreported: Holds for an edit `e` that no handoff of its session has followed.
NOT EXISTS (SELECT 1 FROM handoffs AS h
            WHERE h.log = e.log AND h.handle = e.handle AND h.entry > e.entry);

-- on_record: Whether the ledger already tells of this edit.
SELECT 1 FROM edits AS e
WHERE log = :log AND key = :key AND handle = :handle AND checkout = :checkout AND branch = :branch
  AND base = :base AND {unreported};

-- columns: The columns of an Edit.
SELECT e.path, e.handle, e.branch, e.base, e.machine, e.checkout, e.at, e.entry FROM edits AS e
WHERE e.log = :log;

-- of_session: A session's edits since its last handoff.
{columns} AND e.handle = :handle
  AND e.entry > (SELECT coalesce(max(entry), -1) FROM handoffs
                 WHERE log = :log AND handle = :handle)
ORDER BY e.entry, e.key LIMIT :limit;

-- without_handoff: The sessions with such edits among the project's latest, latest first.
SELECT e.handle
FROM (SELECT log, handle, entry, at FROM edits WHERE log = :log AND entry >= :since
      ORDER BY entry DESC LIMIT 2000) AS e
WHERE e.at >= :not_before AND e.handle <> :handle AND {unreported}
GROUP BY e.handle ORDER BY max(e.entry) DESC LIMIT :limit;

-- any_edit: Whether any edit is on record.
SELECT 1 FROM edits WHERE log = :log LIMIT 1;

-- on_other_branches: Recent edits of these files on any other branch.
{columns} AND e.key IN :keys AND e.branch <> :branch AND e.branch <> '' AND e.at >= :not_before
LIMIT 500;

-- latest_on_other_branches: The same for any file, among the project's latest edits.
{columns} AND e.branch NOT IN (:branch, '') AND e.at >= :not_before
  AND e.entry >= (SELECT min(entry) FROM (SELECT entry FROM edits WHERE log = :log
                                          ORDER BY entry DESC LIMIT 1000) AS latest)
ORDER BY e.entry DESC LIMIT 200;

-- machines: Each name under which a machine has edited.
SELECT DISTINCT machine FROM edits WHERE log = :log;

-- by_others: The latest edits of other sessions on one machine, under any of its names.
{columns} AND e.handle <> :handle AND e.machine IN :machines ORDER BY e.entry DESC LIMIT :limit;
