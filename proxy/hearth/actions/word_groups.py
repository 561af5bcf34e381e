"""The clusters of the user interest hierarchy, as far as they may be shown."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from hearth.actions.interests import FiledPage, shown
from hearth.errors import HearthError
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.ranker import Ranker
from hearth.store import pages
from hearth.topics import DOUBTFUL, Policy
from hearth.uih.hierarchy import Cluster

_WORDS_SHOWN = 16


class WordGroup(msgspec.Struct):
    id: str  # stable while the words stay the same
    words: list[str]
    pages: int
    topic: str | None  # where its pages are mostly filed
    sealed: bool
    children: list["WordGroup"]


def visible_clusters(ranker: Ranker, visibility: Visibility) -> list[Cluster]:
    """A doubtful page is only left out of its group, since most such pages are harmless."""
    return showable(ranker.clusters(without=visibility.hidden_among([DOUBTFUL])), visibility)


def showable(clusters: Sequence[Cluster], visibility: Visibility) -> list[Cluster]:
    """Drop each cluster that has a hidden page. Its children without one take its place."""
    kept = []
    for cluster in clusters:
        children = showable(cluster.children, visibility)
        if any(map(visibility.hides_topic, set(cluster.topics))):
            kept += children
        else:
            kept.append(msgspec.structs.replace(cluster, children=children))
    return sorted(kept, key=lambda cluster: -len(cluster.page_ids))


def word_groups(clusters: Sequence[Cluster], policy: Policy) -> list[WordGroup]:
    return [
        WordGroup(
            id=_id_of(cluster),
            words=cluster.words[:_WORDS_SHOWN],
            pages=len(cluster.page_ids),
            topic=_main_topic(cluster),
            sealed=any(map(policy.names_sealed, set(cluster.topics))),
            children=word_groups(list(_narrower(cluster)), policy),
        )
        for cluster in clusters
        if cluster.page_ids
    ]


def pages_of_group(
    profile: Profile, clusters: Sequence[Cluster], group_id: str, part: slice
) -> list[FiledPage]:
    """A part of a group's pages, those with most of its words first."""
    for cluster in _every(clusters):
        if _id_of(cluster) == group_id:
            return shown(profile, pages.by_id(profile.db, cluster.page_ids[part]))
    raise HearthError("That group of words has changed with your history; reload the page.")


def _narrower(cluster: Cluster) -> Iterator[Cluster]:
    """Its children, passing over one that would read the same as it does."""
    for child in cluster.children:
        yield from _narrower(child) if child.words == cluster.words else [child]


def _every(clusters: Sequence[Cluster]) -> Iterator[Cluster]:
    for cluster in clusters:
        yield cluster
        yield from _every(cluster.children)


def _main_topic(cluster: Cluster) -> str | None:
    topic = Counter(cluster.topics).most_common(1)[0][0]
    return None if topic == DOUBTFUL else topic


def _id_of(cluster: Cluster) -> str:
    return hashlib.sha256("\n".join(cluster.words).encode()).hexdigest()[:12]
