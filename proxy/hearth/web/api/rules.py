"""The user's decisions about sites and pages: rules, ratings, notes, phrases, lists and bangs."""

from typing import Any

from aiohttp import web
from msgspec import UNSET, structs

from hearth.actions import rules as actions
from hearth.actions.rules import Change, PageEdit, SiteEdit
from hearth.app import Hearth
from hearth.net.client import Client
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.rules import bangs, kagi_bangs, subscriptions
from hearth.rules.site_rules import hide_phrase, unhide_phrase
from hearth.rules.subscriptions import IfTaken, NameTakenError
from hearth.store import Database
from hearth.store.bangs import IMPORTED, OWN
from hearth.store.pairings import Pairing, Role
from hearth.web.routing import json_response

_BANGS_LISTED = 100


def get_site(hearth: Hearth, *, site: str, url: str | None = None, title: str = "") -> object:
    """`url` and `title` are those of a result, since a list's rule may depend on them."""
    state = actions.site_state(hearth.profile.db, site)
    url = url or f"https://{state.site}/"
    inherited = hearth.personaliser.rules.inherited(state.site, url, title)
    return structs.asdict(state) | ({"inherited": inherited} if inherited else {})


def put_site(db: Database, device: Pairing, edit: SiteEdit) -> object:
    # A front end decides where links lead on every device, so changing it needs the full role.
    unchanged = UNSET, actions.site_state(db, edit.site).front_end
    if device.role is not Role.FULL and edit.front_end not in unchanged:
        raise web.HTTPForbidden(reason="This device may not change where links open")
    return _undoable(actions.edit_site(db, edit))


def get_opinion(db: Database, *, url: str) -> object:
    return actions.page_state(db, url)


def put_opinion(db: Database, edit: PageEdit) -> object:
    return _undoable(actions.edit_page(db, edit))


def _undoable(change: Change[Any]) -> object:
    """Sending `previous` to the same route undoes the change."""
    return structs.asdict(change.now) | {"previous": change.previous}


def all_rules(profile: Profile, visibility: Visibility) -> object:
    return actions.overview(profile, visibility)


def add_phrase(db: Database, *, phrase: str) -> object:
    return {"added": hide_phrase(db, phrase)}


def delete_phrase(db: Database, *, phrase: str) -> None:
    unhide_phrase(db, phrase)


def import_list(
    db: Database, file: bytes, *, name: str = "", url: str = "", if_taken: IfTaken = "refuse"
) -> object:
    """With a `url`, the file is a subscription's copy, as when its removal is undone."""
    try:
        return subscriptions.add_list(db, file, name or "Imported list", url or None, if_taken)
    except NameTakenError as error:
        return json_response({"error": str(error)}, 409)


def delete_list(db: Database, *, id: str) -> object:
    about, text = subscriptions.remove_list(db, id)
    return {"name": about.name, "url": about.url, "text": text}


async def subscribe(db: Database, client: Client, *, url: str) -> object:
    return await subscriptions.subscribe(db, client, url)


async def refresh(db: Database, client: Client) -> None:
    await subscriptions.refresh_subscriptions(db, client, force=True)


def list_bangs(db: Database, *, q: str = "") -> object:
    found = bangs.matching(db, q)
    return {
        "own": OWN.values(db),
        "imported": IMPORTED.count(db),
        "matches": found[:_BANGS_LISTED],
        "total": len(found),
    }


def put_bang(db: Database, *, trigger: str, template: str, name: str = "") -> object:
    return actions.add_bang(db, trigger, template, name)


def delete_bang(db: Database, *, trigger: str) -> object:
    return {"previous": actions.remove_bang(db, trigger)}


def import_bangs(db: Database, file: bytes) -> object:
    """The file `[]` removes all that were imported."""
    return kagi_bangs.import_bangs(db, file)
