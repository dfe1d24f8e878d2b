"""Paths and patterns: their spelling, and whether they overlap. No I/O."""
