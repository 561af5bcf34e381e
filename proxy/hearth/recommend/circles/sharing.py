"""The user's own circle: choosing the opinions that go into it, and signing it."""

import secrets
import time
from collections.abc import Collection, Iterator
from typing import Literal

import msgspec

from hearth.errors import HearthError
from hearth.privacy.visibility import Visibility
from hearth.recommend.circles import file
from hearth.recommend.circles.file import Circle, Shared
from hearth.store import Database, opinions, pages, visits
from hearth.store.preferences import Preference
from hearth.text.urls import without_secrets
from hearth.visit import moment

NAME = Preference("circle name", str, "")
_SECRET = Preference("circle signing key", bytes, b"")

# "unread": no page of it is filed, so nothing shows that its subject is harmless.
Standing = Literal["open", "unread", "sealed"]


class Offer(msgspec.Struct, frozen=True):
    """An opinion that could be shared. Only an open one ever is without being picked."""

    id: str  # the page's address, or the site
    standing: Standing
    opinion: Shared


def offers(db: Database, visibility: Visibility) -> list[Offer]:
    found = _offers(db, visibility.discreet())
    return [offer for offer in found if visibility.shows_sealed or offer.standing != "sealed"]


def compose(
    db: Database, visibility: Visibility, name: str, picked: Collection[str] | None
) -> Circle:
    """A circle of the picked opinions, or of all the open ones."""
    offered = {offer.id: offer for offer in offers(db, visibility.revealing())}
    if picked is None:
        picked = [offer.id for offer in offered.values() if offer.standing == "open"]
    if not offered.keys() >= set(picked):
        raise HearthError("One of those picked is not a public site or page that you have rated.")
    if len(set(picked)) > file.MAX_OPINIONS:
        raise HearthError(f"A circle holds at most {file.MAX_OPINIONS:,} opinions; pick fewer.")
    # In the order of the alphabet, since that of time would be history.
    chosen = [offered[one].opinion for one in sorted(set(picked))]
    return Circle(file.plain_name(name), moment(time.time()), chosen)


def publish(db: Database, circle: Circle) -> bytes:
    """The signed file. The key is made the first time."""
    content = file.sign(circle, _SECRET.update(db, lambda key: key or secrets.token_bytes(32)))
    file.verify(content)  # better refused here than by every follower
    NAME.set(db, circle.name)
    return content


def own_fingerprint(db: Database) -> str | None:
    return file.fingerprint_of(secret) if (secret := _SECRET.get(db)) else None


def _offers(db: Database, visibility: Visibility) -> Iterator[Offer]:
    held = opinions.read(db)
    rated_pages = pages.by_key(db, [opinion.key for opinion in held if opinion.key])
    topics = visits.topics_by_site(db, {opinion.site for opinion in held})
    for key, site, url, rating, note, _ in sorted(held, key=lambda one: (one.site, one.key)):
        shared = Shared(site, without_secrets(url) if key and url else None, rating, note)
        is_filed = bool(key in rated_pages and rated_pages[key].topic if key else topics[site])
        hidden_page = key in rated_pages and visibility.hides_topic(rated_pages[key].topic)
        standing: Standing = "open" if is_filed else "unread"
        if (
            hidden_page
            or visibility.hides_site(topics[site])
            or visibility.hides_address(site, shared.url, note)
        ):
            standing = "sealed"
        if shared.is_public:
            yield Offer(shared.url or site, standing, shared)
