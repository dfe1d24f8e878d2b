"""Reads a time in any spelling that has only one meaning. Without an offset it is UTC."""

import re
from contextlib import suppress

from hub.base.times import SECOND, parse_instant, rfc3339
from hub.errors import Invalid

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_LAST = re.compile(
    r"(?:[a-z]{3,9}, )?(?P<first>\d\d?|[a-z]{3,9})(?P<mark>[ ./-])(?P<second>\d\d?|[a-z]{3,9})"
    r",?[ ./-](?P<year>\d{4})(?:,? (?P<time>.+))?",
    re.ASCII,
)


def parse_time(text: str, where: object) -> int:
    with suppress(ValueError):
        return parse_instant(_since_1970(text) or text)
    readings = set()
    for spelling in _year_first(" ".join(text.lower().split())):
        with suppress(ValueError):
            readings.add(parse_instant(spelling))
    if len(readings) == 1:
        return readings.pop()
    fault = "could have its day or its month first" if readings else "is not a time"
    raise Invalid(
        f"{where}: {text[:60]!r} {fault}. Write it as 2027-01-31 or 2027-01-31T09:00:00+01:00."
    )


def _since_1970(text: str) -> str:
    """Seconds have ten digits, and milliseconds thirteen, from 2001 on."""
    if not re.fullmatch(r"[1-4]\d{9}(\d{3}|\.\d+)?", text, re.ASCII):
        return ""
    return rfc3339(int(text) if len(text) == 13 and "." not in text else int(float(text) * SECOND))


def _year_first(text: str) -> list[str]:
    if not (date := _YEAR_LAST.fullmatch(text)):
        return []
    first, second = date["first"], date["second"]
    days_and_months = [(first, second), (second, first)]
    if date["mark"] == "." and first.isdigit():
        del days_and_months[1]  # Wherever dots are written, the day comes first.
    time = re.sub(r" (?=[+-])| gmt$", "", f" {date['time'] or '00:00'}")
    return [f"{date['year']}-{_number(month)}-{day}{time}" for day, month in days_and_months]


def _number(month: str) -> str:
    return str(_MONTHS.index(month[:3]) + 1) if month[:3] in _MONTHS else month
