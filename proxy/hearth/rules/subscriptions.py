"""uBlacklist lists: importing a file, subscribing to an address, and keeping it up to date."""

import asyncio
import hashlib
import time

from msgspec.structs import replace

from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.rules.ublacklist import parse
from hearth.store import Database, rules
from hearth.store.rules import LISTS, MAX_LIST_BYTES, RuleList
from hearth.text.terms import tidy
from hearth.text.urls import site_of

MAX_LIST_LINES = 250_000
REFRESH_SECONDS = 86_400

_NAME_LENGTH = 80
_REPORTED_LINES = 10


def add_list(db: Database, data: bytes, name: str, url: str | None = None) -> RuleList:
    """Takes the place of the list with the same address or, for a file, the same name."""
    about, text = _read(data, name, url)
    rules.write_list(db, about, text)
    return about


async def subscribe(db: Database, client: Client, url: str) -> RuleList:
    data = await _fetch(client, url := url.strip())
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
    """Fetch those that are due. One that fails keeps its rules, says why, and stays due."""
    for about in (await asyncio.to_thread(LISTS.get, db)).values():
        if about.url and (force or not 0 <= time.time() - about.updated_at < REFRESH_SECONDS):
            try:
                await asyncio.to_thread(_renew, db, about, await _fetch(client, about.url))
            except HearthError as error:
                await asyncio.to_thread(_note_failure, db, about.id, str(error))


async def _fetch(client: Client, url: str) -> bytes:
    if not site_of(url):
        raise HearthError("A list's address must be well formed and start with https://.")
    reply = await client.fetch_public(url, MAX_LIST_BYTES)
    if reply.status != 200:
        raise HearthError(f"The list's server answered with status {reply.status}.")
    return reply.body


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
    name = tidy((ruleset.name or name)[:_NAME_LENGTH])
    about = RuleList(
        id=_digest(url or name)[:8],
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


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
