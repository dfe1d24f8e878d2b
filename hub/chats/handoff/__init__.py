"""The handoff that ends a piece of work: its operations and their results."""
