"""`baton tui`."""
