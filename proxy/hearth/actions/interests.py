"""The tree of the user's interests, and the pages filed under each."""

import time
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from itertools import islice, pairwise

import msgspec

from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.worth import faded
from hearth.store import corrections, pages
from hearth.store.pages import Page
from hearth.text.urls import stored_address
from hearth.topics import DOUBTFUL, lineage
from hearth.topics.taxonomy import ROOT
from hearth.visit import moment


class Interest(msgspec.Struct):
    """A topic with all that is filed at it or below it."""

    topic: str
    sealed: bool
    muted: bool  # here or above
    weight: float = 0.0  # one plain visit today weighs 1
    pages: int = 0
    children: list["Interest"] = []  # heaviest first


class InterestTree(msgspec.Struct):
    tree: Interest
    unfiled: int
    leaving_seal: int  # sealed pages that the classifier would now file elsewhere


class FiledPage(msgspec.Struct):
    url: str
    site: str
    title: str
    topic: str | None
    sealed: bool
    last_at: datetime
    private: bool = False  # unfiled, and hidden like a sealed page because Hearth is in doubt
    proposed: str | None = None  # where it would go if unsealed; "" for unfiled


def overview(profile: Profile, visibility: Visibility) -> InterestTree:
    """While sealed pages are hidden, the tree is the same as if there were none."""
    now = time.time()
    weights: dict[str | None, list[float]] = defaultdict(list)
    for topic, worth, last_at in pages.worths(profile.db):
        weights[topic].append(faded(worth, max(0.0, now - last_at)))
    filed = {
        topic: own
        for topic, own in weights.items()
        if topic and topic != DOUBTFUL and not visibility.hides_topic(topic)
    }
    return InterestTree(
        _rolled_up(filed, visibility),
        unfiled=sum(len(weights[topic]) for topic in unfiled_topics(visibility)),
        leaving_seal=len(corrections.leaving_seal(profile.db)),
    )


def unfiled_topics(visibility: Visibility) -> list[str | None]:
    """The stored topic values of the unfiled pages that may be shown."""
    return [None] if visibility.hides_topic(DOUBTFUL) else [None, DOUBTFUL]


def topics_under(
    profile: Profile, branch: str, visibility: Visibility, *, exact: bool
) -> list[str]:
    """The topics that have pages in a branch or, with `exact`, only the branch's own topic."""
    return [
        topic
        for topic in profile.pages_by_topic()
        if (topic == branch if exact else branch in (ROOT, *lineage(topic)))
        and topic != DOUBTFUL
        and not visibility.hides_topic(topic)
    ]


def pages_at(profile: Profile, topics: Collection[str | None], part: slice) -> list[FiledPage]:
    """A part of these topics' pages, newest first. None stands for the unfiled."""
    ids = pages.newest_at_topics(profile.db, topics, part.stop - part.start, part.start)
    return shown(profile, pages.by_id(profile.db, ids))


def find_pages(profile: Profile, text: str, visibility: Visibility, part: slice) -> list[FiledPage]:
    """The page with this address, or else those with all these words in their title or address."""
    db, address = profile.db, stored_address(text.strip())
    if address and (exact := pages.by_key(db, [address.key]).get(address.key)):
        return [] if visibility.hides_topic(exact.topic) else shown(profile, [exact])[part]
    words = text.casefold().split()
    matches = (
        page_id
        for page_id, title, url, topic in corrections.headings(db)
        if all(map(f"{title} {url}".casefold().__contains__, words))
        and not visibility.hides_match(topic, title, text)
    )
    return shown(profile, pages.by_id(db, list(islice(matches, part.start, part.stop))))


def pages_leaving_seal(profile: Profile, visibility: Visibility, part: slice) -> list[FiledPage]:
    waiting = corrections.leaving_seal(profile.db)
    visible = [page for page in waiting if not visibility.hides_topic(page.topic)]
    proposed = {page.page_id: page.proposed for page in visible[part]}
    found = pages.by_id(profile.db, list(proposed))
    return [
        msgspec.structs.replace(row, proposed=proposed[page.id])
        for page, row in zip(found, shown(profile, found), strict=True)
    ]


def shown(profile: Profile, found: list[Page]) -> list[FiledPage]:
    policy = profile.policy()
    return [
        FiledPage(
            page.url,
            page.site,
            page.title,
            topic=None if page.topic == DOUBTFUL else page.topic,
            sealed=policy.names_sealed(page.topic),
            last_at=moment(page.last_at),
            private=page.topic == DOUBTFUL,
        )
        for page in found
    ]


def _rolled_up(filed: dict[str, list[float]], visibility: Visibility) -> Interest:
    policy = visibility.policy
    nodes = {ROOT: Interest(ROOT, sealed=False, muted=False)}
    for topic, own in filed.items():
        # A topic that was opened inside a sealed branch hangs from the nearest one that shows.
        steps = [ROOT, *(s for s in lineage(topic) if not visibility.hides_topic(s))]
        for above, step in pairwise(steps):
            if step not in nodes:
                nodes[step] = Interest(step, policy.is_sealed(step), policy.is_muted(step))
                nodes[above].children.append(nodes[step])
        for step in steps:
            nodes[step].weight += sum(own)
            nodes[step].pages += len(own)
    for node in nodes.values():
        node.children.sort(key=lambda child: (-child.weight, child.topic))
    return nodes[ROOT]
