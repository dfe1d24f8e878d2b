"""Short ids that hubs can mint without asking each other."""

import os

# Crockford's base 32: no letters that a reader or a model mistakes for digits.
# It is repeated to make a table for all 256 bytes.
_ALPHABET = b"0123456789abcdefghjkmnpqrstvwxyz" * 8


def new_id(prefix: str, length: int = 10) -> str:
    """A random id such as `t-4kq0z8m2xc`, with five bits a character."""
    return id_from(prefix, os.urandom(length))


def id_from(prefix: str, seed: bytes) -> str:
    """An id with one character for each byte of `seed`. The same seed gives the same id."""
    return f"{prefix}-{seed.translate(_ALPHABET).decode()}"
