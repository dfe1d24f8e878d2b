"""What agents hold and owe: sessions, leases, conflicts, todos, messages, handoffs and edits."""
