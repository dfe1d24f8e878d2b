"""The `baton` command. It parses, calls operations and renders, and has no SQL."""
