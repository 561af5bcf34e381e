"""Related searches, by diffusion on the click graph of queries and pages (Ma, King and Lyu, 2012).

Only the part of the graph around the query is read, so the cost does not grow with the history.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from hearth.heat.kernel import diffuse_bipartite
from hearth.privacy.visibility import Visibility
from hearth.store import Database, visits
from hearth.store.queries import key_of
from hearth.store.visits import ClickEdge
from hearth.text.languages import noise_margin
from hearth.text.terms import terms
from hearth.text.vectors import Vectors
from hearth.topics.model import ModelLoader

SUGGESTIONS = 6
REMEMBERED = 1000  # past queries that can be found by meaning; older ones are found by their words
LEAST_LIKENESS = 0.4
FEWEST_LETTERS = 4  # shorter text means nothing to the encoder
SEEDS = 4
SIMILAR_SHARE = 0.25  # the most heat that a similar query starts with; the query itself has 1
CLICKS_PER_HOP = 150
LEAST_HEAT = 0.002  # as a share of the hottest query's heat


class Related(NamedTuple):
    query: str
    why: str


class QueryMeanings:
    """The sentence vectors of the newest past queries."""

    def __init__(self, db: Database, models: ModelLoader) -> None:
        self._db, self._models = db, models
        self._revision = -1
        self._held: tuple[list[int], Vectors] | None = None

    def catch_up(self) -> None:
        if (revision := self._db.version().revision) == self._revision:
            return
        newest = visits.newest_queries(self._db, REMEMBERED)
        if newest and (model := self._models.current()):
            known = dict(zip(*self._held, strict=True)) if self._held else {}
            rows = [
                known[query.id] if query.id in known else model.encoder.encode_one(query.text)
                for query in newest
            ]
            self._held = [query.id for query in newest], np.array(rows)
        self._revision = revision

    def likeness(self, text: str) -> dict[int, float]:
        """The cosine of each past query that is close to the text, by id."""
        model = self._models.current()
        if self._held is None or model is None or len(text) < FEWEST_LETTERS:
            return {}
        ids, vectors = self._held
        cosines = np.vecdot(vectors, model.encoder.encode_one(text))
        least = LEAST_LIKENESS + noise_margin(model.encoder.language_of(text))
        return {ids[row]: float(cosines[row]) for row in np.flatnonzero(cosines >= least)}


def related_queries(
    db: Database, meanings: QueryMeanings, text: str, visibility: Visibility
) -> list[Related]:
    def admits(click: ClickEdge) -> bool:
        return not any(
            visibility.policy.is_muted(topic) or visibility.hides_topic(topic)
            for topic in (click.topic, click.query_topic)
        )

    itself, seeds = _seeds(db, meanings, text)
    edges = _surroundings(db, seeds, admits)
    heat = _diffuse(edges, seeds)
    best_clicks = {click.query_id: click for click in sorted(edges, key=lambda c: c.times)}
    own_pages = {click.page_id for click in edges if click.query_id == itself}
    shared = {click.query_id: click for click in edges if click.page_id in own_pages}
    found = []
    for query_id, amount in heat.items():
        click = shared.get(query_id, best_clicks[query_id])
        if query_id == itself or click.is_dismissed or amount < LEAST_HEAT:
            continue
        if not visibility.may_suggest(click.query_topic, click.query, text):
            continue
        if not _may_name_site(db, click, visibility):
            why = "A search of yours that is close to this one"
        elif query_id in shared:
            why = f"Led you to the same page on {click.site}"
        elif query_id in seeds:
            why = f"A similar search of yours, which led to {click.site}"
        else:
            why = f"Led you to {click.site}, like searches close to this one"
        found.append(Related(click.query, why))
    return found[:SUGGESTIONS]


def _may_name_site(db: Database, click: ClickEdge, visibility: Visibility) -> bool:
    return visibility.may_suggest(click.topic) or visibility.may_suggest_site(
        click.site, visits.topics_of_site(db, click.site)
    )


def _seeds(db: Database, meanings: QueryMeanings, text: str) -> tuple[int | None, dict[int, float]]:
    """The query's own id, if it was asked before, and the heat that queries start with."""
    itself, wanted, likeness = None, set(terms(text)), meanings.likeness(text)
    for past in visits.queries_sharing(db, text, sorted(wanted), limit=50):
        if key_of(past.text) == key_of(text):
            itself = past.id
        elif (overlap := _overlap(wanted, set(terms(past.text)))) >= LEAST_LIKENESS:
            likeness[past.id] = max(likeness.get(past.id, 0), overlap)
    nearest = sorted(likeness.keys() - {itself}, key=lambda past: -likeness[past])[:SEEDS]
    seeds = {past: SIMILAR_SHARE * likeness[past] ** 2 for past in nearest}
    return itself, seeds | ({itself: 1.0} if itself else {})


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / math.sqrt(len(one) * len(other) or 1)


def _surroundings(
    db: Database, seeds: Mapping[int, float], admits: Callable[[ClickEdge], bool]
) -> list[ClickEdge]:
    """The clicks within two steps of the seeds. A step goes to a page and on to its queries."""
    edges: dict[tuple[int, int], ClickEdge] = {}
    asked = sorted(seeds, key=lambda query_id: -seeds[query_id])
    met = set(asked)
    for _ in range(2):
        outward = list(filter(admits, visits.edges_from_queries(db, asked, CLICKS_PER_HOP)))
        pages = dict.fromkeys(click.page_id for click in outward)
        back = list(filter(admits, visits.edges_to_pages(db, pages, CLICKS_PER_HOP)))
        edges |= {(click.query_id, click.page_id): click for click in back + outward}
        asked = sorted({click.query_id for click in back} - met)
        met.update(asked)
    return list(edges.values())


def _diffuse(edges: list[ClickEdge], seeds: Mapping[int, float]) -> dict[int, float]:
    """Each query's heat as a share of the hottest's, hottest first."""
    heat = diffuse_bipartite(((edge.query_id, edge.page_id, edge.times) for edge in edges), seeds)
    hottest = max(heat.values(), default=1)
    return {query_id: amount / hottest for query_id, amount in heat.items()}
