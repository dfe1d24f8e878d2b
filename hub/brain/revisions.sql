-- add: One more step, or the text of one that came without it.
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

-- is_replaced: Whether a step's successor came first.
SELECT 1 FROM memory_parents WHERE log = :log AND id = :id AND parent = :rev;

-- add_parent: Record that a step is replaced, whether or not it is here.
INSERT INTO memory_parents (log, id, parent, entry) VALUES (:log, :id, :rev, :entry)
ON CONFLICT DO NOTHING;

-- set: Change the standing of a step.
UPDATE memories SET standing = :standing, entry = :entry
WHERE log = :log AND rev = :rev AND id = :id;

-- unmark: A memory's last text is chosen again whenever it has a new step.
UPDATE memories SET standing = 'replaced', entry = :entry
WHERE log = :log AND id = :id AND standing = 'forgotten';

-- precedence: The same on every hub. What was written after an erasure beats what it covers.
ORDER BY generation DESC, depth DESC, yields, at, rev;

-- others: The start of a search among the steps that are not in force, as their index needs it.
SELECT rev FROM memories WHERE log = :log AND id = :id AND standing <> 'current';

-- live: The text in force and its strongest rival, the winner first.
SELECT rev, standing, files FROM memories WHERE log = :log AND rev IN (
    SELECT rev FROM memories WHERE log = :log AND id = :id AND standing = 'current'
    UNION ALL SELECT rev FROM ({others} AND standing = 'rival' {precedence} LIMIT 1) AS strongest
) {precedence};

-- last: The text that a forgotten memory had.
{others} AND standing = 'replaced' AND kind <> '' {precedence} LIMIT 1;

-- tie: Attach a memory to a file.
INSERT INTO memory_files (log, anchor, entry, key, id, rev)
VALUES (:log, :anchor, :entry, :key, :id, :rev);

-- untie: Detach it from all.
DELETE FROM memory_files WHERE log = :log AND id = :id;
