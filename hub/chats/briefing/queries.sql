-- abandoned: The latest work that ended without a handoff.
SELECT a.handle, a.paths, a.at, s.task, s.branch
FROM (SELECT * FROM abandoned WHERE log = :log AND entry >= :since ORDER BY entry DESC
      LIMIT :limit) AS a
CROSS JOIN sessions AS s
WHERE s.log = :log AND s.handle = a.handle AND a.at >= :not_before ORDER BY a.entry DESC;
