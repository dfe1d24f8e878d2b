-- 1 from a restore until the owner confirms the token. A backup lacks later revocations.
ALTER TABLE tokens ADD COLUMN unconfirmed INTEGER NOT NULL DEFAULT 0;
