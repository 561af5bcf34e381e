"""Bangs: `!w red panda` goes straight to Wikipedia's own search, and no engine hears of it."""

import re
import tomllib
from functools import cache
from pathlib import Path
from urllib.parse import quote

from hearth.errors import HearthError
from hearth.store import Database
from hearth.store.bangs import IMPORTED, OWN, PUNCTUATION, WORDS, Bang
from hearth.text.terms import tidy
from hearth.text.urls import host_of

MAX_ADDRESS_LENGTH = 2000

_NAME_LENGTH = 80
_TRIGGER = re.compile(r"(?!important$)[\w.+#-]{1,40}")  # `!important` is CSS
_ADDRESS = re.compile(r"(https?)://([^/?#@]+?)(:[0-9]+)?([/?#].*)?", re.IGNORECASE)
# Quotations match too, so that a bang inside one is passed over.
_QUOTATION_OR_BANG = re.compile(r"""(?<!\w)(?:(["'`]).*?\1|[“„«‘].*?[”“»’])(?!\w)|(?<!\S)!(\S+)""")


def redirect_for(db: Database, text: str) -> str | None:
    """Where the first known bang in a query leads; None if the query is to be searched for."""
    for match in _QUOTATION_OR_BANG.finditer(text):
        if match[2] and (bang := find(db, match[2])):
            return bang.target(tidy(f"{text[: match.start()]} {text[match.end() :]}"))
    return None


def find(db: Database, typed: str) -> Bang | None:
    if not _TRIGGER.fullmatch(trigger := typed.casefold()):
        return None
    return OWN.get(db, trigger) or IMPORTED.get(db, trigger) or built_in().get(trigger)


def matching(db: Database, text: str) -> list[Bang]:
    """The bangs in force whose trigger or name holds the text, the closest first."""
    wanted = text.strip().removeprefix("!").casefold()
    in_force = built_in() | {bang.trigger: bang for bang in IMPORTED.values(db) + OWN.values(db)}
    found = [b for b in in_force.values() if wanted in b.trigger or wanted in b.name.casefold()]
    return sorted(found, key=lambda b: (not b.trigger.startswith(wanted), b.trigger))


@cache
def built_in() -> dict[str, Bang]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {trigger: make_bang(trigger, *fields) for trigger, fields in listed.items()}


def make_bang(trigger: str, name: str, template: str, home: str | None = None) -> Bang:
    """Check what a person or a list gave, so that every target is a plain http(s) address."""
    origin, rest = _ascii_address(template.replace("{{{s}}}", WORDS))
    if WORDS not in rest:
        raise HearthError("A bang's address needs %s where the words go.")
    name = tidy(name[:_NAME_LENGTH]) or origin.partition("://")[2].removeprefix("www.")
    home = "".join(_ascii_address(home)) if home else f"{origin}/"
    return Bang(parse_trigger(trigger), name, origin + rest, home)


def parse_trigger(typed: str) -> str:
    if not _TRIGGER.fullmatch(trigger := typed.strip().removeprefix("!").casefold()):
        raise HearthError(
            "A trigger is up to 40 letters, digits or . - _ + #, and not `important`."
        )
    return trigger


def _ascii_address(typed: str) -> tuple[str, str]:
    """The origin, and all that follows it."""
    if (
        len(quote(typed[: MAX_ADDRESS_LENGTH + 1], PUNCTUATION, errors="replace"))
        > MAX_ADDRESS_LENGTH
    ):
        raise HearthError(f"A bang's address may have at most {MAX_ADDRESS_LENGTH:,} characters.")
    host, match = host_of(typed.strip()), _ADDRESS.fullmatch(typed.strip())
    if not (host and match):
        raise HearthError("Write a bang's address like https://example.org/search?q=%s.")
    scheme, _, port, rest = match.groups("")
    host = f"[{host}]" if ":" in host else host
    return f"{scheme.lower()}://{host}{port}", quote(rest, PUNCTUATION)
