-- first_since: The first entry at or after a time.
SELECT idx FROM entries WHERE log = :log AND at >= :since ORDER BY at, idx LIMIT 1;

-- newest_of_kind: The last entries of one kind, from an index on.
SELECT idx, at FROM entries WHERE log = :log AND kind = :kind AND idx >= :first
ORDER BY idx DESC LIMIT :limit;

-- last_started: The handles of the sessions that started last, before an entry.
SELECT handle FROM entries WHERE log = :log AND kind = 'session.started' AND idx < :before
ORDER BY idx DESC LIMIT :limit;
