"""Erasures that reach beyond one moment: those that arrive, and those that cover later texts."""
