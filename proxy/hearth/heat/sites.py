"""The user's graph of sites, joined by searches, sittings, referrers and links."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import msgspec
import numpy as np
from scipy import sparse

from hearth.heat.kernel import HeatGraph
from hearth.store import Database, visits
from hearth.store.history import UNDATED
from hearth.store.visits import SiteVisit

MAX_EDGES = 100_000  # of each kind
LINK_WEIGHT = 0.25  # a link that was only seen, relative to one that was followed
SITTING_WEIGHT = 0.25  # likewise, for two sites that were read one after the other
SITTING_SECONDS = 30 * 60  # a longer pause ends a sitting
SITTING_VISITS = 20_000  # the newest
HOTTEST = 500


class Edges(msgspec.Struct, frozen=True):
    """The graph in its stored form. A node is a site, or the id of a query."""

    nodes: list[str | int] = []
    senders: list[int] = []
    receivers: list[int] = []
    weights: list[float] = []


def read_edges(db: Database) -> Edges:
    numbers: dict[str | int, int] = {}
    senders, receivers, weights = [], [], []
    for one, other, weight in _connections(db):
        senders.append(numbers.setdefault(one, len(numbers)))
        receivers.append(numbers.setdefault(other, len(numbers)))
        weights.append(weight)
    return Edges(list(numbers), senders, receivers, weights)


def _connections(db: Database) -> Iterator[tuple[str | int, str, float]]:
    """Counts are damped, so that a daily habit does not drown every other edge."""
    for query, site, times in visits.clicks(db, MAX_EDGES):
        yield query, site, math.log1p(times)
    for one, other, times in visits.referrals(db, MAX_EDGES):
        yield one, other, math.log1p(times)
    for one, other, times in visits.site_links(db, MAX_EDGES):
        yield one, other, LINK_WEIGHT * math.log1p(times)
    for (one, other), times in _read_in_turn(db).items():
        yield one, other, SITTING_WEIGHT * math.log1p(times)


def _read_in_turn(db: Database) -> Counter[tuple[str, str]]:
    """How often one site followed another within a sitting. This needs no referrers."""
    newest = in_sittings(visits.newest(db, SITTING_VISITS))
    return Counter(
        (earlier.site, later.site)
        for (sitting, later), (other, earlier) in pairwise(newest)
        if sitting == other and earlier.site != later.site
    )


def in_sittings(visited: Sequence[SiteVisit]) -> Iterator[tuple[int, SiteVisit]]:
    """Each visit with the number of its sitting. An undated visit is a sitting of its own."""
    sitting, previous = 0, math.inf
    for visit in visited:
        sitting += visit.at == UNDATED or abs(previous - visit.at) > SITTING_SECONDS
        previous = visit.at
        yield sitting, visit


class SiteGraph:
    def __init__(self, edges: Edges) -> None:
        self._nodes = edges.nodes
        self._numbers = {node: number for number, node in enumerate(edges.nodes)}
        size = len(edges.nodes)
        one_way = sparse.csr_array(
            (np.array(edges.weights), (edges.senders, edges.receivers)), shape=(size, size)
        )
        both_ways = sparse.csr_array(one_way + one_way.T)
        self._kernel = HeatGraph(both_ways)
        self._damping = np.maximum(np.diff(both_ways.indptr), 1) ** -0.25

    def diffuse(self, sources: Mapping[str, float]) -> dict[str, float]:
        """The sites that the most heat or cold reaches, hottest first."""
        # A site that is not in the graph yet loses as much as one that is.
        heat = {s: amount / math.e for s, amount in sources.items() if s not in self._numbers}
        known = {self._numbers[s]: amount for s, amount in sources.items() if s in self._numbers}
        if known:
            # Otherwise hubs would be hot for any query.
            spread = self._kernel.diffuse(known) * self._damping
            reached = np.flatnonzero(spread)
            for number in reached[np.argsort(-np.abs(spread[reached]), kind="stable")[:HOTTEST]]:
                if isinstance(site := self._nodes[number], str):
                    heat[site] = float(spread[number])
        return dict(sorted(heat.items(), key=lambda item: (-item[1], item[0])))
