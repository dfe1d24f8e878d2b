-- give: A project gets a name, or gets an earlier one back.
INSERT INTO project_names (log, name, entry) VALUES (:log, :name, :entry)
ON CONFLICT (log, name) DO UPDATE SET entry = excluded.entry;

-- log_of: The log that a name stands for, if the name is in use.
SELECT log FROM project_names WHERE name = :name
UNION ALL SELECT log FROM logs WHERE log = :name;

-- of_log: The names that a project was given, the current one last.
SELECT name FROM project_names WHERE log = :log ORDER BY entry;

-- with_same_logs: The logs that some names stand for, and every name of those logs.
SELECT other.log, other.name
FROM (SELECT value AS log FROM EACH(:names)
      UNION SELECT log FROM project_names WHERE name IN :names) AS named
CROSS JOIN project_names AS other WHERE other.log = named.log;
