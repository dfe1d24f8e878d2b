-- find: What a key's request returned.
SELECT request, result FROM retries WHERE log = :log AND key = :key AND at >= :since;

-- keep: Store a request's result under its key.
INSERT INTO retries (log, key, request, result, at) VALUES (:log, :key, :request, :result, :now)
ON CONFLICT (log, key) DO UPDATE
SET request = excluded.request, result = excluded.result, at = excluded.at;

-- of_project: What is kept for a project.
SELECT log, key, at, result FROM retries WHERE log = :log AND at >= :since;

-- of_everyone: What is kept for any project. A key is a session's id, or starts with a token's.
SELECT r.log, r.key, r.at, r.result, (SELECT token_id FROM presence WHERE id = r.key)
FROM retries AS r WHERE r.at >= :since ORDER BY r.log;

-- tokens_of: A user's tokens.
SELECT id FROM tokens WHERE username = :user;

-- blank: Keep a key, but nothing of the text.
UPDATE retries SET request = '', result = :nothing WHERE log = :log AND key = :key AND at = :at;

-- purge: Forget old keys.
DELETE FROM retries WHERE at < :before;
