-- start: A new session.
INSERT INTO sessions (log, handle, username, agent, slug, number, task, task_entry, branch,
                      machine, checkout, started, started_at, ended, entry)
VALUES (:log, :handle, :username, :agent, :slug, :number, :task, :entry, :branch,
        :machine, :checkout, :entry, :at, 0, :entry);

-- resume: A session is back, or has moved.
UPDATE sessions
SET ended = 0, branch = :branch, machine = :machine, checkout = :checkout, entry = :entry
WHERE log = :log AND handle = :handle;

-- set_task: Give a session a new task.
UPDATE sessions SET task = :task, task_entry = :entry WHERE log = :log AND handle = :handle;

-- end: A session ends, until it is used again.
UPDATE sessions SET ended = 1, entry = :entry WHERE log = :log AND handle = :handle;

-- unheard: The start of a test for waiting notices. Three such tests are quicker than one with IN.
EXISTS (SELECT 1 FROM notices AS n WHERE n.log = p.log AND n.entry > p.heard AND n.recipient =;

-- session: The columns of a Session.
SELECT p.id, p.token_id, s.handle, s.username, s.agent, s.slug, s.task, s.branch, s.machine,
       s.checkout, s.started, s.started_at, s.ended, p.seen_at, p.due_at, p.heard, p.briefed,
       p.working, p.last_write,
       p.heard < s.started OR {unheard} p.handle) OR {unheard} s.slug) OR {unheard} '*')
FROM presence AS p CROSS JOIN sessions AS s
WHERE s.log = p.log AND s.handle = p.handle;

-- by_id: A session, by its private id.
{session} AND p.id = :id;

-- by_handle: A session, by its public name.
{session} AND p.log = :log AND p.handle = :handle;

-- by_chat: A session, by its caller's own name for it.
{session} AND p.log = :log AND p.token_id = :token_id AND p.chat = :chat;

-- due: The sessions of which something may have expired. `|| ''` keeps the search on due_at.
{session} AND p.due_at <= :now AND p.log || '' = :log ORDER BY p.due_at, p.handle;

-- make_due: Something of this session is left for expiry to finish.
UPDATE presence SET due_at = :now WHERE log = :log AND handle = :handle;

-- any_due: Whether any session of the project is due.
SELECT 1 FROM presence WHERE due_at <= :now AND log || '' = :log LIMIT 1;

-- logs_due: The projects that have a session that is due.
SELECT log FROM presence WHERE due_at <= :now;

-- at_work: The sessions that have neither handed off nor ended, latest first.
{session} AND p.log = :log AND p.working > 0 ORDER BY p.working DESC LIMIT :limit;

-- log_of: The project of a session.
SELECT log, token_id FROM presence WHERE id = :id;

-- last_number: How many sessions this user's agent has had.
SELECT max(number) FROM sessions WHERE log = :log AND slug = :slug AND username = :username;

-- last_heard: How far the agent's latest sessions have read. A new one gets later broadcasts.
SELECT max(p.heard)
FROM (SELECT handle FROM sessions WHERE log = :log AND slug = :slug AND username = :username
      ORDER BY number DESC LIMIT 10) AS s
CROSS JOIN presence AS p WHERE p.log = :log AND p.handle = s.handle;

-- has_agent: Whether an agent of this name has ever booted.
SELECT 1 FROM sessions WHERE log = :log AND slug = :slug LIMIT 1;

-- arrive: Give a new session its private id.
INSERT INTO presence (id, log, handle, token_id, chat, seen_at, due_at, heard, briefed, working,
                      last_write)
VALUES (:id, :log, :handle, :token_id, :chat, :now, :due_at, :heard, 0, :now, '');

-- touch: A sign of life. It renews every lease, since they expire `ttl` after seen_at.
UPDATE presence SET seen_at = :seen_at, heard = :heard, last_write = :last_write WHERE id = :id;

-- reschedule: Save a session's schedule. Leaving it out of `touch` spares that an index write.
UPDATE presence SET due_at = :due_at, working = :working, briefed = :briefed WHERE id = :id;

-- alive_at: The last moment at which a hub was certainly serving.
SELECT max(at) FROM (SELECT CAST(value AS BIGINT) AS at FROM hub_values WHERE name = 'alive_at'
                     UNION ALL SELECT max(seen_at) FROM presence WHERE due_at IS NOT NULL) AS signs;

-- beat: A hub is serving now.
INSERT INTO hub_values (name, value) VALUES ('alive_at', :at)
ON CONFLICT (name) DO UPDATE SET value = excluded.value;

-- any_lease: Whether anyone could lose by downtime.
SELECT 1 FROM leases LIMIT 1;

-- outlasting: The leases whose ttl is longer than the downtime.
SELECT l.log, l.handle, l.key, l.ttl, l.reserved_until, l.grace_until, p.seen_at
FROM leases AS l CROSS JOIN presence AS p
WHERE p.log = l.log AND p.handle = l.handle AND l.ttl * 1000 > :downtime;

-- extend: Give a lease back the time that it could not use.
UPDATE leases SET grace_until = :until WHERE log = :log AND handle = :handle AND key = :key;

-- logs_with_conflicts: The projects that have a live conflict.
SELECT DISTINCT log FROM contested;

-- pause_conflicts: Nobody could answer while the hub was down.
UPDATE conflicts SET paused = paused + :downtime WHERE log = :log AND live = 1;
