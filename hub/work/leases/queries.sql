-- grant: A new lease.
INSERT INTO leases (log, handle, key, path, reason, reason_entry, ttl, token, automatic, machine,
                    checkout, granted_at, entry)
VALUES (:log, :handle, :key, :path, :reason, :entry, :ttl, :token, :automatic, :machine,
        :checkout, :at, :entry);

-- add_span: Add a lease to the index that `near` searches.
INSERT INTO lease_spans (log, head, handle, key, tail, needle, literal, entry)
VALUES (:log, :head, :handle, :key, :tail, :needle, :literal, :entry);

-- set_ttl: A renewal with another ttl.
UPDATE leases SET ttl = :ttl, grace_until = 0, entry = :entry
WHERE log = :log AND handle = :handle AND key = :key;

-- set_token: A renewal of a lease from before a restore.
UPDATE leases SET token = :token WHERE log = :log AND handle = :handle AND key = :key;

-- set_reason: A renewal with another reason.
UPDATE leases SET reason = :reason, reason_entry = :entry
WHERE log = :log AND handle = :handle AND key = :key;

-- reserve: Keep a lease for another agent, for one more ttl.
UPDATE leases
SET reserved_for = :recipient, reserved_until = :at + ttl * 1000, grace_until = 0, entry = :entry
WHERE log = :log AND handle = :handle AND key = :key;

-- remove: A lease ends.
DELETE FROM leases WHERE log = :log AND handle = :handle AND key = :key;

-- remove_span: Take a lease out of that index.
DELETE FROM lease_spans WHERE log = :log AND head = :head AND handle = :handle AND key = :key;

-- abandon: Note work that ended without a handoff.
INSERT INTO abandoned (log, entry, handle, paths, at) VALUES (:log, :entry, :handle, :paths, :at);

-- columns: The columns of a Lease.
SELECT l.handle, s.agent, l.key, l.path, l.reason, l.ttl, l.token, l.automatic, l.machine,
       l.checkout, l.granted_at, l.reserved_for, l.reserved_until, l.grace_until, p.seen_at,
       s.branch,
       EXISTS (SELECT 1 FROM contested AS c
               WHERE c.log = l.log AND c.holder = l.handle AND c.key = l.key);

-- holder: Joins a lease `l` with its session.
CROSS JOIN presence AS p CROSS JOIN sessions AS s
WHERE l.log = :log AND p.log = :log AND p.handle = l.handle AND s.log = :log
  AND s.handle = l.handle;

-- of_session: A session's leases and reservations.
{columns} FROM leases AS l {holder} AND l.handle = :handle ORDER BY l.key;

-- held_by: The leases of some sessions, without their reservations.
{columns} FROM EACH(:handles) CROSS JOIN leases AS l {holder}
  AND l.handle = value AND l.reserved_for = '';

-- reserved_for: What is reserved for a session, under either of its names.
{columns} FROM EACH(:recipients) CROSS JOIN leases AS l {holder}
  AND l.reserved_for = value AND l.reserved_for <> '';

-- paths_of: The paths of a session's leases and reservations.
SELECT key, path FROM leases WHERE log = :log AND handle = :handle;

-- state: What a waiter watches of a lease.
SELECT token, reserved_for FROM leases WHERE log = :log AND handle = :handle AND key = :key;

-- every_key: The holder and key of every lease.
SELECT handle, key FROM leases WHERE log = :log;

-- by_keys: Some leases of one session.
{columns} FROM EACH(:keys) CROSS JOIN leases AS l {holder} AND l.handle = :handle AND l.key = value;

-- listing: Some of the project's leases, by holder.
{columns} FROM leases AS l {holder} ORDER BY l.handle, l.key LIMIT :limit;

-- count: How many there are, up to a limit.
SELECT count(*) FROM (SELECT 1 FROM leases WHERE log = :log LIMIT :limit) AS some_leases;

-- near: The leases that might overlap a span: those whose head starts its head, and the reverse.
SELECT handle, s.key FROM EACH(:heads) CROSS JOIN lease_spans AS s
WHERE log = :log AND head = value
  AND (literal = 1
       OR (substr(tail, 1, length(:tail)) = substr(:tail, 1, length(tail))
           AND (:name = '' OR needle = '' OR replace(:name, needle, '') <> :name)))
UNION ALL
SELECT handle, key FROM lease_spans
WHERE log = :log AND head >= :low AND head < :high
  AND substr(tail, 1, length(:tail_below)) = substr(:tail_below, 1, length(tail))
  AND (literal = 0 OR :needle = '' OR replace(head, :needle, '') <> head);
