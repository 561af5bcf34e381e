"""The topic profile as its owner sees and corrects it."""

import time
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from itertools import pairwise

import msgspec

from hearth.errors import HearthError
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.worth import faded
from hearth.store import filings, pages
from hearth.store.pages import Page
from hearth.text.urls import stored_address
from hearth.topics import lineage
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


class FiledPage(msgspec.Struct):
    url: str
    site: str
    title: str
    topic: str | None
    sealed: bool
    last_at: datetime


def overview(profile: Profile, visibility: Visibility) -> InterestTree:
    """While sealed pages are hidden, the answer is the same as if there were none."""
    now = time.time()
    weights: dict[str | None, list[float]] = defaultdict(list)
    for topic, worth, last_at in pages.worths(profile.db):
        weights[topic].append(faded(worth, max(0.0, now - last_at)))
    filed = {
        topic: own
        for topic, own in weights.items()
        if topic is not None and not visibility.hides_topic(topic)
    }
    return InterestTree(_rolled_up(filed, visibility), unfiled=len(weights[None]))


def topics_under(
    profile: Profile, branch: str, visibility: Visibility, *, exact: bool
) -> list[str]:
    """The topics with pages in a branch, or with `exact` that very one."""
    return [
        topic
        for topic in profile.pages_by_topic()
        if (topic == branch if exact else branch in (ROOT, *lineage(topic)))
        and not visibility.hides_topic(topic)
    ]


def pages_at(profile: Profile, topics: Collection[str | None], part: slice) -> list[FiledPage]:
    """A part of these topics' pages, newest first. None stands for the unfiled."""
    ids = pages.newest_at_topics(profile.db, topics, part.stop - part.start, part.start)
    return shown(profile, pages.by_id(profile.db, ids))


def shown(profile: Profile, found: list[Page]) -> list[FiledPage]:
    is_sealed = profile.policy().is_sealed
    return [
        FiledPage(p.url, p.site, p.title, p.topic, is_sealed(p.topic), moment(p.last_at))
        for p in found
    ]


def move_page(profile: Profile, url: str, topic: str) -> str:
    """Returns the topic's path. The page stays there however often it is read again."""
    topic = profile.require_topic(topic)
    if not (address := stored_address(url)):
        raise HearthError("Give the page's whole address, from http:// or https:// on.")
    if not filings.move(profile.db, address.key, topic):
        raise HearthError("Hearth has no page with that address.")
    return topic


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
