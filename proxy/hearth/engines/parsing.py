"""Reading replies without trusting their shape."""

import html
import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, TypeVar

import msgspec

from hearth.engines.errors import EngineError, Failure
from hearth.errors import HearthError
from hearth.net.messages import Reply
from hearth.text.dates import parse_date

if TYPE_CHECKING:
    from lxml.html import HtmlElement

T = TypeVar("T")

SPANS = {
    "second": timedelta(seconds=1),
    "min": timedelta(minutes=1),
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}
_AGO = re.compile(rf"(\d{{1,3}}) ({'|'.join(SPANS)})s? ago")
_BY_STATUS = {
    400: Failure.UNSUPPORTED,
    401: Failure.BAD_KEY,
    402: Failure.OUT_OF_CREDIT,
    403: Failure.BLOCKED,
    414: Failure.UNSUPPORTED,
    418: Failure.BLOCKED,
    422: Failure.UNSUPPORTED,
    429: Failure.RATE_LIMITED,
}


def require_success(reply: Reply) -> None:
    """Raise the failure that the status usually means. Parsers check special cases first."""
    if reply.status == 200:
        return
    usual = Failure.UNAVAILABLE if reply.status >= 500 else Failure.MISCONFIGURED
    seconds = whole_number(reply.headers.get("retry-after", ""))
    raise EngineError(_BY_STATUS.get(reply.status, usual), retry_after=seconds or None)


def decoded(reply: Reply, shape: type[T]) -> T:
    """A successful reply's JSON. What `shape` requires is the evidence that it was understood."""
    require_success(reply)
    if (answer := maybe(json_or_none(reply), shape)) is None:
        raise EngineError(Failure.LAYOUT_CHANGED)
    return answer


def json_or_none(reply: Reply) -> object:
    # msgspec's own decoder would refuse a whole reply for one snippet that ends in half an emoji.
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        return None


def maybe(value: object, shape: type[T]) -> T | None:
    """The value in that shape, or None if it does not fit."""
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError):
        return None


def each(values: object, shape: type[T]) -> list[T]:
    """Those items of a list that fit the shape, so that a bad item costs only itself."""
    items = (maybe(value, shape) for value in maybe(values, list[object]) or ())
    return [item for item in items if item is not None]


def entries(values: Sequence[object], shape: type[T]) -> list[T]:
    """Like `each`, for the results themselves: if none of them fits, the layout has changed."""
    if not (found := each(values, shape)) and values:
        raise EngineError(Failure.LAYOUT_CHANGED)
    return found


def whole_number(text: str) -> int:
    """0 for anything that is not a number of a sensible size."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def date_of(value: object) -> datetime | None:
    """A date, a Unix time or the likes of "2 hours ago". One in the future is not believed."""
    if not value:
        return None
    now = datetime.now(UTC)
    if ago := _AGO.fullmatch(str(value)):
        return now - int(ago[1]) * SPANS[ago[2]]
    try:
        date = parse_date(value)
    except HearthError:
        return None
    return date if date and date < now + SPANS["day"] else None


def parsed_html(markup: bytes) -> "HtmlElement":
    import lxml.html

    # With a start tag in front, even an empty reply is a document.
    parser = lxml.html.HTMLParser(encoding="utf-8")
    return lxml.html.document_fromstring(b"<html>" + markup, parser)


def text_of_html(markup: str | None) -> str:
    if not markup or "<" not in markup:
        return html.unescape(markup or "")
    return str(parsed_html(f"<p>{markup}".encode(errors="replace")).text_content())
