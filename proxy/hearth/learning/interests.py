"""The topic profile as its owner sees and corrects it."""

import time
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from itertools import pairwise

import msgspec

from hearth.errors import HearthError
from hearth.profile import Profile
from hearth.ranking.worth import faded
from hearth.store import filings, interests, pages
from hearth.store.pages import Page
from hearth.text.urls import stored_address
from hearth.topics import Policy, lineage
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


class Overview(msgspec.Struct):
    tree: Interest
    unfiled: int


class Shown(msgspec.Struct):
    url: str
    site: str
    title: str
    topic: str | None
    sealed: bool
    last_at: datetime


def overview(profile: Profile, *, with_sealed: bool) -> Overview:
    """Without `with_sealed`, the answer is the same as if there were no sealed pages."""
    now, policy = time.time(), profile.policy()
    weights: dict[str | None, list[float]] = defaultdict(list)
    for topic, worth, last_at in interests.worths(profile.db):
        weights[topic].append(faded(worth, max(0.0, now - last_at)))
    filed = {
        topic: own
        for topic, own in weights.items()
        if topic is not None and (with_sealed or not policy.is_sealed(topic))
    }
    return Overview(_rolled_up(filed, policy, with_sealed), unfiled=len(weights[None]))


def topics_under(profile: Profile, branch: str, *, exact: bool, with_sealed: bool) -> list[str]:
    """The topics with pages in a branch, or with `exact` that very one."""
    filed, policy = profile.pages_by_topic(), profile.policy()
    return [
        topic
        for topic in filed
        if (topic == branch if exact else branch in (ROOT, *lineage(topic)))
        and (with_sealed or not policy.is_sealed(topic))
    ]


def pages_at(profile: Profile, topics: Collection[str | None], part: slice) -> list[Shown]:
    """A part of these topics' pages, newest first. None stands for the unfiled."""
    ids = interests.newest(profile.db, topics, part.stop - part.start, part.start)
    return shown(profile, pages.by_id(profile.db, ids))


def shown(profile: Profile, found: list[Page]) -> list[Shown]:
    is_sealed = profile.policy().is_sealed
    return [
        Shown(p.url, p.site, p.title, p.topic, is_sealed(p.topic), moment(p.last_at)) for p in found
    ]


def move_page(profile: Profile, url: str, topic: str) -> str:
    """Returns the topic's path. The page stays there however often it is read again."""
    topic = profile.require_topic(topic)
    if not (address := stored_address(url)):
        raise HearthError("Give the page's whole address, from http:// or https:// on.")
    if not filings.move(profile.db, address.key, topic):
        raise HearthError("Hearth has no page with that address.")
    return topic


def _rolled_up(filed: dict[str, list[float]], policy: Policy, with_sealed: bool) -> Interest:
    nodes = {ROOT: Interest(ROOT, sealed=False, muted=False)}
    for topic, own in filed.items():
        # A topic that was opened inside a sealed branch hangs from the nearest one that shows.
        steps = [ROOT, *(s for s in lineage(topic) if with_sealed or not policy.is_sealed(s))]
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
