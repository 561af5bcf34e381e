"""The user's own circle: choosing the opinions that go into it, and signing it."""

import secrets
import time
from collections.abc import Collection, Iterator
from typing import Literal

import msgspec

from hearth.errors import HearthError
from hearth.privacy.visibility import Visibility
from hearth.recommend.circles import file
from hearth.recommend.circles.file import Circle, SharedOpinion
from hearth.store import Database, opinions, pages, visits
from hearth.store.opinions import Opinion
from hearth.store.preferences import Preference
from hearth.text.urls import without_secrets
from hearth.visit import moment

NAME = Preference("circle name", str, "")
_SECRET = Preference("circle signing key", bytes, b"")

# An opinion is "unread" when no page of its site is filed, so its subject is unknown.
Standing = Literal["open", "unread", "sealed"]


class Offer(msgspec.Struct, frozen=True):
    """An opinion that could be shared."""

    id: str  # the page's address, or the site
    standing: Standing
    opinion: SharedOpinion
    withheld: bool  # the user left it out before

    @property
    def is_picked_by_default(self) -> bool:
        return self.standing == "open" and not self.withheld


def offers(db: Database, visibility: Visibility) -> list[Offer]:
    found = _offers(db, visibility.discreet())
    return [offer for offer in found if visibility.shows_sealed or offer.standing != "sealed"]


def set_withheld(db: Database, ids: Collection[str], withheld: bool) -> None:
    """Keep these opinions out of later shares, or offer them again."""
    with db.transaction():
        for opinion in opinions.read(db):
            if _id_of(_shared(opinion)) in ids:
                opinions.set_withheld(db, opinion.site, opinion.key, withheld)


def compose(
    db: Database, visibility: Visibility, name: str, picked: Collection[str] | None
) -> Circle:
    """A circle of the picked opinions or, if none are given, of those picked by default."""
    offered = {offer.id: offer for offer in offers(db, visibility.revealing())}
    if picked is None:
        picked = [offer.id for offer in offered.values() if offer.is_picked_by_default]
    if not offered.keys() >= set(picked):
        raise HearthError("One of those picked is not a public site or page that you have rated.")
    if len(set(picked)) > file.MAX_OPINIONS:
        raise HearthError(f"A circle holds at most {file.MAX_OPINIONS:,} opinions; pick fewer.")
    # They are sorted by name, because the order of rating would give away history.
    chosen = [offered[one].opinion for one in sorted(set(picked))]
    return Circle(file.plain_name(name), moment(time.time()), chosen)


def publish(db: Database, visibility: Visibility, circle: Circle) -> bytes:
    """Sign the circle, and withhold from later ones the open opinions that it leaves out."""
    content = file.sign(circle, _SECRET.update(db, lambda key: key or secrets.token_bytes(32)))
    file.verify(content)  # better refused here than by every follower
    picked = set(map(_id_of, circle.opinions))
    left_out = {one.id for one in offers(db, visibility) if one.standing == "open"} - picked
    with db.transaction():
        NAME.set(db, circle.name)
        set_withheld(db, left_out, True)
        set_withheld(db, picked, False)
    return content


def own_fingerprint(db: Database) -> str | None:
    return file.fingerprint_of(secret) if (secret := _SECRET.get(db)) else None


def _shared(opinion: Opinion) -> SharedOpinion:
    url = without_secrets(opinion.url) if opinion.key and opinion.url else None
    return SharedOpinion(opinion.site, url, opinion.rating, opinion.note)


def _id_of(shared: SharedOpinion) -> str:
    return shared.url or shared.site


def _offers(db: Database, visibility: Visibility) -> Iterator[Offer]:
    held = opinions.read(db)
    rated_pages = pages.by_key(db, [opinion.key for opinion in held if opinion.key])
    topics = visits.topics_by_site(db, {opinion.site for opinion in held})
    for opinion in sorted(held, key=lambda one: (one.site, one.key)):
        key, site, shared = opinion.key, opinion.site, _shared(opinion)
        is_filed = bool(key in rated_pages and rated_pages[key].topic if key else topics[site])
        hidden_page = key in rated_pages and visibility.hides_topic(rated_pages[key].topic)
        standing: Standing = "open" if is_filed else "unread"
        if (
            hidden_page
            or visibility.hides_site(topics[site])
            or visibility.hides_address(site, shared.url, shared.note)
        ):
            standing = "sealed"
        if shared.is_public:
            yield Offer(_id_of(shared), standing, shared, bool(opinion.withheld))
