-- create_migrations: The table of applied migrations, before any is applied.
CREATE TABLE migrations (version INTEGER PRIMARY KEY);

-- mark_applied: Mark migrations as applied, so that `migrate` skips them.
INSERT INTO migrations SELECT value FROM EACH(:versions);

-- mark_missing: Take that mark off the skipped migrations again.
DELETE FROM migrations WHERE version IN :versions;

-- tables: The tables that a backup copies.
SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'migrations' ORDER BY rowid;

-- columns: The columns of one table.
SELECT name FROM pragma_table_info(:name);

-- is_a_hub: Fails on a file that is not a hub's database.
SELECT version FROM migrations, logs LIMIT 1;

-- has_data: Whether restoring would overwrite something.
SELECT 1 FROM logs UNION ALL SELECT 1 FROM tokens LIMIT 1;

-- clear_hub_values: Make room for the backup's values. Even an empty hub writes some at start.
DELETE FROM hub_values;

-- entries: How many entries there are, in all logs.
SELECT coalesce(sum(size), 0) FROM logs;
