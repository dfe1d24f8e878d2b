-- handoff: Whether a handoff is here.
SELECT 1 FROM handoffs WHERE log = :log AND id = :id;

-- todo: A todo's state.
SELECT state, changed_at, taker FROM todos WHERE log = :log AND id = :id;

-- hashes: The hashes that an entry added to the tree.
SELECT hashes FROM entries WHERE log = :log AND idx = :idx;

-- revision: A step in the history of a memory.
SELECT id, depth, generation FROM memories WHERE log = :log AND rev = :id;

-- last_step: A memory's latest step from one origin.
SELECT rev, depth, kind, at FROM memories
WHERE log = :log AND id = :id AND origin = :origin AND origin <> ''
ORDER BY at DESC, saved DESC LIMIT 1;

-- copies: The revisions that nothing replaces, and that say the same as another.
SELECT other.rev FROM memories AS m CROSS JOIN memories AS other
WHERE m.log = :log AND m.rev = :id AND m.kind <> '' AND m.text NOT IN ('[erased]', '[withheld]')
  AND other.log = m.log AND other.id = m.id AND other.standing IN ('current', 'rival', 'forgotten')
  AND other.rev <> m.rev
  AND (other.title, other.text, other.subject, other.predicate, other.object)
      = (m.title, m.text, m.subject, m.predicate, m.object);

-- in_force: Which of some entries hold a text that is not replaced, forgotten, expired or hidden.
SELECT saved FROM memories
WHERE log = :log AND saved IN :indexes AND standing NOT IN ('replaced', 'forgotten')
  AND (expires_at = 0 OR expires_at > :now) AND text <> '[erased]'
UNION ALL SELECT entry FROM handoffs
WHERE log = :log AND entry IN :indexes AND summary <> '[erased]'
UNION ALL SELECT added FROM todos
WHERE log = :log AND added IN :indexes AND state <> 'dropped' AND text <> '[erased]';

-- naming_key: The secret under which imported texts get their ids.
SELECT value FROM hub_values WHERE name = 'naming_key';

-- first_naming_key: Make that secret. If replicas race, the first wins.
INSERT INTO hub_values (name, value) VALUES ('naming_key', :key) ON CONFLICT DO NOTHING;

-- is_used: Whether an id is that of a memory, a step of one, a handoff or a todo.
SELECT 1 FROM memories WHERE log = :log AND rev = :id
UNION ALL SELECT 1 FROM memories WHERE log = :log AND id = :id
UNION ALL SELECT 1 FROM handoffs WHERE log = :log AND id = :id
UNION ALL SELECT 1 FROM todos WHERE log = :log AND id = :id
LIMIT 1;

-- of_kind: The entries of one kind, within a range.
SELECT idx, leaf, prose FROM entries
WHERE log = :log AND kind = :kind AND idx >= :start AND idx < :stop;

-- added_before: Which of some todos got their text before an index, and in which entry.
SELECT id, added FROM todos WHERE log = :log AND id IN :ids AND added < :start;

-- sizes: The sizes of the entries of some kinds, within a range.
SELECT idx, length(leaf) + coalesce(length(prose), 0) FROM entries
WHERE log = :log AND idx >= :start AND idx < :stop AND kind IN :kinds ORDER BY idx;
