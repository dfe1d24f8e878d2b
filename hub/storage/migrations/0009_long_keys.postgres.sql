-- PostgreSQL cannot index a row of more than 2,704 bytes, and a path can take more than that.
-- So each table with a path or a chat's name in an index gets two partitions. The old table, with
-- its indexes, has the rows that fit. The rare others are found by their log, and kept unique by
-- a digest. Queries name the whole table, as on SQLite, but cannot use `ON CONFLICT (columns)`.

ALTER TABLE entry_paths RENAME TO entry_paths_short;
CREATE TABLE entry_paths (LIKE entry_paths_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || key) <= 2500));
ALTER TABLE entry_paths ATTACH PARTITION entry_paths_short FOR VALUES IN (true);
CREATE TABLE entry_paths_long PARTITION OF entry_paths FOR VALUES IN (false);
CREATE UNIQUE INDEX ON entry_paths_long (log, md5(key), kind, entry);

ALTER TABLE leases RENAME TO leases_short;
CREATE TABLE leases (LIKE leases_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || handle || key) <= 2500));
ALTER TABLE leases ATTACH PARTITION leases_short FOR VALUES IN (true);
CREATE TABLE leases_long PARTITION OF leases FOR VALUES IN (false);
CREATE UNIQUE INDEX ON leases_long (log, handle, md5(key));

ALTER TABLE lease_spans RENAME TO lease_spans_short;
CREATE TABLE lease_spans (LIKE lease_spans_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || head || handle || key) <= 2500));
ALTER TABLE lease_spans ATTACH PARTITION lease_spans_short FOR VALUES IN (true);
CREATE TABLE lease_spans_long PARTITION OF lease_spans FOR VALUES IN (false);
CREATE UNIQUE INDEX ON lease_spans_long (log, md5(head), handle, md5(key));

ALTER TABLE contested RENAME TO contested_short;
CREATE TABLE contested (LIKE contested_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || holder || key || requester) <= 2500));
ALTER TABLE contested ATTACH PARTITION contested_short FOR VALUES IN (true);
CREATE TABLE contested_long PARTITION OF contested FOR VALUES IN (false);
CREATE UNIQUE INDEX ON contested_long (log, md5(holder), md5(key), md5(requester));

ALTER TABLE memory_files RENAME TO memory_files_short;
CREATE TABLE memory_files (LIKE memory_files_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || anchor || key) <= 2500));
ALTER TABLE memory_files ATTACH PARTITION memory_files_short FOR VALUES IN (true);
CREATE TABLE memory_files_long PARTITION OF memory_files FOR VALUES IN (false);
CREATE UNIQUE INDEX ON memory_files_long (log, md5(anchor), entry, md5(key));

ALTER TABLE edits RENAME TO edits_short;
CREATE TABLE edits (LIKE edits_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || key || handle || checkout || branch) <= 2500));
ALTER TABLE edits ATTACH PARTITION edits_short FOR VALUES IN (true);
CREATE TABLE edits_long PARTITION OF edits FOR VALUES IN (false);
CREATE UNIQUE INDEX ON edits_long (log, md5(key), handle, md5(checkout), md5(branch));

ALTER TABLE presence RENAME TO presence_short;
CREATE TABLE presence (LIKE presence_short INCLUDING DEFAULTS)
    PARTITION BY LIST ((octet_length(log || coalesce(chat, '')) <= 2500));
ALTER TABLE presence ATTACH PARTITION presence_short FOR VALUES IN (true);
CREATE TABLE presence_long PARTITION OF presence FOR VALUES IN (false);
CREATE UNIQUE INDEX ON presence_long (log, token_id, md5(chat));
CREATE UNIQUE INDEX ON presence_long (id);
CREATE UNIQUE INDEX ON presence_long (log, handle);
CREATE INDEX ON presence_long (due_at);

-- Autovacuum never looks at an empty table, and the planner would take these for full ones.
ANALYZE entry_paths_long, leases_long, lease_spans_long, contested_long, memory_files_long,
    edits_long, presence_long;
