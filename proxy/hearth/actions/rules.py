"""The user's rule, rating, note and front end for a site or a page, and their own bangs."""

import time
from typing import Generic, TypeVar

from msgspec import UNSET, Struct, UnsetType

from hearth.errors import HearthError
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.rules.bangs import make_bang, parse_trigger
from hearth.rules.front_ends import parse_front_end
from hearth.store import Database, front_ends, opinions, rules, visits
from hearth.store.bangs import OWN, Bang, add_own
from hearth.store.opinions import MAX_NOTE_LENGTH, Opinion
from hearth.store.rules import LISTS, PHRASES, Rule, RuleList
from hearth.store.sites import require_site
from hearth.text.terms import tidy
from hearth.text.urls import StoredAddress, parse_site, stored_address

State = TypeVar("State")


class Edit(Struct, kw_only=True, forbid_unknown_fields=True):
    """A field that is not set stays as it is."""

    rating: int | UnsetType | None = UNSET
    note: str | UnsetType = UNSET


class SiteEdit(Edit):
    site: str
    rule: Rule | UnsetType = UNSET
    front_end: str | UnsetType | None = UNSET


class PageEdit(Edit):
    url: str


class SiteState(Struct):
    site: str
    rule: Rule = "normal"
    rating: int | None = None
    note: str = ""
    front_end: str | None = None


class PageState(Struct):
    url: str
    rating: int | None
    note: str


class Change(Struct, Generic[State]):
    now: State
    previous: State


class RulesOverview(Struct):
    sites: list[SiteState]
    pages: list[PageState]
    sealed: int  # how many sites and pages were left out
    phrases: list[str]
    lists: list[RuleList]


def overview(profile: Profile, visibility: Visibility) -> RulesOverview:
    """All that the user has decided, as far as it may be shown."""
    db, topics = profile.db, visibility.hidden_among(profile.pages_by_topic())
    held = opinions.read(db)
    sites = {o.site: SiteState(o.site, "normal", o.rating, o.note) for o in held if not o.key}
    for site, rule in rules.read(db).items():
        sites.setdefault(site, SiteState(site)).rule = rule
    for site, address, _ in front_ends.read(db):
        sites.setdefault(site, SiteState(site)).front_end = address
    pages = [opinion for opinion in held if opinion.key]

    read = visits.topics_by_site(db, {*sites, *(page.site for page in pages)})
    hidden_sites = {site for site in read if visibility.hides_site(read[site])}
    hidden_keys = set(rules.rated_pages_about(db, topics))
    shown_sites = [sites[site] for site in sorted(sites) if site not in hidden_sites]
    shown_pages = [
        PageState(page.url, page.rating, page.note)
        for page in pages
        if page.url and page.key not in hidden_keys and page.site not in hidden_sites
    ]
    left_out = len(sites) + len(pages) - len(shown_sites) - len(shown_pages)
    return RulesOverview(
        shown_sites, shown_pages, left_out, PHRASES.get(db), [*LISTS.get(db).values()]
    )


def site_state(db: Database, typed: str) -> SiteState:
    site = parse_site(typed)
    held = _held(db, site)
    rule, front_end = rules.among(db, {site}).get(site), front_ends.among(db, {site}).get(site)
    return SiteState(site, rule or "normal", held.rating, held.note, front_end)


def edit_site(db: Database, edit: SiteEdit) -> Change[SiteState]:
    with db.transaction():
        previous = site_state(db, require_site(db, edit.site))
        _revise(db, _held(db, previous.site), edit)
        if edit.rule is not UNSET and edit.rule != previous.rule:
            rules.write(db, previous.site, edit.rule, time.time())
        if edit.front_end is not UNSET and edit.front_end != previous.front_end:
            address = parse_front_end(edit.front_end) if edit.front_end else None
            front_ends.write(db, previous.site, address, time.time())
        return Change(site_state(db, edit.site), previous)


def page_state(db: Database, typed: str) -> PageState:
    address = _page_address(typed)
    held = _held(db, address.site, address.key, address.url)
    return PageState(address.url, held.rating, held.note)


def edit_page(db: Database, edit: PageEdit) -> Change[PageState]:
    address = _page_address(edit.url)
    with db.transaction():
        previous = page_state(db, edit.url)
        _revise(db, _held(db, address.site, address.key, address.url), edit)
        return Change(page_state(db, edit.url), previous)


def _page_address(typed: str) -> StoredAddress:
    if address := stored_address(typed.strip()):
        return address
    raise HearthError("A page's address must be well formed and start with http or https.")


def _held(db: Database, site: str, key: str = "", url: str | None = None) -> Opinion:
    return opinions.find(db, site, key) or Opinion(key, site, url, None, "", 0)


def _revise(db: Database, old: Opinion, edit: Edit) -> None:
    rating = old.rating if edit.rating is UNSET else edit.rating
    note = old.note if edit.note is UNSET else edit.note
    if rating is not None and not 1 <= rating <= 5:
        raise HearthError("A rating is a whole number from 1 to 5.")
    if len(note) > MAX_NOTE_LENGTH:
        raise HearthError(f"A note may have at most {MAX_NOTE_LENGTH:,} characters.")
    new = old._replace(rating=rating, note=tidy(note))
    if new != old:
        opinions.write(db, new._replace(at=time.time()))


class AddedBang(Struct):
    bang: Bang
    previous: Bang | None  # the user's bang that it replaced


def add_bang(db: Database, trigger: str, template: str, name: str = "") -> AddedBang:
    bang = make_bang(trigger, name, template)
    return AddedBang(bang, add_own(db, bang))


def remove_bang(db: Database, trigger: str) -> Bang:
    with db.transaction():
        if not (bang := OWN.get(db, parse_trigger(trigger))):
            raise HearthError("That is not one of your own bangs.")
        OWN.remove(db, bang.trigger)
    return bang
