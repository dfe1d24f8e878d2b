-- announce: Queue a notice of this entry for a recipient.
INSERT INTO notices (log, recipient, entry, sender, at, kept_for)
VALUES (:log, :recipient, :entry, :sender, :at, :kept_for);

-- retract: Withdraw a notice that is no longer needed.
DELETE FROM notices WHERE log = :log AND recipient = :recipient AND entry = :announced;

-- unheard: A session's next notices, oldest first: its own, and those kept from before it began.
SELECT n.entry, n.recipient, n.sender, e.leaf, e.prose
FROM (
    SELECT entry, recipient, sender FROM notices
    WHERE log = :log AND recipient IN (:handle, :slug) AND entry > :heard_or_started
    UNION ALL
    SELECT entry, recipient, sender FROM notices
    WHERE log = :log AND recipient = '*' AND entry > :heard AND at >= :broadcasts_since
    UNION ALL
    SELECT entry, recipient, sender FROM notices AS kept
    WHERE log = :log AND kept_for IN (:slug, :own_agent) AND delivered = 0 AND kept_for <> ''
      AND entry < :started
      AND NOT EXISTS (SELECT 1 FROM presence AS p
                      WHERE p.log = :log AND p.handle = kept.recipient AND p.working > 0)
    ORDER BY entry LIMIT :limit
) AS n
CROSS JOIN entries AS e WHERE e.log = :log AND e.idx = n.entry ORDER BY n.entry;

-- deliver: Mark a notice as delivered, so that it is not kept for a later session.
UPDATE notices SET delivered = 1 WHERE log = :log AND recipient = :recipient AND entry = :entry;

-- first_boot: When this user's agent first came to the project.
SELECT started_at FROM sessions
WHERE log = :log AND slug = :slug AND username = :username AND number = 1;
