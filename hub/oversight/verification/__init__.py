"""Checking a ledger against its hashes and tables, and proving it to others."""
