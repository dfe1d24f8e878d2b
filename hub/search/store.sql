-- schema: A document's rowid, in every table, is its log's number * 2^32 + its slot in that log.
CREATE TABLE logs (
    number INTEGER PRIMARY KEY,
    name   TEXT NOT NULL UNIQUE,
    size   INTEGER NOT NULL DEFAULT 0,
    seal   BLOB NOT NULL DEFAULT x''
);
CREATE TABLE documents (
    rowid      INTEGER PRIMARY KEY,
    log        INTEGER NOT NULL,
    id         TEXT NOT NULL,
    thread     TEXT NOT NULL,
    at         INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    length     INTEGER NOT NULL,
    body       BLOB NOT NULL,
    checksum   INTEGER NOT NULL,
    UNIQUE (log, id)
);
CREATE TABLE vectors (rowid INTEGER PRIMARY KEY, vector BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  -- Terms arrive split and stemmed, so FTS5 only has to cut at spaces.
CREATE VIRTUAL TABLE terms USING fts5(
    words, parts, columnsize = 0, tokenize = "ascii tokenchars '_.:/+#-'''"
);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance);

-- add_log: Number a log when it is first seen.
INSERT OR IGNORE INTO logs (name) VALUES (?);

-- log: A log's number and position. `seal` holds the `last_hash` of its `Position`.
SELECT number, size, seal FROM logs WHERE name = ?;

-- logs: The logs of which anything is indexed.
SELECT name FROM logs WHERE size > 0;

-- move: Record how far a log is indexed.
UPDATE logs SET size = ?, seal = ? WHERE number = ?;

-- add_document: Store a document.
INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- add_terms: Index a document.
INSERT INTO terms (rowid, words, parts) VALUES (?, ?, ?);

-- add_vector: Keep a document's embedding.
INSERT OR REPLACE INTO vectors VALUES (?, ?, ?);

-- find: Where a document is.
SELECT rowid FROM documents WHERE log = ? AND id = ?;

-- body: One document.
SELECT body FROM documents WHERE rowid = ?;

-- outlines: What ranking and filters need of a log's documents.
SELECT rowid, thread, at, expires_at, length FROM documents WHERE rowid BETWEEN ? AND ?;

-- vectors: A log's embeddings.
SELECT rowid, vector FROM vectors WHERE rowid BETWEEN ? AND ?;

-- postings: Each occurrence of a term, as its slot * 2, plus 1 for a part of a name.
SELECT group_concat((doc & 0xffffffff) * 2 + (col = 'parts')) FROM occurrences WHERE term = ?;

-- fact: One value that describes the index.
SELECT value FROM facts WHERE name = ?;

-- set_fact: Set such a value.
INSERT OR REPLACE INTO facts VALUES (?, ?);

-- merge: Merge about this many pages of FTS5's segments. A full merge drops deleted terms.
INSERT INTO terms (terms, rank) VALUES ('merge', -?);

-- check_terms: Fails unless the terms' index agrees with their text.
INSERT INTO terms (terms) VALUES ('integrity-check');

-- check_names: Fails unless the other tables have their columns.
SELECT number, logs.name, size, seal, facts.name, value, words, parts, doc
FROM logs, facts, terms, occurrences LIMIT 0;

-- all_documents: Each one's values, and their checksum.
SELECT rowid, log, id, thread, at, expires_at, length, body, checksum FROM documents;

-- all_vectors: Each vector, and its checksum.
SELECT rowid, vector, checksum FROM vectors;
