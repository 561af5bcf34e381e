"""Correcting where pages are filed. The latest correction can be undone."""

from collections.abc import Collection

import msgspec

from hearth.errors import HearthError
from hearth.learning.site_filing import set_site_topic
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.store import Database, corrections, derived, history, site_topics
from hearth.store.corrections import Placement
from hearth.store.site_topics import SEALED_BY_USER, SiteTopic
from hearth.store.sites import require_site
from hearth.text.urls import stored_address

# Kept among the derived data, so that forgetting anything erases it too.
_LATEST = "latest correction"


class Correction(msgspec.Struct):
    id: int  # names this correction to `undo`
    topic: str | None = None
    site: str | None = None


class _Before(msgspec.Struct):
    id: int
    pages: list[Placement]
    site: str | None
    site_topic: SiteTopic | None


def move_pages(profile: Profile, urls: Collection[str], topic: str) -> Correction:
    """Move pages to a topic. They stay there when they are learned again."""
    db, topic = profile.db, _destination(profile, topic)
    with db.transaction():
        pages = _pages_at(db, urls)
        number = _remember(db, pages)
        corrections.write(db, [_moved(page, topic) for page in pages])
    return Correction(number, topic)


def file_site(profile: Profile, typed: str, topic: str, *, unseal: bool = False) -> Correction:
    """File the pages of a site and its subdomains, and those that are read there later.

    A page that is sealed for its own content stays sealed, unless `unseal` is set.
    """
    db, policy, topic = profile.db, profile.policy(), _destination(profile, topic)
    with db.transaction():
        site = require_site(db, typed)
        pages = corrections.of_site(db, site)
        number = _remember(db, pages, site)
        set_site_topic(db, policy, site, topic)
        # A subdomain with a topic of its own keeps it.
        hosts = {page.site for page in pages}
        covered = {host for host in hosts if site_topics.topic_of(db, host) == topic}
        # The site's topic passes over these pages. Unless they are pinned to an open topic, the
        # classifier could seal them again.
        pinned = None if policy.is_sealed(topic) else topic
        moved = [
            Placement(page.page_id, page.site, pinned, topic, None)
            for page in pages
            if page.site in covered
            and (unseal if policy.names_sealed(page.chosen or page.topic) else page.chosen)
        ]
        corrections.write(db, moved)
    return Correction(number, topic, site)


def release_site(profile: Profile, typed: str) -> Correction:
    """Have a site's pages filed by their content again."""
    db = profile.db
    with db.transaction():
        site = require_site(db, typed)
        if site_topics.find(db, site) is None:
            raise HearthError(f"You have not filed or sealed {site} as a whole.")
        number = _remember(db, corrections.of_site(db, site), site)
        set_site_topic(db, profile.policy(), site, None)
    return Correction(number, site=site)


def filed_sites(db: Database, visibility: Visibility) -> list[SiteTopic]:
    return [entry for entry in site_topics.read(db) if not visibility.hides_topic(entry.topic)]


def answer_offer(db: Database, urls: Collection[str], *, unseal: bool) -> Correction:
    """Unseal pages that no longer look sensitive, or keep them sealed permanently."""
    with db.transaction():
        pages = _pages_at(db, urls)
        if any(page.proposed is None or page.chosen for page in pages):
            raise HearthError(
                "Not all of these pages are waiting to leave a seal; list them again."
            )
        answered = [
            page._replace(topic=page.proposed or None, proposed=None)
            if unseal
            else _moved(page, page.topic)
            for page in pages
        ]
        number = _remember(db, pages)
        corrections.write(db, answered)
    return Correction(number)


def undo(profile: Profile, correction_id: int | None = None) -> None:
    """Undo the latest correction. With an id, refuse if another one has been made since."""
    db = profile.db
    with db.transaction():
        stored = derived.read(db, _LATEST)
        before = msgspec.json.decode(stored, type=_Before) if stored else None
        if before is None or correction_id not in (None, before.id):
            raise HearthError("Only the latest move can be undone, until something is forgotten.")
        if before.site:
            _, topic, at = before.site_topic or (None, None, None)
            set_site_topic(db, profile.policy(), before.site, topic, at)
        corrections.write(db, before.pages)
        # A page that was not yet learned at the time has no topic to go back to.
        unfiled = [page.page_id for page in before.pages if page.topic is None]
        history.queue(db, unfiled)
        derived.write(db, _LATEST, b"", db.version())


def _remember(db: Database, pages: list[Placement], site: str | None = None) -> int:
    """Record how things stand before a correction. Returns the correction's id."""
    with db.change() as revision:
        before = _Before(revision, pages, site, site_topics.find(db, site) if site else None)
        derived.write(db, _LATEST, msgspec.json.encode(before), db.version())
    return revision


def _destination(profile: Profile, topic: str) -> str:
    return topic if topic == SEALED_BY_USER else profile.require_topic(topic)


def _moved(page: Placement, topic: str | None) -> Placement:
    return page._replace(chosen=topic, topic=topic, proposed=None)


def _pages_at(db: Database, urls: Collection[str]) -> list[Placement]:
    keys = set()
    for url in urls:
        if not (address := stored_address(url)):
            raise HearthError("Give each page's whole address, from http:// or https:// on.")
        keys.add(address.key)
    pages = corrections.of_pages(db, keys)
    if not keys or len(pages) < len(keys):
        which = "one of these addresses" if len(keys) > 1 else "that address"
        raise HearthError(f"Hearth has no page with {which}, so nothing was changed.")
    return pages
