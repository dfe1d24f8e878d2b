-- wanted: The log and times of an entry `e`. `+ 0` keeps the planner from using the time index.
e.log = :log AND e.at + 0 >= :since AND e.at + 0 <= :until;

-- in_range: The start of every scan of `entries`. The caller adds its direction and limit.
SELECT e.idx FROM entries AS e WHERE {wanted} AND e.idx >= :low AND e.idx <= :high;

-- in_order: Every entry.
{in_range} ORDER BY e.idx;

-- by_kind: The entries of one kind.
{in_range} AND e.kind = :kind ORDER BY e.idx;

-- by_agent: One agent's entries of one kind.
{in_range} AND e.agent = :agent AND e.kind = :kind ORDER BY e.idx;

-- by_session: One session's entries.
{in_range} AND e.handle = :handle AND e.kind || '' IN :kinds ORDER BY e.idx;

-- by_path: The entries of one kind that touch one path.
SELECT p.entry FROM entry_paths AS p
WHERE p.log = :log AND p.key = :key AND p.kind = :kind AND p.entry >= :low AND p.entry <= :high
  AND (SELECT 1 FROM entries AS e
       WHERE {wanted} AND e.idx = p.entry
         AND :agent IN ('', e.agent) AND :handle IN ('', e.handle)) = 1
ORDER BY p.entry;

-- paths_of: Some entries' paths, within a range.
SELECT entry, key FROM entry_paths
WHERE log = :log AND entry IN :entries AND key || '' >= :low_key AND key || '' < :high_key;

-- agent_span: One agent's first and last entry of one kind.
SELECT (SELECT min(idx) FROM entries WHERE log = :log AND agent = :agent AND kind = :kind),
       (SELECT max(idx) FROM entries WHERE log = :log AND agent = :agent AND kind = :kind);

-- session_span: One session's first and last entry.
SELECT (SELECT min(idx) FROM entries WHERE log = :log AND handle = :handle),
       (SELECT max(idx) FROM entries WHERE log = :log AND handle = :handle);

-- next_path: The next pair of path and kind in the index.
SELECT key, kind FROM entry_paths WHERE log = :log AND (key, kind) >= (:key, :kind)
ORDER BY key, kind LIMIT 1;

-- last_index: The newest entry.
SELECT max(idx) FROM entries WHERE log = :log;

-- skew: How far out of order the entries' times are.
SELECT skew FROM logs WHERE log = :log;

-- last_before: The latest entry before a time.
SELECT idx FROM entries WHERE log = :log AND at < :at ORDER BY at DESC, idx DESC LIMIT 1;

-- first_after: The earliest entry after a time.
SELECT idx FROM entries WHERE log = :log AND at > :at ORDER BY at, idx LIMIT 1;

-- stored: Some entries.
SELECT idx, leaf, salt, prose, hashes FROM entries WHERE log = :log AND idx IN :indexes;
