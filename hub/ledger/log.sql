-- head: A log's size and frontier.
SELECT size, frontier FROM logs WHERE log = :log;

-- set_head: Record that a log grew, and the furthest that the clock has ever stepped back.
INSERT INTO logs (log, size, frontier, latest) VALUES (:log, :size, :frontier, :now)
ON CONFLICT (log) DO UPDATE
SET size = excluded.size, frontier = excluded.frontier,
    latest = CASE WHEN :now > logs.latest THEN :now ELSE logs.latest END,
    skew = CASE WHEN logs.latest - :now > logs.skew THEN logs.latest - :now ELSE logs.skew END;

-- add_entry: A new entry. The unique index refuses a second entry at the same place.
INSERT INTO entries (log, idx, at, kind, agent, handle, leaf, salt, prose, hashes)
VALUES (:log, :idx, :now, :kind, :agent, :handle, :leaf, :salt, :prose, :hashes);

-- add_path: Make an entry findable by a path.
INSERT INTO entry_paths (log, key, kind, entry) VALUES (:log, :key, :kind, :entry);

-- entries_from: The next entries, in order.
SELECT idx, leaf, prose FROM entries WHERE log = :log AND idx >= :start ORDER BY idx LIMIT :limit;

-- entries_at: Some entries, in order.
SELECT idx, leaf, prose FROM entries WHERE log = :log AND idx IN :indexes ORDER BY idx;

-- names: Every log.
SELECT log, size FROM logs ORDER BY log;

-- with_prose: Which of some entries still have prose.
SELECT idx FROM entries WHERE log = :log AND idx IN :entries AND prose IS NOT NULL ORDER BY idx;

-- leaves_of_kind: The next entries of one kind.
SELECT idx, leaf FROM entries WHERE log = :log AND kind = :kind AND idx >= :start
ORDER BY idx LIMIT :limit;

-- hashes: The hashes stored with some entries.
SELECT idx, hashes FROM entries WHERE log = :log AND idx IN :entries;

-- destroy_prose: Erase text. The salt goes too, so that no guess at the text can be confirmed.
UPDATE entries SET prose = NULL, salt = NULL WHERE log = :log AND idx IN :entries;
