"""Agents at work: their identity, liveness and end."""
