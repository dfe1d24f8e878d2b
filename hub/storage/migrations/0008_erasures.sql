-- How often its memory had been erased, as far as the author of a revision knew.
ALTER TABLE memories ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;

-- Replayed: the erasures that arrived from elsewhere, and this hub's own erasures of memories.
CREATE TABLE erasures (
    log        TEXT NOT NULL,
    id         TEXT NOT NULL,     -- A memory. With generation 0: one revision, handoff or todo.
    generation INTEGER NOT NULL,  -- It covers the memory's revisions of any lower generation.
    state      TEXT NOT NULL CHECK (state IN ('proposed', 'accepted', 'refused')),
    origin     TEXT NOT NULL,
    agent      TEXT NOT NULL,
    handle     TEXT NOT NULL,
    at         INTEGER NOT NULL,  -- When its author made it.
    changed_at INTEGER NOT NULL,
    entry      INTEGER NOT NULL,
    PRIMARY KEY (log, id, generation)
) WITHOUT ROWID;

-- Replayed: text that is set aside until a person accepts or refuses its erasure.
CREATE TABLE hidden_texts (
    log     TEXT NOT NULL,
    saved   INTEGER NOT NULL,  -- The entry that holds its prose.
    place   TEXT NOT NULL,     -- The column that it came from.
    subject TEXT NOT NULL,     -- The memory, handoff or todo.
    entry   INTEGER NOT NULL,
    text    TEXT NOT NULL,
    PRIMARY KEY (log, saved, place)
);
CREATE INDEX hidden_texts_by_subject ON hidden_texts (log, subject);

-- An erasure finds the copies of an entry's prose. The entry comes first, so that no query for a
-- whole log prefers these to the index that was made for it.
CREATE INDEX memories_from_saved ON memories (saved, log);
CREATE INDEX todos_from_added ON todos (added, log);
CREATE INDEX sessions_from_task_entry ON sessions (task_entry, log);
CREATE INDEX conflicts_from_opened ON conflicts (opened, log);
CREATE INDEX conflicts_from_note_entry ON conflicts (note_entry, log);

-- However long a memory's history is, a new step reads little of it.
CREATE INDEX memories_in_precedence
    ON memories (log, id, standing, generation DESC, depth DESC, yields, at, rev)
    WHERE standing <> 'current';
CREATE INDEX memories_by_origin ON memories (log, id, origin, at, saved) WHERE origin <> '';

-- This held a digest of the session's last text, which outlived an erasure.
UPDATE presence SET last_write = '';
