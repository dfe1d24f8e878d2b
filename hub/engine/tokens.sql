-- create: A new token. Only its hash is kept.
INSERT INTO tokens (id, hash, username, role, projects, created_by, created_at, expires_at)
VALUES (:id, :hash, :username, :role, :projects, :created_by, :now, :expires_at);

-- columns: The columns of a Row.
SELECT id, username, role, projects, created_by, created_at, expires_at, revoked_at, unconfirmed
FROM tokens;

-- by_hash: The token that a caller sent.
{columns} WHERE hash = :hash;

-- by_id: One token.
{columns} WHERE id = :id;

-- every: Every token.
{columns} ORDER BY created_at, id;

-- revoke: The row stays, as a record of who had access.
UPDATE tokens SET revoked_at = :now WHERE id = :id AND revoked_at IS NULL;

-- suspend_all: Make every token wait for the owner's confirmation, after a restore.
UPDATE tokens SET unconfirmed = 1;

-- confirm: The owner lets these work again.
UPDATE tokens SET unconfirmed = 0 WHERE id IN :ids;
