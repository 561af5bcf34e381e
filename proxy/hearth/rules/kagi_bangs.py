"""Importing bangs in the format of data/bangs.json in github.com/kagisearch/bangs."""

import json
from collections import Counter

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from hearth.errors import HearthError
from hearth.rules.bangs import make_bang
from hearth.store import Database
from hearth.store.bangs import IMPORTED, Bang

MAX_FILE_BYTES = 6_000_000
MAX_TRIGGERS = 30_000

_ENCODE, _PLUS = "url_encode_placeholder", "url_encode_space_to_plus"


class KagiBang(Struct, omit_defaults=True):
    trigger: str = field(name="t")
    template: str = field(name="u")
    name: str = field(name="s", default="")
    aliases: list[str] | None = field(name="ts", default=None)
    home: str | None = field(name="h", default=None)
    home_domain: str | None = field(name="ad", default=None)
    regex: str | None = field(name="x", default=None)
    flags: list[str] | None = field(name="fmt", default=None)  # when absent, all apply


class Imported(Struct):
    added: int
    skipped: dict[str, int]  # triggers, by reason
    previous: list[KagiBang]  # importing these undoes the import


def import_bangs(db: Database, data: bytes) -> Imported:
    """The file's bangs replace those of the previous import."""
    bangs: dict[str, Bang] = {}
    skipped = Counter[str]()
    for entry in _entries(data):
        for trigger in (entry.trigger, *(entry.aliases or ())):
            if isinstance(bang := _bang(entry, trigger), str):
                skipped[bang] += 1
            else:
                bangs.setdefault(bang.trigger, bang)
    if skipped and not bangs:
        raise HearthError("The file holds no bang that Hearth can use.")
    return Imported(len(bangs), dict(skipped), replace_imported(db, bangs))


def replace_imported(db: Database, bangs: dict[str, Bang]) -> list[KagiBang]:
    with db.transaction():
        previous = IMPORTED.values(db)
        IMPORTED.replace(db, bangs)
    return [KagiBang(b.trigger, b.template, b.name, home=b.home, flags=_flags(b)) for b in previous]


def _entries(data: bytes) -> list[KagiBang]:
    if len(data) > MAX_FILE_BYTES:
        raise HearthError(f"A file of bangs may have at most {MAX_FILE_BYTES:,} bytes.")
    try:
        entries = msgspec.convert(json.loads(data), list[KagiBang])
    except msgspec.ValidationError as error:
        raise HearthError(f"The file is not a list of bangs in Kagi's format: {error}.") from None
    except json.JSONDecodeError as error:
        raise HearthError(f"The file of bangs is not valid JSON at line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise HearthError("The file of bangs is not JSON saved as UTF-8.") from None
    if sum(1 + len(entry.aliases or ()) for entry in entries) > MAX_TRIGGERS:
        raise HearthError(f"A file of bangs may have at most {MAX_TRIGGERS:,} triggers.")
    return entries


def _bang(entry: KagiBang, trigger: str) -> Bang | str:
    """The bang, or why it is left out."""
    if entry.template.startswith("/"):
        return "an address on Kagi itself"
    if entry.regex:
        return "a pattern that splits the query"
    home = entry.home or (entry.home_domain and f"https://{entry.home_domain}")
    try:
        bang = make_bang(trigger, entry.name, entry.template, home)
    except HearthError:
        return "an unusable trigger or address"
    flags = (_ENCODE, _PLUS) if entry.flags is None else entry.flags
    return replace(bang, plus=_PLUS in flags, verbatim=_ENCODE not in flags)


def _flags(bang: Bang) -> list[str] | None:
    flags = [_ENCODE] * (not bang.verbatim) + [_PLUS] * bang.plus
    return None if len(flags) == 2 else flags
