"""Finds the period that a query names, as in `what broke in March`."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from hub.base.times import DAY, WEEK

# Work is often written up a few days after it was done, and authors live in other time zones.
_BEFORE, _AFTER = DAY, 4 * DAY

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_SPELLINGS = [
    re.compile(rf"\b{spelling}")
    for spelling in (
        rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
        rf"{_DAY} (?:of )?{_MONTH},? ?{_YEAR}",
        rf"{_MONTH} {_DAY},? ?{_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"on {_DAY} (?:of )?{_MONTH}",
        rf"on {_MONTH} {_DAY}",
        rf"(?:in|of|during|last) {_MONTH}",
    )
]
_RECENT = {"today": DAY, "yesterday": 2 * DAY, "this week": WEEK, "last week": 2 * WEEK}
_RECENT_WORDS = re.compile(rf"\b(?:{'|'.join(_RECENT)})\b")


def period_in(query: str, now: int, latest: int) -> tuple[int, int] | None:
    """When an answer was probably written. A date with no year is the last before `latest`."""
    text = query[:1000].lower()
    for spelling in _SPELLINGS:
        if match := spelling.search(text):
            with suppress(ValueError):  # Such as 30 February, or a version that looks like a date.
                return _around(match.groupdict(), latest)
    if match := _RECENT_WORDS.search(text):
        return now - _RECENT[match[0]], now + DAY
    return None


def _around(date: dict[str, str], latest: int) -> tuple[int, int]:
    name = date["month"]
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    day = int(date.get("day") or 1)
    last = datetime.fromtimestamp(latest // 1000, UTC)
    year = int(date.get("year") or last.year - ((month, day) > (last.month, last.day)))
    start = int(datetime(year, month, day, tzinfo=UTC).timestamp()) * 1000
    return start - _BEFORE, start + (1 if date.get("day") else 31) * DAY + _AFTER
