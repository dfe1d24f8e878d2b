-- create_migrations: The table of applied migrations, before any is applied.
CREATE TABLE migrations (version INTEGER PRIMARY KEY);

-- mark_applied: Have these migrations skipped.
INSERT INTO migrations SELECT value FROM EACH(:versions);

-- mark_missing: Record that they were.
DELETE FROM migrations WHERE version IN :versions;

-- tables: Those that a backup copies.
SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'migrations' ORDER BY rowid;

-- columns: Those of one table.
SELECT name FROM pragma_table_info(:name);

-- is_a_hub: Fails on a file that is not a hub's database.
SELECT version FROM migrations, logs LIMIT 1;

-- has_data: Whether restoring would overwrite something.
SELECT 1 FROM logs UNION ALL SELECT 1 FROM tokens LIMIT 1;

-- clear_hub_values: A hub writes some when it starts, before it has any data.
DELETE FROM hub_values;

-- entries: How many there are, in all logs.
SELECT coalesce(sum(size), 0) FROM logs;
