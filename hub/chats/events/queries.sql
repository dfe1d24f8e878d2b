-- was_said: Whether a chat has been told something, by its digest.
SELECT 1 FROM said WHERE log = :log AND handle = :handle AND digest = :digest;

-- say: Note that a chat has been told something.
INSERT INTO said (log, handle, digest, at) VALUES (:log, :handle, :digest, :now);

-- forget_said: Delete old notes, to keep the table small.
DELETE FROM said WHERE log = :log AND at < :before;
