"""Messages between agents, and the hub's own notices."""
