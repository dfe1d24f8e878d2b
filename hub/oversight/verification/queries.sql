-- rows: The next entries, with all that is stored about them.
SELECT idx, leaf, salt, prose, hashes, at, kind, agent, handle FROM entries
WHERE log = :log AND idx >= :start ORDER BY idx LIMIT :limit;

-- head: A log's recorded size, frontier and times.
SELECT size, frontier, latest, skew FROM logs WHERE log = :log;

-- mend_entry: Restore the columns that repeat a leaf.
UPDATE entries SET at = :at, kind = :kind, agent = :agent, handle = :handle
WHERE log = :log AND idx = :idx;

-- mend_times: Restore a log's latest time and clock skew.
UPDATE logs SET latest = :latest, skew = :skew WHERE log = :log;

-- look_again: Have the hub check what may have expired in a log.
UPDATE presence SET due_at = :now
WHERE log = :log AND (due_at IS NOT NULL OR handle IN (SELECT handle FROM leases WHERE log = :log));

-- leaf: One entry's hashed bytes.
SELECT leaf FROM entries WHERE log = :log AND idx = :index;

-- keys: The signing key, and those that it replaced.
SELECT value FROM hub_values WHERE name = 'signing_keys';

-- first_keys: Make the first key. If replicas race, the first wins.
INSERT INTO hub_values (name, value) VALUES ('signing_keys', :keys) ON CONFLICT DO NOTHING;

-- replace_keys: Store a new signing key, with the retired ones.
UPDATE hub_values SET value = :keys WHERE name = 'signing_keys';

-- signed: The largest tree of a log that the key has signed.
SELECT size, root FROM signed_trees WHERE log = :log;

-- note_signed: Record that the key has signed a larger tree.
INSERT INTO signed_trees (log, size, root) VALUES (:log, :size, :root)
ON CONFLICT (log) DO UPDATE SET size = excluded.size, root = excluded.root
WHERE excluded.size > signed_trees.size;

-- forget_signed: A new key has signed nothing.
DELETE FROM signed_trees;

-- verdict: The last verification of a log.
SELECT verdict FROM verdicts WHERE log = :log;

-- note_verdict: Store the latest verification of a log.
INSERT INTO verdicts (log, verdict) VALUES (:log, :verdict)
ON CONFLICT (log) DO UPDATE SET verdict = excluded.verdict;
