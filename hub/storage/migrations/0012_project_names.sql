-- The names that renaming has given a project. Its log keeps the first, which every entry hashes.
CREATE TABLE project_names (
    log   TEXT NOT NULL,
    name  TEXT NOT NULL,
    entry INTEGER NOT NULL,  -- The name with the latest entry is the current one.
    PRIMARY KEY (log, name)
) WITHOUT ROWID;
CREATE UNIQUE INDEX project_names_by_name ON project_names (name);
