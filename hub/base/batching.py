"""Cuts bulk work into short steps, so that other requests can run between them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

STEP_BYTES = 256 * 1024
STEP_ITEMS = 100
PAGE_BYTES = 8 * 1024 * 1024


def slices(
    items: Iterable[T], size: Callable[[T], int], most: int = STEP_ITEMS, room: int = STEP_BYTES
) -> Iterator[list[T]]:
    """`items` in order, `most` at a time or until their sizes add up to `room`."""
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if len(batch) == most or filled >= room:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def first_page(items: Sequence[T], size: Callable[[T], int], room: int = PAGE_BYTES) -> list[T]:
    """As many of `items` as one reply should hold, and at least one."""
    return next(slices(items, size, len(items), room), [])
