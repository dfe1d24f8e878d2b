-- Liveness, not history: the hub's downtime, which is not part of the holder's time to answer.
ALTER TABLE conflicts ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;

CREATE INDEX leases_reserved ON leases (log, reserved_for) WHERE reserved_for <> '';
CREATE INDEX conflicts_by_holder ON conflicts (log, holder, opened) WHERE live = 1;
