-- was_said: Whether a chat has heard something.
SELECT 1 FROM said WHERE log = :log AND handle = :handle AND digest = :digest;

-- say: Now it has.
INSERT INTO said (log, handle, digest, at) VALUES (:log, :handle, :digest, :now);

-- forget_said: Keeps the table small.
DELETE FROM said WHERE log = :log AND at < :before;
