-- entry_hashes: The hashes stored with an entry, its own first.
SELECT hashes FROM entries WHERE log = :log AND idx = :index;

-- erasure: Whether any of some entries erased or hid something.
SELECT 1 FROM entries
WHERE log = :log AND kind IN ('erasure', 'erasure.hidden') AND idx >= :start AND idx < :end LIMIT 1;

-- of_kind: The next entries of a kind that has no prose.
SELECT idx, leaf, prose FROM entries WHERE log = :log AND kind = :kind AND idx >= :start
ORDER BY idx LIMIT :limit;

-- handoffs: What a document needs of a handoff.
SELECT entry, id, at, agent, handle, title, summary, branch, files, origin FROM handoffs
WHERE log = :log;

-- todos: What a document needs of a todo.
SELECT entry, id, added_at, author, text, state, origin FROM todos WHERE log = :log;

-- changed_handoffs: The next handoffs to index.
{handoffs} AND entry >= :start ORDER BY entry LIMIT :limit;

-- changed_todos: The next todos to index.
{todos} AND entry >= :start ORDER BY entry LIMIT :limit;

-- handoff: One by its id.
{handoffs} AND id = :id;

-- todo: One by its id.
{todos} AND id = :id;

-- outdated: Everything of which the index may still hold an erased text.
SELECT id FROM memories WHERE log = :log AND text = '[erased]'
  AND standing IN ('current', 'forgotten')
UNION ALL SELECT id FROM memories WHERE log = :log AND standing IN ('replaced', 'rival')
  AND entry >= :start AND text = '[erased]'
UNION ALL SELECT id FROM handoffs WHERE log = :log AND summary = '[erased]'
UNION ALL SELECT id FROM todos WHERE log = :log AND text = '[erased]';

-- anything: Whether the hub holds anything to search.
SELECT 1 WHERE EXISTS (SELECT 1 FROM memories) OR EXISTS (SELECT 1 FROM handoffs);
