"""uBlacklist lists: importing a file, subscribing to an address, and keeping it up to date."""

import asyncio
import hashlib
import time
from functools import partial
from itertools import count
from typing import Literal

from msgspec.structs import replace

from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.rules import feeds
from hearth.rules.feeds import Feed
from hearth.rules.ublacklist import MAX_SHARING, parse, shares_too_much
from hearth.store import Database, rules
from hearth.store.rules import LISTS, MAX_LIST_BYTES, RuleList
from hearth.text.terms import tidy
from hearth.text.urls import site_of

MAX_LIST_LINES = 250_000

_NAME_LENGTH = 80
_REPORTED_LINES = 10

IfTaken = Literal["refuse", "replace", "keep_both"]


class NameTakenError(HearthError):
    def __init__(self, name: str) -> None:
        super().__init__(f"You already have a different list named {name}.")


def add_list(
    db: Database, data: bytes, name: str, url: str | None = None, if_taken: IfTaken = "refuse"
) -> RuleList:
    """A subscription replaces its older copy. If a file's name is taken, `if_taken` decides."""
    about, text = _read(data, name, url)
    with db.transaction():
        held = LISTS.get(db)
        is_taken = not url and about.id in held and held[about.id].digest != about.digest
        if is_taken and if_taken == "refuse":
            raise NameTakenError(about.name)
        if is_taken and if_taken == "keep_both":
            numbered = (f"{about.name} ({number})" for number in count(2))
            free = next(name for name in numbered if _list_id(name) not in held)
            about = replace(about, id=_list_id(free), name=free)
        rules.write_list(db, about, text)
    return about


async def subscribe(db: Database, client: Client, url: str) -> RuleList:
    data = await feeds.fetch(client, url := url.strip(), MAX_LIST_BYTES)
    return await asyncio.to_thread(add_list, db, data, site_of(url), url)


def remove_list(db: Database, list_id: str) -> tuple[RuleList, str]:
    """Returns the list and its text, from which `add_list` can bring it back."""
    with db.transaction():
        if not (about := LISTS.get(db).get(list_id)):
            raise HearthError("There is no such list; `hearth rules` shows the ID of each.")
        text = rules.list_text(db, list_id)
        rules.delete_list(db, list_id)
    return about, text


async def refresh_subscriptions(db: Database, client: Client, *, force: bool = False) -> None:
    """A list that fails stays due, so the next hourly round tries it again."""
    followed = [
        Feed(
            url=about.url,
            max_bytes=MAX_LIST_BYTES,
            checked_at=about.updated_at,
            store=partial(_renew, db, about),
            note_failure=partial(_note_failure, db, about.id),
        )
        for about in (await asyncio.to_thread(LISTS.get, db)).values()
        if about.url
    ]
    await feeds.refresh(client, followed, force=force)


def _renew(db: Database, old: RuleList, data: bytes) -> None:
    about, text = _read(data, old.name, old.url)
    with db.transaction():
        if old.id in LISTS.get(db):  # it may have been removed while it was being fetched
            rules.write_list(db, about, text)


def _note_failure(db: Database, list_id: str, error: str) -> None:
    with db.transaction():
        if about := LISTS.get(db).get(list_id):
            rules.describe_list(db, replace(about, error=error))


def _read(data: bytes, name: str, url: str | None) -> tuple[RuleList, str]:
    ruleset = parse(text := _decode(data))
    if not ruleset:
        raise HearthError("The list holds no rule that Hearth reads, such as *://*.example.org/*.")
    if shares_too_much(ruleset.regexes):
        raise HearthError(
            f"A list may have at most {MAX_SHARING} regular expressions with the same fixed text,"
            " since all of them must be run on each result that holds it."
        )
    name = tidy((ruleset.name or name)[:_NAME_LENGTH])
    about = RuleList(
        id=_list_id(url or name),
        name=name,
        url=url,
        digest=_digest(text),
        rules=len(ruleset),
        skipped=len(ruleset.skipped),
        first_skipped=ruleset.skipped[:_REPORTED_LINES],
        updated_at=time.time(),
        regexes=len(ruleset.regexes),
        broad_steps=ruleset.broad_steps,
    )
    return about, text


def _decode(data: bytes) -> str:
    if len(data) > MAX_LIST_BYTES or max(map(data.count, b"\r\n")) > MAX_LIST_LINES:
        raise HearthError(
            f"A list may have at most {MAX_LIST_BYTES:,} bytes and {MAX_LIST_LINES:,} lines."
        )
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise HearthError("The list is not UTF-8 text; save it as UTF-8.") from None


def _list_id(url_or_name: str) -> str:
    return _digest(url_or_name)[:8]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
