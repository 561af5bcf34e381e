"""Other people's circles: reading a file, pinning its key, and keeping it up to date."""

import asyncio
import time
from datetime import datetime
from functools import partial
from itertools import islice

import msgspec

from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.privacy.visibility import Visibility
from hearth.recommend.circles import file
from hearth.recommend.circles.file import SharedOpinion
from hearth.recommend.circles.sharing import own_fingerprint
from hearth.rules import feeds
from hearth.rules.feeds import Feed
from hearth.store import Database, circles
from hearth.store.circles import FollowedCircle, Voice
from hearth.text.terms import fold
from hearth.visit import moment

USUAL_TRUST = 0.5
MAX_CIRCLES = 50
LISTED = 100


class CircleSummary(msgspec.Struct, frozen=True):
    name: str
    fingerprint: str
    trust: float
    url: str | None
    issued: datetime
    opinions: int
    problem: str | None


class CircleListing(msgspec.Struct, frozen=True):
    opinions: list[SharedOpinion]
    unlisted: str | None  # why the circle's other opinions are left out


def summaries(db: Database) -> list[CircleSummary]:
    sizes = circles.sizes(db)
    return [_summary(circle, sizes.get(circle.fingerprint, 0)) for circle in circles.read(db)]


def find(db: Database, name: str) -> FollowedCircle:
    """Find a circle by name or fingerprint. The fingerprint wins, as a name could imitate one."""
    followed = circles.read(db)
    known = {fold(c.name): c for c in followed} | {c.fingerprint: c for c in followed}
    if fold(name) not in known:
        raise HearthError("You follow no circle with that name or fingerprint.")
    return known[fold(name)]


def opinions_in(db: Database, name: str, visibility: Visibility) -> CircleListing:
    """The best-rated opinions in a circle that may be shown."""
    hides = visibility.hides_address
    voices = circles.voices(db, find(db, name).fingerprint)
    shown = (voice for voice in voices if not hides(voice.site, voice.url, voice.note))
    listed = [SharedOpinion(*voice[1:]) for voice in islice(shown, LISTED)]
    if len(listed) == len(voices):
        return CircleListing(listed, None)
    is_cut = len(listed) == LISTED
    why = "these are the best rated" if is_cut else "the rest may be on sealed subjects"
    return CircleListing(listed, f"Showing {len(listed)} of {len(voices):,}: {why}.")


def set_trust(db: Database, name: str, trust: float) -> None:
    circles.set_trust(db, find(db, name).fingerprint, _checked(trust))


def unfollow(db: Database, name: str) -> None:
    circles.remove(db, find(db, name).fingerprint)


def follow(
    db: Database, content: bytes, trust: float | None = None, url: str | None = None
) -> CircleSummary:
    """Follow a circle, or update it from a newer file. What is not given stays as it was."""
    fingerprint, circle = file.verify(content)
    new = FollowedCircle(
        fingerprint, circle.name, USUAL_TRUST, url, circle.issued.timestamp(), time.time()
    )
    with db.transaction():
        if former := _former(db, new):
            new = new._replace(trust=former.trust, url=url or former.url)
        if trust is not None:
            new = new._replace(trust=_checked(trust))
        voices = [Voice(fingerprint, o.site, o.url, o.rating, o.note) for o in circle.opinions]
        circles.replace(db, new, voices)
    return _summary(new, len(voices))


async def follow_url(
    db: Database, client: Client, url: str, trust: float | None = None
) -> CircleSummary:
    content = await feeds.fetch(client, url, file.MAX_BYTES)
    return await asyncio.to_thread(follow, db, content, trust, url)


async def refresh_circles(db: Database, client: Client) -> None:
    followed = [
        Feed(
            url=circle.url,
            max_bytes=file.MAX_BYTES,
            checked_at=circle.checked_at,
            store=partial(_renew, db, circle),
            note_failure=partial(circles.note_problem, db, circle.fingerprint),
        )
        for circle in await asyncio.to_thread(circles.read, db)
        if circle.url
    ]
    await feeds.refresh(client, followed)


def _renew(db: Database, circle: FollowedCircle, content: bytes) -> None:
    with db.transaction():
        find(db, circle.fingerprint)  # it may have been unfollowed during the fetch
        follow(db, content, url=circle.url)


def _former(db: Database, new: FollowedCircle) -> FollowedCircle | None:
    """The circle that a file would replace. Raises if the file must be refused."""
    if new.fingerprint == own_fingerprint(db):
        raise HearthError("This is your own circle.")
    others = {circle.fingerprint: circle for circle in circles.read(db)}
    former = others.pop(new.fingerprint, None)
    for other in others.values():
        if fold(other.name) == fold(new.name) or (new.url and other.url == new.url):
            raise HearthError(
                f"The file is signed with key {new.fingerprint}, but its name or address is pinned"
                f" to key {other.fingerprint}; unfollow that circle first if you trust the change."
            )
    if len(others) >= MAX_CIRCLES:
        raise HearthError(f"You can follow at most {MAX_CIRCLES} circles.")
    if former and new.issued_at < former.issued_at:
        raise HearthError("The circle file is older than the one that you already have.")
    return former


def _checked(trust: float) -> float:
    if not 0 <= trust <= 1:
        raise HearthError("Trust must be a number from 0 to 1.")
    return trust


def _summary(circle: FollowedCircle, size: int) -> CircleSummary:
    return CircleSummary(
        name=circle.name,
        fingerprint=circle.fingerprint,
        trust=circle.trust,
        url=circle.url,
        issued=moment(circle.issued_at),
        opinions=size,
        problem=circle.problem,
    )
