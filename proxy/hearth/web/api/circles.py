"""Sharing the user's own circle, and following those of others."""

import asyncio

from aiohttp import web
from msgspec import Struct

from hearth.app import Hearth
from hearth.recommend.circles import file, following, sharing
from hearth.web.api.common import ViewOptions
from hearth.web.routing import converted


class Named(ViewOptions, kw_only=True):
    circle: str  # its fingerprint or name


class Trusted(Struct):
    circle: str
    trust: float


class CircleUpload(Struct):
    trust: float | None = None


class CircleAddress(CircleUpload, kw_only=True):
    url: str


class Withholding(Struct):
    id: str
    withheld: bool


class Selection(Struct):
    name: str
    picked: list[str] | None = None  # by default, the open ones that are not withheld


def followed(hearth: Hearth) -> object:
    return {"circles": following.summaries(hearth.profile.db)}


async def follow_url(hearth: Hearth, address: CircleAddress) -> object:
    client = await asyncio.to_thread(hearth.sources.client)
    return await following.follow_url(hearth.profile.db, client, address.url, address.trust)


async def follow_file(hearth: Hearth, request: web.Request) -> object:
    """The body is the file. Reading stops as soon as it proves too large."""
    trust, content = converted(dict(request.query), CircleUpload, from_text=True).trust, b""
    while chunk := await request.content.read(file.MAX_BYTES + 1 - len(content)):
        content += chunk
    return await asyncio.to_thread(following.follow, hearth.profile.db, content, trust)


def opinions(hearth: Hearth, named: Named) -> object:
    found = following.opinions_in(
        hearth.profile.db, named.circle, hearth.visibility(asked=named.sealed)
    )
    unlisted = following.explain_unlisted(hearth.profile.db, named.circle, len(found))
    return {"opinions": found, "unlisted": unlisted}


def set_trust(hearth: Hearth, trusted: Trusted) -> None:
    following.set_trust(hearth.profile.db, trusted.circle, trusted.trust)


def unfollow(hearth: Hearth, named: Named) -> None:
    following.unfollow(hearth.profile.db, named.circle)


def offers(hearth: Hearth, view: ViewOptions) -> object:
    db = hearth.profile.db
    return {
        "name": sharing.NAME.get(db),
        "fingerprint": sharing.own_fingerprint(db),
        "offers": sharing.offers(hearth.profile.db, hearth.visibility(asked=view.sealed)),
    }


def set_withheld(hearth: Hearth, choice: Withholding) -> None:
    sharing.set_withheld(hearth.profile.db, [choice.id], choice.withheld)


def preview(hearth: Hearth, selection: Selection) -> object:
    return sharing.compose(hearth.profile.db, hearth.visibility(), selection.name, selection.picked)


def publish(hearth: Hearth, selection: Selection) -> web.Response:
    circle = sharing.compose(
        hearth.profile.db, hearth.visibility(), selection.name, selection.picked
    )
    content = sharing.publish(hearth.profile.db, hearth.visibility(), circle)
    return web.Response(body=content, content_type="application/json")
