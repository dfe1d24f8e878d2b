-- add_sign_in: A link or a browser. Only the hash of its secret is kept.
INSERT INTO sign_ins (hash, token_id, seal, expires_at)
VALUES (:hash, :token_id, :seal, :now + :lifetime);

-- find_sign_in: Whose it is, while it lasts.
SELECT token_id, seal FROM sign_ins WHERE hash = :hash AND expires_at > :now;

-- remove_sign_in: A link was used, or a browser signed out.
DELETE FROM sign_ins WHERE hash = :hash;

-- purge_sign_ins: Those that have run out.
DELETE FROM sign_ins WHERE expires_at <= :now;

-- remove_all_sign_ins: After a restore.
DELETE FROM sign_ins;

-- first_since: The first entry at or after a time.
SELECT idx FROM entries WHERE log = :log AND at >= :since ORDER BY at, idx LIMIT 1;

-- newest_of_kind: The last entries of one kind, from an index on.
SELECT idx, at FROM entries WHERE log = :log AND kind = :kind AND idx >= :first
ORDER BY idx DESC LIMIT :limit;

-- by_indexes: Some entries, in order.
SELECT idx, leaf, prose FROM entries WHERE log = :log AND idx IN :indexes ORDER BY idx;

-- last_started: The handles of the sessions that started last, before an entry.
SELECT handle FROM entries WHERE log = :log AND kind = 'session.started' AND idx < :before
ORDER BY idx DESC LIMIT :limit;
