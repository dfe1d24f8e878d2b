-- note: Record an erasure, proposed or made here. An accepted one is never overwritten.
INSERT INTO erasures (log, id, generation, state, origin, agent, handle, at, changed_at, entry)
VALUES (:log, :id, :generation, :state, :origin, :agent, :handle, :made, :at, :entry)
ON CONFLICT (log, id, generation) DO UPDATE
SET state = excluded.state, origin = excluded.origin, agent = excluded.agent,
    handle = excluded.handle, at = excluded.at, changed_at = excluded.changed_at,
    entry = excluded.entry
WHERE erasures.state <> 'accepted';

-- decide: Mark an erasure as accepted or refused.
UPDATE erasures SET state = :state, changed_at = :at, entry = :entry
WHERE log = :log AND id = :id AND generation = :generation;

-- drop_hidden: Delete the saved copy of hidden text, once it is restored or erased.
DELETE FROM hidden_texts WHERE log = :log AND saved IN :entries;

-- columns: The fields of `Erasure`.
SELECT e.id, e.generation, e.state, e.origin, e.agent, e.handle, e.at, e.changed_at
FROM erasures AS e WHERE e.log = :log;

-- exactly: One erasure.
{columns} AND e.id = :id AND e.generation = :generation;

-- covering: The erasure that covers a text. An accepted one comes before a proposed one.
{columns} AND e.id IN (:record, :memory) AND e.state <> 'refused'
  AND (e.id = :record AND e.generation = 0 OR e.id = :memory AND e.generation > :generation)
ORDER BY e.state, e.generation DESC LIMIT 1;

-- proposed: The undecided erasures of a memory, handoff or todo.
{columns} AND e.state = 'proposed' AND e.id IN (
    SELECT rev FROM memories WHERE log = :log AND id = :id UNION SELECT :id
) ORDER BY e.at, e.id;

-- generation: How often a memory had been erased before some time. A refused erasure does not count.
SELECT max(generation) FROM erasures
WHERE log = :log AND id = :id AND at < :before AND state <> 'refused';

-- greatest_generation: The highest among a memory's revisions and erasures, even refused ones.
SELECT max(generation) FROM (
    SELECT generation FROM memories WHERE log = :log AND id = :id
    UNION ALL SELECT generation FROM erasures WHERE log = :log AND id = :id
) AS known;

-- memory_of: The memory that a revision belongs to.
SELECT id FROM memories WHERE log = :log AND rev = :id;

-- is_hidden: Whether the text of the entry `t.saved` is set aside.
EXISTS (SELECT 1 FROM hidden_texts AS h WHERE h.log = :log AND h.saved = t.saved);

-- work: The handoff or todo with an id, in the columns of a revision.
SELECT entry, id, 0, summary IN ('[erased]', '[withheld]') FROM handoffs
WHERE log = :log AND id = :id
UNION ALL
SELECT added, id, 0, text IN ('[erased]', '[withheld]') FROM todos WHERE log = :log AND id = :id;

-- revisions: The start of a search for revisions.
SELECT saved, rev, generation, text IN ('[erased]', '[withheld]') AS is_blank FROM memories
WHERE log = :log AND kind <> '';

-- text_columns: The fields of `Text`.
SELECT t.saved, length(e.leaf) + length(e.prose), t.rev, t.generation, t.is_blank, {is_hidden};

-- not_destroyed: Keeps the rows `t` whose entry still has its prose.
CROSS JOIN entries AS e WHERE e.log = :log AND e.idx = t.saved AND e.prose IS NOT NULL;

-- texts: What is left to erase of a memory, handoff or todo, the newest first.
{text_columns} FROM ({revisions} AND id = :id UNION ALL {work}) AS t {not_destroyed}
ORDER BY t.saved DESC;

-- text: The same for one revision, handoff or todo.
{text_columns} FROM ({revisions} AND rev = :id UNION ALL {work}) AS t {not_destroyed};

-- is_here: Whether a revision, handoff or todo has arrived.
SELECT 1 FROM ({revisions} AND rev = :id UNION ALL {work}) AS t;

-- intact: Which of some entries still have prose, and their sizes.
SELECT idx, length(leaf) + length(prose) FROM entries
WHERE log = :log AND idx IN :entries AND prose IS NOT NULL ORDER BY idx;

-- hidden: Which of some entries have their text set aside.
SELECT DISTINCT saved FROM hidden_texts WHERE log = :log AND saved IN :entries;

-- hiding: The memories, handoffs and todos that have hidden text.
SELECT DISTINCT subject FROM hidden_texts WHERE log = :log ORDER BY subject;

-- count_hidden: How many texts are set aside.
SELECT count(DISTINCT saved) FROM hidden_texts WHERE log = :log;

-- undecided: The memories, handoffs and todos that have an undecided erasure.
SELECT DISTINCT coalesce((SELECT id FROM memories WHERE log = :log AND rev = e.id), e.id)
FROM erasures AS e WHERE e.log = :log AND e.state = 'proposed' ORDER BY 1;

-- chats: The chats that were told something since some time.
SELECT DISTINCT handle FROM said WHERE log = :log AND at >= :since;

-- forget_digests: Drop the digests of what one chat was told since some time.
DELETE FROM said WHERE log = :log AND handle = :handle AND at >= :since;
