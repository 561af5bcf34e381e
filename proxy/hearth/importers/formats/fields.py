"""Converts a record to a visit. Its fields may have Hearth's names or other programs' names."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, get_args

import msgspec

from hearth.errors import HearthError
from hearth.importers.formats.entries import Notice, joined, search_behind, text_of
from hearth.text.dates import parse_date
from hearth.visit import Rank, Visit, VisitSource

# Names are normalised by `plain_name`. If a record has several, the first listed here is used.
URL_NAMES = ("url", "navigatedtourl", "pageurl", "uri", "href", "link", "address")
_TITLE_NAMES = ("title", "pagetitle", "metadatatitle", "name", "description")
_VISIT_TIME_NAMES = (
    "visitedat", "visittime", "visitdate", "visitedon", "lastvisittime", "lastvisitdate",
    "lastvisit", "lastvisited",
)  # fmt: skip
_BOOKMARK_TIME_NAMES = ("timeadded", "dateadded", "adddate", "addedat")
_OTHER_TIME_NAMES = (
    "timestamp", "datetime", "dt", "timeusec", "createdat", "created", "date", "time",
)  # fmt: skip
TIME_NAMES = _VISIT_TIME_NAMES + _BOOKMARK_TIME_NAMES + _OTHER_TIME_NAMES
_REMARK_NAMES = ("note", "notes", "extended", "tags", "excerpt")
_KNOWN_NAMES = {
    *URL_NAMES, *_TITLE_NAMES, *TIME_NAMES, *_REMARK_NAMES,
    "text", "referrer", "query", "seconds", "links", "bookmark", "rank", "enginerank", "source",
}  # fmt: skip
_TIME_OF_DAY = re.compile(r"\s*\d{1,2}:\d\d")
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)]

Fields = dict[str, object]


def parse_visit(record: object) -> Visit:
    """A visit from decoded JSON. Keys may be in any case; unknown and empty ones are ignored."""
    return visit_of(fields_of(record))


def fields_of(record: object) -> Fields:
    if not isinstance(record, dict):
        raise HearthError('A visit must be a JSON object with a "url".')
    fields = {plain_name(key): value for key, value in record.items()}
    if isinstance(metadata := fields.get("metadata"), dict):
        fields["metadatatitle"] = metadata.get("title")
        del fields["metadata"]
    return fields


def plain_name(key: str) -> str:
    return _without_punctuation(key[:100])


def visit_of(fields: Fields, *, day_first: bool | None = None) -> Visit:
    if not (url := _text(fields, _first_filled(fields, URL_NAMES))):
        raise HearthError('A visit needs a "url".')
    text, referrer = _text(fields, "text"), _text(fields, "referrer")
    links = _typed(fields, "links", list[str], "a list of addresses") or ()
    is_bookmark = _typed(fields, "bookmark", bool, "true or false")
    if is_bookmark is None:
        is_bookmark = _is_saved_link(fields)
    return Visit(
        url=url,
        title=_text(fields, _first_filled(fields, _TITLE_NAMES)),
        text=text or (joined(_remarks(fields)) if is_bookmark else None),
        visited_at=parse_date(time_of(fields), day_first=day_first),
        referrer=referrer,
        query=_text(fields, "query") or search_behind(url, referrer),
        seconds=_typed(fields, "seconds", _Seconds, "a number, zero or more"),
        links=tuple(filter(None, map(text_of, links))),
        bookmark=is_bookmark,
        rank=_typed(fields, "rank", Rank, "a place among results"),
        engine_rank=_typed(fields, "engine_rank", Rank, "a place among results"),
        source=_source(fields),
    )


def time_of(fields: Fields) -> object:
    name = _first_filled(fields, TIME_NAMES)
    if name == "date" and _TIME_OF_DAY.match(str(fields.get("time"))):
        return f"{fields['date']} {fields['time']}"
    return fields[name] if name else None


class UnknownFields:
    """Watches a file for records whose date or title may be under a name that is not known."""

    def __init__(self) -> None:
        self._wanted = {"visited_at": TIME_NAMES, "title": _TITLE_NAMES}
        self.notices: list[Notice] = []

    def check(self, fields: Mapping[str, object]) -> None:
        for wanted in [
            key for key, names in self._wanted.items() if fields.keys().isdisjoint(names)
        ]:
            unknown = [name for name, value in fields.items() if value and name not in _KNOWN_NAMES]
            if unknown:
                del self._wanted[wanted]
                lacking = "title" if wanted == "title" else "date"
                listed = ", ".join(f'"{name[:30]}"' for name in unknown[:8])
                self.notices.append(
                    Notice(
                        f"has records with no {lacking}, and with fields that were not understood: "
                        f'{listed}. If one of them is the {lacking}, rename it to "{wanted}"'
                    )
                )


@lru_cache(maxsize=1000)
def _without_punctuation(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


def _first_filled(fields: Fields, names: Iterable[str]) -> str:
    for name in names:
        if name in fields and fields[name] not in (None, ""):
            return name
    return ""


def _is_saved_link(fields: Fields) -> bool:
    """Pocket, Raindrop and the like say when a link was added, or file it under tags or folders."""
    names = fields.keys()
    if not names.isdisjoint(_VISIT_TIME_NAMES) or names.isdisjoint(TIME_NAMES):
        return False
    return not names.isdisjoint((*_BOOKMARK_TIME_NAMES, "tags", "folder"))


def _source(fields: Fields) -> VisitSource:
    """Other programs use this name for other things, so an unknown value is no error."""
    return next((one for one in get_args(VisitSource) if one == fields.get("source")), "history")


def _remarks(fields: Fields) -> Iterator[object]:
    for name in _REMARK_NAMES:
        value = fields.get(name)
        yield from value if isinstance(value, list) else [value]


def _text(fields: Fields, name: str) -> str | None:
    value = fields.get(name) if name else None
    if value is None or isinstance(value, str):
        return text_of(value)
    if name in URL_NAMES or isinstance(value, list | dict | bool):
        raise HearthError(f'The "{name}" of a visit must be text.')
    return str(value)  # a title such as 1984 may be a number


def _typed(fields: Fields, name: str, kind: Any, wanted: str) -> Any:
    value = fields.get(plain_name(name))
    try:
        return None if value in (None, "") else msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise HearthError(f'The "{name}" of a visit must be {wanted}.') from None
