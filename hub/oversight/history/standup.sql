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
