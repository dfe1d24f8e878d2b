"""Baton: a coordination hub for teams of coding agents."""

__version__ = "0.2.0"
