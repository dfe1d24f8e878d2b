-- open: A claim was refused.
INSERT INTO conflicts (log, id, state, live, answered, requester, holder, wanted, held, ttl,
                       automatic, reason, note, note_entry, opened, opened_at, changed_at, entry)
VALUES (:log, :id, 'open', 1, 0, :requester, :holder, :wanted, :held, :ttl, :automatic,
        :reason, '', -1, :entry, :at, :at, :entry);

-- contest: Tie a conflict to one of the holder's leases.
INSERT INTO contested (log, holder, key, requester, dispute, entry)
VALUES (:log, :holder, :key, :requester, :id, :entry);

-- step: Move a conflict to another state.
UPDATE conflicts
SET state = :state, live = :live, answered = answered | :answered, note = :note,
    note_entry = :entry, changed_at = :at, entry = :entry
WHERE log = :log AND id = :id;

-- uncontest: Untie a conflict from all its leases.
DELETE FROM contested WHERE log = :log AND dispute = :id;

-- columns: The columns of a Conflict.
SELECT c.id, c.state, c.live, c.answered, c.requester, c.holder, c.wanted, c.held, c.ttl,
       c.automatic, c.reason, c.note, c.opened, c.opened_at, c.changed_at, c.paused;

-- by_id: One conflict.
{columns} FROM conflicts AS c WHERE c.log = :log AND c.id = :id;

-- latest: The newest live, or settled, conflicts.
{columns} FROM conflicts AS c WHERE c.log = :log AND c.live = :live
ORDER BY c.opened DESC LIMIT :limit;

-- requested_by: A session's live conflicts.
SELECT id FROM conflicts WHERE log = :log AND live = 1 AND requester = :requester ORDER BY opened;

-- without_leases: A holder's live conflicts of which no lease is left.
SELECT id FROM conflicts AS c
WHERE c.log = :log AND c.live = 1 AND c.holder = :holder
  AND c.id NOT IN (SELECT k.dispute FROM leases AS l CROSS JOIN contested AS k
                   WHERE l.log = :log AND l.handle = :holder
                     AND k.log = :log AND k.holder = :holder AND k.key = l.key)
ORDER BY c.opened;

-- over_leases: The conflicts in which a session contests these leases.
SELECT c.key, c.dispute FROM EACH(:keys) CROSS JOIN contested AS c
WHERE c.log = :log AND c.holder = :holder AND c.key = value AND c.requester = :requester;

-- remaining: The keys of the leases that a conflict is about, and that still exist.
SELECT c.key FROM contested AS c CROSS JOIN leases AS l
WHERE c.log = :log AND c.dispute = :id AND l.log = :log AND l.handle = c.holder AND l.key = c.key;
