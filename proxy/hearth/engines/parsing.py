"""Reading replies without trusting their shape."""

import html
import json
from typing import Any

from hearth.engines.errors import EngineError, Failure
from hearth.net.messages import Reply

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
    """Raise what the status usually means. A parser deals with its engine's own ways first."""
    if reply.status == 200:
        return
    usual = Failure.UNAVAILABLE if reply.status >= 500 else Failure.MISCONFIGURED
    wait = reply.headers.get("retry-after", "")
    seconds = int(wait) if wait.isdecimal() and len(wait) < 10 else None
    raise EngineError(_BY_STATUS.get(reply.status, usual), retry_after=seconds)


def json_of(reply: Reply) -> Any:
    require_success(reply)
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        raise EngineError(Failure.LAYOUT_CHANGED) from None


def at(value: Any, *path: str) -> Any:
    """The value under these keys, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    found = at(value, *path)
    return found if isinstance(found, str) else ""


def list_at(value: Any, *path: str) -> list[Any]:
    """A list that must be there: only an empty one is evidence of no results."""
    found = at(value, *path)
    if not isinstance(found, list):
        raise EngineError(Failure.LAYOUT_CHANGED)
    return found


def text_of_html(markup: str) -> str:
    if "<" not in markup:
        return html.unescape(markup)
    from bs4 import BeautifulSoup

    return BeautifulSoup(
        f"<p>{markup}".encode(errors="replace"), "lxml", from_encoding="utf-8"
    ).text
