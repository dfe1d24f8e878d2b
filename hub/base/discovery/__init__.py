"""Where am I? The checkout, its project, the machine and the hub."""
