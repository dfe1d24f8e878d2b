"""The shared todo list."""
