"""Handing off, and reading what was handed off."""
