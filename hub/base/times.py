"""Times are whole milliseconds since 1970 inside the hub, and RFC 3339 in UTC outside it."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from hub.errors import Invalid

Clock = Callable[[], int]

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST = 253_402_300_799_999  # The end of the year 9999.
_UNITS = {
    SECOND: "s sec second",
    MINUTE: "m min minute",
    HOUR: "h hr hour",
    DAY: "d day",
    WEEK: "w week",
    30 * DAY: "mo month",
    365 * DAY: "y year",
}
_SPANS = {name + s: span for span in _UNITS for name in _UNITS[span].split() for s in ("", "s")}
del _SPANS["ms"]  # Not the plural of "m".
_AGO = r"(?:(?:last|past) )?(\d{1,9})? ?([a-z]+)(?: ago)?"
_YEAR_FIRST = r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
_DATE_ALONE = rf"(?:{_YEAR_FIRST}|\d{{8}}|\d{{4}}-?w\d\d-?\d)(?: utc)?"


def system_clock() -> int:
    return time.time_ns() // 1_000_000


def rfc3339(at: int) -> str:
    return (_EPOCH + timedelta(milliseconds=at)).isoformat(timespec="milliseconds")[:-6] + "Z"


def parse_instant(text: str) -> int:
    """Read a year-first date or time. Without an offset it is UTC. Raises `ValueError`."""
    spelled = re.sub(_YEAR_FIRST, lambda m: f"{m[1]}-{m[2]:0>2}-{m[3]:0>2}", text.strip().upper())
    moment = datetime.fromisoformat(spelled.removesuffix(" UTC"))
    at = (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
    if not 0 <= at <= _LAST:
        raise ValueError(f"{text!r} is not between the years 1970 and 9999")
    return at


def parse_bound(argument: str, text: str, now: int) -> int:
    """Read the `since` or `until` named by `argument`: a date, a time, or words like `7d`.

    Both bounds are inclusive, so a whole day or week as `until` means its last millisecond.
    """
    words = " ".join(text.lower().split())
    today = now - now % DAY
    monday = today - (today // DAY + 3) % 7 * DAY  # 1 January 1970 was a Thursday.
    # The start and the duration of each.
    named = {
        "now": (now, 1),
        "today": (today, DAY),
        "yesterday": (today - DAY, DAY),
        "this week": (monday, WEEK),
    }
    if (length := _length(words)) is not None:
        return max(0, now - length)
    try:
        duration = DAY if re.fullmatch(_DATE_ALONE, words) else 1
        start, duration = named.get(words) or (parse_instant(text), duration)
    except ValueError:
        raise Invalid(
            f"`{argument}` is {text[:60]!r}, which is not a time. Use 2027-01-31, "
            "2027-01-31T09:00:00+01:00, today, yesterday or an age such as 7d."
        ) from None
    return start + duration - 1 if argument == "until" else start


def parse_deadline(argument: str, text: str, now: int) -> int | None:
    """Read a time in the future: a date, a length from now such as `90d`, or `never`."""
    words = " ".join(text.lower().split())
    if words == "never":
        return None
    length = _length(f"{words}s" if words.isdecimal() else words)  # A bare number is seconds.
    try:
        deadline = parse_instant(text) if length is None else now + length
    except ValueError:
        deadline = 0
    if not now < deadline <= _LAST:
        raise Invalid(
            f"`{argument}` is {text[:60]!r}, which is not a time in the future. "
            "Use a date such as 2030-01-31, a length such as 90d, or never."
        )
    return deadline


def _length(words: str) -> int | None:
    match = re.fullmatch(_AGO, words)
    return int(match[1] or 1) * _SPANS[match[2]] if match and match[2] in _SPANS else None


def span(milliseconds: int) -> str:
    """A length of time as people say it, such as `14 min`."""
    for size, unit in ((DAY, "days"), (HOUR, "h"), (MINUTE, "min")):
        if milliseconds >= 2 * size:
            return f"{round(milliseconds / size)} {unit}"
    return f"{max(0, round(milliseconds / SECOND))} s"


def ago(at: int, now: int) -> str:
    return "just now" if now - at < 10 * SECOND else f"{span(now - at)} ago"
