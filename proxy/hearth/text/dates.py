"""Times as browsers count them and as people spell them. All come out in UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from hearth.errors import HearthError

UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
CHROMIUM_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
SAFARI_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)

# Narrow enough that a number falls within it in one unit at most.
_YEARS = range(1980, 2200)
_NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]+)?")
_LONGEST_DATE = 100


def from_microseconds(count: object, epoch: datetime = UNIX_EPOCH) -> datetime | None:
    """A browser's timestamp; None for the zeros and nonsense that stand for "unknown"."""
    if not isinstance(count, int | float | str):
        return None
    try:
        time = epoch + int(count) * MICROSECOND
    except (ValueError, OverflowError):
        return None
    return time if time.year in _YEARS else None


def parse_date(value: object) -> datetime | None:
    """A date in any spelling that has one meaning. Without a zone it is in UTC."""
    text = "" if value is None else str(value).strip()
    if text in ("", "0"):
        return None
    if len(text) <= _LONGEST_DATE:
        with suppress(ValueError, ArithmeticError):
            time = _unix_time(text) or _calendar_time(text)
            if time.year in _YEARS:
                return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    # A value in the wrong field may be an address or a query, which no message repeats.
    shown = repr(text) if re.fullmatch(r"(?=.*\d\d)(?!.*://).{1,40}", text) else "the value"
    raise HearthError(f"{shown} is not a clear date; write it like 2026-12-01T09:30:00Z.")


def date_or_none(value: object) -> datetime | None:
    with suppress(HearthError):
        return parse_date(value)
    return None


def _unix_time(text: str) -> datetime | None:
    """In seconds, milliseconds, microseconds or nanoseconds."""
    if not _NUMBER.fullmatch(text):
        return None
    times = (from_microseconds(round(float(text) * scale)) for scale in (1e6, 1e3, 1, 1e-3))
    return next(filter(None, times), None)


def _calendar_time(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # JavaScript writes "GMT+0100 (Central European Time)", which dateutil would take for -0100.
    plain = re.sub(r"(GMT|UTC)(?=[+-])|\(.*\)$", "", text.upper())
    year_first = plain[:4].isdigit()
    # Two readings, which differ if the order is in doubt or a part is missing.
    one = parser.parse(plain, default=datetime(2000, 1, 1), tzinfos=_offset)
    other = parser.parse(
        plain, default=datetime(2004, 3, 3), tzinfos=_offset, dayfirst=not year_first
    )
    if one == other and str(one.year) in text:  # 26/12/13 could be in either year
        return one
    if one != other and (one.month, one.day) == (other.day, other.month):
        raise HearthError(
            f"{text!r} is ambiguous, as the day or the month may come first; "
            "write it like 2026-12-01."
        )
    raise ValueError("part of the date is missing")


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone and seconds is None:
        raise ValueError("a name such as CST or IST stands for several zones")
    return seconds
