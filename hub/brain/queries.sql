-- select: The fields of `Memory`.
SELECT m.log, m.rev, m.id, m.depth, m.yields, m.standing, m.key, m.kind, m.title, m.text,
       m.subject, m.predicate, m.object, m.confidence, m.topics, m.files, m.importance, m.branch,
       m.project, m.username, m.agent, m.handle, m.origin, m.at, m.expires_at, m.saved,
       m.saved_at, m.entry, m.generation
FROM memories m;

-- current: Only current texts. The partial indexes have the same condition.
m.log = :log AND m.standing = 'current';

-- has_text: Neither erased nor withheld.
m.text NOT IN ('[erased]', '[withheld]');

-- in_force: It has a text, and has not expired.
(m.expires_at = 0 OR m.expires_at > :now) AND {has_text};

-- by_rev: One step.
{select} WHERE m.log = :log AND m.rev = :rev;

-- by_id: A memory's steps of some standings.
{select} WHERE m.log = :log AND m.id = :id AND m.standing IN :standings;

-- by_key_prefix: The memories whose keys lie in a range.
{select} WHERE {current} AND m.key <> '' AND m.key >= :low AND m.key < :high AND {in_force}
ORDER BY m.key LIMIT :limit;

-- history: A memory's other texts, newest first.
{select} WHERE m.log = :log AND m.id = :id AND m.standing IN ('rival', 'replaced') AND m.kind <> ''
ORDER BY m.standing DESC, m.saved DESC LIMIT :limit OFFSET :offset;

-- changed_last: The texts of one standing that changed last.
{select} WHERE m.log = :log AND m.standing = :standing AND {has_text}
ORDER BY m.entry DESC LIMIT :limit;

-- of_kind: The newest memories of a kind.
{select} WHERE {current} AND m.kind = :kind AND {in_force}
ORDER BY m.at DESC, m.saved DESC LIMIT :limit;

-- of_branch: The newest that were written on a branch.
{select} WHERE {current} AND m.branch <> '' AND m.branch = :branch AND {in_force}
ORDER BY m.at DESC, m.saved DESC LIMIT :limit;

-- important: The memories of more than the default importance.
{select} WHERE {current} AND m.importance > 5 AND {in_force}
ORDER BY m.importance DESC, m.at DESC, m.saved DESC LIMIT :limit;

-- latest: The memories that changed last.
{select} WHERE {current} AND {in_force} ORDER BY m.entry DESC LIMIT :limit;

-- latest_for_briefing: The same without trivial notes, which would crowd the others out.
{select} WHERE {current} AND {in_force} AND NOT (m.kind = 'note' AND m.importance = 1)
ORDER BY m.entry DESC LIMIT :limit;

-- file_links: The links from files to other sessions' memories.
SELECT f.rev, f.key FROM memory_files f CROSS JOIN memories m
WHERE f.log = :log AND m.log = f.log AND m.rev = f.rev AND m.kind <> 'task'
  AND (m.handle <> :handle OR m.origin <> '') AND {in_force};

-- unshown_links: The latest links at, above or below a path, to memories new to a session.
SELECT rev, key FROM (
    SELECT * FROM (
        {file_links} AND f.anchor IN :above ORDER BY f.anchor DESC, f.entry DESC LIMIT :limit
    ) AS above
    UNION ALL
    SELECT * FROM (
        {file_links} AND f.anchor >= :low AND f.anchor < :high ORDER BY f.anchor LIMIT :limit
    ) AS below
) AS near
WHERE NOT EXISTS (
    SELECT 1 FROM noted n WHERE n.log = :log AND n.handle = :handle AND n.rev = near.rev
);

-- any_file_links: Whether any memory is about a file.
SELECT 1 FROM memory_files WHERE log = :log LIMIT 1;

-- mark_shown: Record that a claim has shown a memory to a session.
INSERT INTO noted (log, handle, rev) VALUES (:log, :handle, :rev);

-- counts: How many memories there are of each kind and author, hidden or not.
SELECT m.kind, m.agent,
       CASE WHEN m.text = '[erased]' THEN 'erased' WHEN m.standing = 'forgotten' THEN 'forgotten'
            WHEN m.expires_at BETWEEN 1 AND :now THEN 'expired' ELSE 'live' END,
       COUNT(*)
FROM memories m WHERE m.log = :log AND m.standing IN ('current', 'forgotten') GROUP BY 1, 2, 3;

-- totals: Open conflicts, handoffs and todos.
SELECT (SELECT COUNT(DISTINCT m.id) FROM memories m
        WHERE m.log = :log AND m.standing = 'rival' AND {has_text}),
       (SELECT COUNT(*) FROM handoffs WHERE log = :log),
       (SELECT COUNT(*) FROM todos WHERE log = :log);

-- changed: The next texts of one standing to index.
{select} WHERE m.log = :log AND m.standing = :standing AND m.entry >= :start
ORDER BY m.entry LIMIT :limit;

-- disputed: Which of some memories are in conflict.
SELECT m.id FROM memories m
WHERE m.log = :log AND m.id IN :ids AND m.standing = 'rival' AND {has_text};
