-- destroy_prose: Without the salt, not even a right guess at the text can be confirmed.
UPDATE entries SET prose = NULL, salt = NULL WHERE log = :log AND idx IN :entries;

-- with_prose: Which of some entries still have prose.
SELECT idx FROM entries WHERE log = :log AND idx IN :entries AND prose IS NOT NULL ORDER BY idx;

-- leaves_of_kind: The next entries of one kind.
SELECT idx, leaf FROM entries WHERE log = :log AND kind = :kind AND idx >= :start
ORDER BY idx LIMIT :limit;

-- rows: The next entries, with all that is stored about them.
SELECT idx, leaf, salt, prose, hashes, at, kind, agent, handle FROM entries
WHERE log = :log AND idx >= :start ORDER BY idx LIMIT :limit;

-- head: What a log says of itself.
SELECT size, frontier, latest, skew FROM logs WHERE log = :log;

-- mend_entry: Restore the columns that repeat a leaf.
UPDATE entries SET at = :at, kind = :kind, agent = :agent, handle = :handle
WHERE log = :log AND idx = :idx;

-- mend_times: Restore what a log says of its entries' times.
UPDATE logs SET latest = :latest, skew = :skew WHERE log = :log;

-- look_again: Have the hub check what may have expired in a log.
UPDATE presence SET due_at = :now
WHERE log = :log AND (due_at IS NOT NULL OR handle IN (SELECT handle FROM leases WHERE log = :log));

-- leaf: One entry's hashed bytes.
SELECT leaf FROM entries WHERE log = :log AND idx = :index;

-- hashes: The hashes stored with some entries.
SELECT idx, hashes FROM entries WHERE log = :log AND idx IN :entries;

-- keys: The signing key, and those that it replaced.
SELECT value FROM hub_values WHERE name = 'signing_keys';

-- first_keys: Of replicas that start together, one makes the key.
INSERT INTO hub_values (name, value) VALUES ('signing_keys', :keys) ON CONFLICT DO NOTHING;

-- replace_keys: A new key.
UPDATE hub_values SET value = :keys WHERE name = 'signing_keys';

-- signed: The largest tree of a log that the key has signed.
SELECT size, root FROM signed_trees WHERE log = :log;

-- note_signed: It signs a larger one.
INSERT INTO signed_trees (log, size, root) VALUES (:log, :size, :root)
ON CONFLICT (log) DO UPDATE SET size = excluded.size, root = excluded.root
WHERE excluded.size > signed_trees.size;

-- forget_signed: A new key has signed nothing.
DELETE FROM signed_trees;

-- verdict: The last verification of a log.
SELECT verdict FROM verdicts WHERE log = :log;

-- note_verdict: A newer one.
INSERT INTO verdicts (log, verdict) VALUES (:log, :verdict)
ON CONFLICT (log) DO UPDATE SET verdict = excluded.verdict;

-- handed_off: The handoffs of a period, newest first.
SELECT id, at, handle, agent, origin, CASE WHEN title = '' THEN summary ELSE title END
FROM handoffs
WHERE log = :log AND at >= :since AND at <= :until ORDER BY at DESC, entry DESC LIMIT :limit;

-- finished: The todos that were done in a period.
SELECT id, changed_at, taker, agent, origin, text FROM todos
WHERE log = :log AND state = 'done' AND changed_at >= :since AND changed_at <= :until
ORDER BY changed_at DESC, entry DESC LIMIT :limit;

-- decided: The decisions of a period that still stand.
SELECT id, at, handle, agent, origin, CASE WHEN title = '' THEN text ELSE title END FROM memories
WHERE log = :log AND standing = 'current' AND kind = 'decision' AND at >= :since AND at <= :until
ORDER BY at DESC, saved DESC LIMIT :limit;

-- unfinished: The todos in a state, oldest first.
SELECT id, changed_at, CASE WHEN taker = '' THEN recipient ELSE taker END, '', origin, text
FROM todos
WHERE log = :log AND state = :state AND text NOT IN ('[erased]', '[withheld]')
ORDER BY added LIMIT :limit;

-- in_dispute: The texts in force that have a rival, newest first.
SELECT m.id, m.at, m.handle, m.agent, m.origin, CASE WHEN m.title = '' THEN m.text ELSE m.title END
FROM (SELECT DISTINCT id FROM memories
      WHERE log = :log AND standing = 'rival' AND text NOT IN ('[erased]', '[withheld]')) AS r
CROSS JOIN memories m WHERE m.log = :log AND m.id = r.id AND m.standing = 'current'
ORDER BY m.entry DESC LIMIT :limit;
