-- add: Store a step. If it was synced earlier without its text, fill the text in.
INSERT INTO memories (
    log, rev, id, depth, yields, standing, key, kind, title, text, subject, predicate, object,
    confidence, topics, files, importance, branch, project, username, agent, handle, origin, at,
    expires_at, saved, saved_at, entry, generation
) VALUES (
    :log, :rev, :id, :depth, :yields, :standing, :key, :type, :title, :text, :subject, :predicate,
    :object, :confidence, :topics, :files, :importance, :branch, :project, :username, :agent,
    :handle, :origin, :written_at, :expires_at, :entry, :at, :entry, :generation
) ON CONFLICT (log, rev) DO UPDATE
SET title = excluded.title, text = excluded.text, subject = excluded.subject,
    predicate = excluded.predicate, object = excluded.object, topics = excluded.topics,
    files = excluded.files, saved = excluded.saved, entry = excluded.entry;

-- is_known: Whether a memory has any step yet.
SELECT 1 FROM memories WHERE log = :log AND id = :id LIMIT 1;

-- is_replaced: Whether a step that replaces this one has already arrived.
SELECT 1 FROM memory_parents WHERE log = :log AND id = :id AND parent = :rev;

-- add_parent: Record that a step is replaced, even if it has not arrived yet.
INSERT INTO memory_parents (log, id, parent, entry) VALUES (:log, :id, :rev, :entry)
ON CONFLICT DO NOTHING;

-- set: Change the standing of a step.
UPDATE memories SET standing = :standing, entry = :entry
WHERE log = :log AND rev = :rev AND id = :id;

-- clear_forgotten: Take the `forgotten` mark off, since a new step may move or end it.
UPDATE memories SET standing = 'replaced', entry = :entry
WHERE log = :log AND id = :id AND standing = 'forgotten';

-- precedence: Which text wins, on every hub alike. One written after an erasure comes first.
ORDER BY generation DESC, depth DESC, yields, at, rev;

-- others: The steps that are not current. The condition matches their partial index.
SELECT rev FROM memories WHERE log = :log AND id = :id AND standing <> 'current';

-- contenders: The current text and its strongest rival, the winner first.
SELECT rev, standing, files FROM memories WHERE log = :log AND rev IN (
    SELECT rev FROM memories WHERE log = :log AND id = :id AND standing = 'current'
    UNION ALL SELECT rev FROM ({others} AND standing = 'rival' {precedence} LIMIT 1) AS strongest
) {precedence};

-- last: The text that a forgotten memory had.
{others} AND standing = 'replaced' AND kind <> '' {precedence} LIMIT 1;

-- link_file: Link a memory to a file.
INSERT INTO memory_files (log, anchor, entry, key, id, rev)
VALUES (:log, :anchor, :entry, :key, :id, :rev);

-- unlink_files: Remove all of a memory's links to files.
DELETE FROM memory_files WHERE log = :log AND id = :id;
