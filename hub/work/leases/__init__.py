"""Exclusive, expiring claims on files, folders, patterns and names."""
