-- schema: A cache of what a folder holds. Deleting it costs one slow sync and one question.
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, project TEXT NOT NULL,
    recipients TEXT NOT NULL, settled INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS records (
    identity TEXT NOT NULL, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    has_prose INTEGER NOT NULL, PRIMARY KEY (identity, file)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS records_by_file ON records (file);
CREATE TABLE IF NOT EXISTS erased (
    project TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (project, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS projects (project TEXT PRIMARY KEY, progress TEXT NOT NULL);

-- files: Every file that was read or written.
SELECT name, stamp, project, settled FROM files;

-- add_file: A file that was read or written.
INSERT INTO files (name, stamp, project, recipients, settled) VALUES (?, ?, ?, ?, ?);

-- drop_file: A file is gone, and its records with it.
DELETE FROM files WHERE name = ?;

-- drop_project: Forget a project's files.
DELETE FROM files WHERE project = ?;

-- add_record: A file holds a record.
INSERT OR IGNORE INTO records VALUES (?, ?, ?);

-- in_file: What a file holds.
SELECT identity FROM files JOIN records ON file = id WHERE name = ?;

-- readers: For each file that holds a record, who can read it.
SELECT recipients FROM records CROSS JOIN files ON file = id
WHERE identity = ? AND project = ? AND has_prose >= ?;

-- erase: A person on this hub has erased a text, or agreed to its erasure.
INSERT OR IGNORE INTO erased VALUES (?, ?);

-- drop_erased: Forget a project's erasures.
DELETE FROM erased WHERE project = ?;

-- with_erased_text: The files that hold prose which was erased.
SELECT DISTINCT name
FROM erased CROSS JOIN records ON identity = erased.id CROSS JOIN files ON file = files.id
WHERE erased.project = ?1 AND files.project = ?1 AND has_prose ORDER BY name;

-- progress: How far each project has come.
SELECT project, progress FROM projects;

-- save_progress: How far a project has come.
INSERT OR REPLACE INTO projects VALUES (?, ?);
