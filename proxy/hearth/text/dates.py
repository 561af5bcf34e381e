"""Times as browsers count them and as people spell them. All come out in UTC."""

import re
import time as system_time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from hearth.errors import HearthError

UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
CHROMIUM_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
SAFARI_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)

# The range is so narrow that a timestamp falls within it in only one unit, such as milliseconds.
_YEARS = range(1980, 2200)
_NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]+)?")
_LONGEST_DATE = 100
_DAY_AND_MONTH = re.compile(r"\s*(\d{1,2})[./-](\d{1,2})[./-]\d{4}")

_TAKEOUT_DATE = re.compile(
    r"(?P<day>.{6,20}?),? (?P<hour>\d{1,2}):(?P<minute>\d\d):(?P<second>\d\d)"
    r"(?: (?P<half>[AP])\.?M\.?)?(?: (?P<zone>\S+))?",
    re.IGNORECASE,
)
_TAKEOUT_DAYS = ("%b %d, %Y", "%d %b %Y", "%d.%m.%Y", "%Y/%m/%d", "%Y-%m-%d")
_OFFSET = re.compile(r"(?:GMT|UTC)([+-])(\d{1,2})(?::?(\d\d))?")
# Hours east of UTC. Where zones share a name, this is the one that most users of Takeout mean.
_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET",
        -4: "AST EDT", -3.5: "NST", -3: "ADT BRT ART", -2.5: "NDT", 0: "UTC GMT WET WEZ",
        1: "CET MEZ BST WEST WESZ WAT", 2: "CEST MESZ EET OEZ SAST CAT",
        3: "EEST OESZ MSK EAT TRT IDT", 4: "GST", 5: "PKT", 5.5: "IST", 7: "WIB ICT",
        8: "AWST SGT HKT MYT PHT WITA", 9: "JST KST", 9.5: "ACST", 10: "AEST", 10.5: "ACDT",
        11: "AEDT", 12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip


def from_microseconds(count: object, epoch: datetime = UNIX_EPOCH) -> datetime | None:
    """A browser's timestamp; None for the zeros and nonsense that stand for "unknown"."""
    if not isinstance(count, int | float | str):
        return None
    try:
        time = epoch + int(count) * MICROSECOND
    except (ValueError, OverflowError):
        return None
    return time if time.year in _YEARS else None


def parse_date(value: object, *, day_first: bool | None = None) -> datetime | None:
    """A date in any spelling that has one meaning. Without a zone it is in UTC.

    One such as 01/02/2026 is refused, unless `day_first` says how to read it.
    """
    text = "" if value is None else str(value).strip()
    if text in ("", "0"):
        return None
    if len(text) <= _LONGEST_DATE:
        with suppress(ValueError, ArithmeticError):
            time = _unix_time(text) or _calendar_time(text, day_first)
            if time.year in _YEARS:
                return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    # A value in the wrong field may be an address or a query, which no message repeats.
    shown = repr(text) if re.fullmatch(r"(?=.*\d\d)(?!.*://).{1,40}", text) else "the value"
    raise HearthError(f"{shown} is not a clear date; write it like 2026-12-01T09:30:00Z.")


def has_two_readings(text: str) -> bool:
    """Whether the day and the month could change places, as in 01/02/2026."""
    found = _DAY_AND_MONTH.match(text)
    return bool(found and max(map(int, found.groups())) <= 12)


def day_comes_first(text: str) -> bool | None:
    """True for 13/02/2026, False for 02/13/2026, and None for a date that does not show it."""
    found = _DAY_AND_MONTH.match(text)
    return int(found[1]) > 12 if found and not has_two_readings(text) else None


def parse_takeout_date(text: str) -> datetime | None:
    """A date in Takeout's HTML, such as "Dec 1, 2026, 9:30:00 AM CET". None if it is not one.

    It is written in the account's language. English is read, and so are dates in numbers alone.
    """
    found = _TAKEOUT_DATE.fullmatch(" ".join(text.split()))
    day = found and _takeout_day(found["day"])
    if not found or not day or (offset := _zone_offset(found["zone"] or "UTC")) is None:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "P")
    clock = timedelta(hours=hour, minutes=int(found["minute"]), seconds=int(found["second"]))
    return day + clock - offset


@lru_cache(maxsize=100)
def _takeout_day(text: str) -> datetime | None:
    for spelling in _TAKEOUT_DAYS:
        with suppress(ValueError):
            day = datetime.strptime(text.replace("Sept", "Sep"), spelling).replace(tzinfo=UTC)
            return day if day.year in _YEARS else None
    return None


def _zone_offset(name: str) -> timedelta | None:
    if found := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return -offset if found[1] == "-" else offset
    if name in system_time.tzname:  # this computer's own zone settles a shared name such as IST
        is_standard = name == system_time.tzname[0]
        return -timedelta(seconds=system_time.timezone if is_standard else system_time.altzone)
    return timedelta(hours=_ZONES[name]) if name in _ZONES else None


def _unix_time(text: str) -> datetime | None:
    """In seconds, milliseconds, microseconds or nanoseconds, or as Chromium counts."""
    if not _NUMBER.fullmatch(text):
        return None
    times = (from_microseconds(round(float(text) * scale)) for scale in (1e6, 1e3, 1, 1e-3))
    return next(filter(None, times), None) or from_microseconds(text, CHROMIUM_EPOCH)


def _calendar_time(text: str, day_first: bool | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # JavaScript writes "GMT+0100 (Central European Time)", which dateutil would take for -0100.
    plain = re.sub(r"(GMT|UTC)(?=[+-])|\(.*\)$", "", text.upper())
    year_first = plain[:4].isdigit()
    # The two readings differ if the order of day and month is in doubt, or if a part is missing.
    one = parser.parse(plain, default=datetime(2000, 1, 1), tzinfos=_offset)
    other = parser.parse(
        plain, default=datetime(2004, 3, 3), tzinfos=_offset, dayfirst=not year_first
    )
    if one == other and str(one.year) in text:  # 26/12/13 could be in either year
        return one
    if one != other and (one.month, one.day) == (other.day, other.month):
        if day_first is not None and has_two_readings(text):
            return other if day_first else one
        raise HearthError(
            f"{text!r} is ambiguous, as the day or the month may come first; "
            "write it like 2026-12-01."
        )
    raise ValueError("part of the date is missing")


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if zone and seconds is None:
        raise ValueError("a name such as CST or IST stands for several zones")
    return seconds
