from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.text.dates import parse_date

MOMENT = datetime(2026, 12, 1, 9, 30, tzinfo=UTC)
UNIX = int(MOMENT.timestamp())


@pytest.mark.parametrize(
    "value",
    [
        "2026-12-01T09:30:00Z",
        "2026-12-01t09:30:00.000z",
        " 2026-12-01 09:30 ",
        "2026-12-01T10:30:00+01:00",
        "2026-12-01 04:30:00 -0500",
        "2026-12-01 09:30:00 UTC",
        "2026/12/01 9:30 am",
        "20261201T093000Z",
        "20261201093000",
        "Tue, 01 Dec 2026 09:30:00 GMT",
        "December 1, 2026 9:30 AM",
        "Tue Dec 01 2026 10:30:00 GMT+0100 (Central European Standard Time)",
        *(UNIX, float(UNIX), str(UNIX), UNIX * 10**3, UNIX * 10**6, UNIX * 10**9),
    ],
)
def test_spellings_of_one_moment(value):
    assert parse_date(value).isoformat() == MOMENT.isoformat()


@pytest.mark.parametrize("value", ["2026-12-13", "20261213", "13/12/2026", "12/13/2026"])
def test_a_day_starts_at_midnight(value):
    assert parse_date(value) == datetime(2026, 12, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("01/02/2026", "'01/02/2026' is ambiguous"),
        ("1.2.2026 09:30", "is ambiguous"),
        ("13/12/26", "not a clear date"),
        ("2026-13-01", "not a clear date"),
        ("2026-02-30", "'2026-02-30' is not a clear date"),
        ("December 2026", "not a clear date"),
        ("09:30", "not a clear date"),
        ("2026-12-01 09:30 CST", "not a clear date"),
        ("0001-01-01T00:00:00+05:00", "not a clear date"),
        (46357.4, "not a clear date"),
        (True, "not a clear date"),
        ("https://a.example/2026", "^the value"),
    ],
)
def test_doubtful_dates_are_refused(value, cause):
    with pytest.raises(HearthError, match=cause):
        parse_date(value)


@given(st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC)))
def test_microseconds_survive(time):
    assert parse_date(time.isoformat()) == parse_date(time.timestamp()) == time
