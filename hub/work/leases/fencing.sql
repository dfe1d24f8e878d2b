-- floor: What is added to every new token. There is no row until a restore.
SELECT value FROM hub_values WHERE name = 'token_floor';

-- set_floor: Store a new floor, after a restore.
INSERT INTO hub_values (name, value) VALUES ('token_floor', :floor)
ON CONFLICT (name) DO UPDATE SET value = excluded.value;
