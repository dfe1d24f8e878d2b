import pytest

from hub.base.times import parse_bound, parse_deadline, parse_instant, rfc3339
from hub.errors import Invalid

NOW = parse_instant("2027-03-03T15:30:00Z")  # A Wednesday.


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-03-01", "2027-03-01T00:00"),
        ("2027/3/1", "2027-03-01T00:00"),
        ("2027-03-01 09:15", "2027-03-01T09:15"),
        ("2027-03-01t09:15:00z", "2027-03-01T09:15"),
        ("2027-03-01T09:15:00+09:00", "2027-03-01T00:15"),
        ("Yesterday", "2027-03-02T00:00"),
        ("this week", "2027-03-01T00:00"),
        ("7d", "2027-02-24T15:30"),
        ("90 minutes ago", "2027-03-03T14:00"),
        ("last week", "2027-02-24T15:30"),
        ("999999999y", "1970-01-01T00:00"),
    ],
)
def test_bounds_are_read_in_utc(text, expected):
    assert rfc3339(parse_bound("since", text, NOW)) == f"{expected}:00.000Z"


@pytest.mark.parametrize("text", ["null", "01/02/2027", "soon", "2027-13-01", "5ms", "0001-01-01"])
def test_an_unclear_bound_is_an_error_that_names_the_argument(text):
    with pytest.raises(Invalid, match="`since`"):
        parse_bound("since", text, NOW)


def test_deadlines_lie_ahead():
    assert rfc3339(parse_deadline("expires", "2d", NOW)) == "2027-03-05T15:30:00.000Z"
    assert parse_deadline("expires", "60", NOW) == NOW + 60_000
    assert parse_deadline("expires", "Never", NOW) is None
    with pytest.raises(Invalid, match="future"):
        parse_deadline("expires", "2020-01-01", NOW)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-03-01", "2027-03-01T23:59:59.999"),
        (" 2027/3/1 UTC", "2027-03-01T23:59:59.999"),
        ("20270301", "2027-03-01T23:59:59.999"),
        ("9999-12-31", "9999-12-31T23:59:59.999"),
        ("Today", "2027-03-03T23:59:59.999"),
        ("yesterday", "2027-03-02T23:59:59.999"),
        ("this week", "2027-03-07T23:59:59.999"),
        ("2027-03-01T00:00", "2027-03-01T00:00:00.000"),
        ("now", "2027-03-03T15:30:00.000"),
        ("1d", "2027-03-02T15:30:00.000"),
    ],
)
def test_until_a_whole_day_includes_it(text, expected):
    assert rfc3339(parse_bound("until", text, NOW)) == f"{expected}Z"
