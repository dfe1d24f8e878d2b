-- add_sign_in: A link or a browser. Only the hash of its secret is kept.
INSERT INTO sign_ins (hash, token_id, seal, expires_at)
VALUES (:hash, :token_id, :seal, :now + :lifetime);

-- find_sign_in: The token that a link or browser stands for, unless it has expired.
SELECT token_id, seal FROM sign_ins WHERE hash = :hash AND expires_at > :now;

-- remove_sign_in: A link was used, or a browser signed out.
DELETE FROM sign_ins WHERE hash = :hash;

-- purge_sign_ins: Delete the expired ones.
DELETE FROM sign_ins WHERE expires_at <= :now;

-- remove_all_sign_ins: Delete them all, after a restore.
DELETE FROM sign_ins;
