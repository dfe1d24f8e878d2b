"""Destroying text."""
