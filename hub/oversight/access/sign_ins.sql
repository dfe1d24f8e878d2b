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
