"""Backups, which are the same for both databases."""
