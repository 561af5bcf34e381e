"""Sharing the user's own circle, and following others'. `circle` is a fingerprint or a name."""

from aiohttp import web

from hearth.app import Hearth
from hearth.net.client import Client
from hearth.privacy.visibility import Visibility
from hearth.recommend.circles import following, sharing
from hearth.recommend.circles.file import Circle
from hearth.store import Database


def followed(db: Database) -> object:
    return {"circles": following.summaries(db)}


async def follow_url(
    db: Database, client: Client, *, url: str, trust: float | None = None
) -> object:
    return await following.follow_url(db, client, url, trust)


def follow_file(db: Database, file: bytes, *, trust: float | None = None) -> object:
    return following.follow(db, file, trust)


def opinions(db: Database, visibility: Visibility, *, circle: str) -> object:
    return following.opinions_in(db, circle, visibility)


def set_trust(db: Database, *, circle: str, trust: float) -> None:
    following.set_trust(db, circle, trust)


def unfollow(db: Database, *, circle: str) -> None:
    following.unfollow(db, circle)


def offers(db: Database, visibility: Visibility) -> object:
    return {
        "name": sharing.NAME.get(db),
        "fingerprint": sharing.own_fingerprint(db),
        "offers": sharing.offers(db, visibility),
    }


def set_withheld(db: Database, *, id: str, withheld: bool) -> None:
    sharing.set_withheld(db, [id], withheld)


def preview(hearth: Hearth, *, name: str, picked: list[str] | None = None) -> Circle:
    return sharing.compose(hearth.profile.db, hearth.visibility(), name, picked)


def publish(hearth: Hearth, *, name: str, picked: list[str] | None = None) -> web.Response:
    circle = preview(hearth, name=name, picked=picked)
    content = sharing.publish(hearth.profile.db, hearth.visibility(), circle)
    return web.Response(body=content, content_type="application/json")
