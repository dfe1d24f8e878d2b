"""The SQLite database, and the upkeep of its files."""
