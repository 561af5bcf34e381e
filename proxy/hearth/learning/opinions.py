"""Changing what the user thinks of a site or a page: its rule, rating and note."""

import time
from typing import Generic, TypeVar

from msgspec import UNSET, Struct, UnsetType

from hearth.errors import HearthError
from hearth.store import Database, opinions, rules
from hearth.store.opinions import Opinion
from hearth.store.rules import Rule
from hearth.text.terms import tidy
from hearth.text.urls import host_of, page_key, parse_site, site_of, without_secrets

MAX_NOTE_LENGTH = 1000

State = TypeVar("State")


class Edit(Struct, kw_only=True, forbid_unknown_fields=True):
    """A field that is not set stays as it is."""

    rating: int | UnsetType | None = UNSET
    note: str | UnsetType = UNSET


class SiteEdit(Edit):
    site: str
    rule: Rule | UnsetType = UNSET


class PageEdit(Edit):
    url: str


class SiteState(Struct):
    site: str
    rule: Rule
    rating: int | None
    note: str


class PageState(Struct):
    url: str
    rating: int | None
    note: str


class Change(Struct, Generic[State]):
    now: State
    previous: State


def site_state(db: Database, typed: str) -> SiteState:
    site = parse_site(typed)
    held = _held(db, site, None)
    return SiteState(site, rules.find(db, site), held.rating, held.note)


def edit_site(db: Database, edit: SiteEdit) -> Change[SiteState]:
    with db.transaction():
        previous = site_state(db, edit.site)
        _revise(db, _held(db, previous.site, None), edit)
        if edit.rule is not UNSET:
            rules.write(db, previous.site, edit.rule)
        return Change(site_state(db, edit.site), previous)


def edit_page(db: Database, edit: PageEdit) -> Change[PageState]:
    if not host_of(edit.url.strip()):
        raise HearthError("A page's address must be well formed and start with http or https.")
    url = without_secrets(edit.url.strip())
    with db.transaction():
        old = _held(db, site_of(url), url)
        new = _revise(db, old, edit)
    return Change(PageState(url, new.rating, new.note), PageState(url, old.rating, old.note))


def _held(db: Database, site: str, url: str | None) -> Opinion:
    key = page_key(url) if url else ""
    return opinions.find(db, site, key) or Opinion(key, site, url, None, "", 0)


def _revise(db: Database, old: Opinion, edit: Edit) -> Opinion:
    rating = old.rating if edit.rating is UNSET else edit.rating
    note = old.note if edit.note is UNSET else edit.note
    if rating is not None and not 1 <= rating <= 5:
        raise HearthError("A rating is a whole number from 1 to 5.")
    if len(note) > MAX_NOTE_LENGTH:
        raise HearthError(f"A note may have at most {MAX_NOTE_LENGTH:,} characters.")
    new = old._replace(rating=rating, note=tidy(note))
    if new != old:
        opinions.write(db, new._replace(at=time.time()))
    return new
