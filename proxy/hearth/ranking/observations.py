"""All that the model is told about one search, as numbers. docs/ranking.md explains each."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hearth.ranking import model
from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Comparison, lower_quartile
from hearth.ranking.meaning import common_ground, cosines_apart_from
from hearth.ranking.model import Observations
from hearth.ranking.site_heat import heat_at, section_of
from hearth.ranking.term_space import Matrix
from hearth.text.terms import terms, words
from hearth.text.vectors import Vectors

FIRST_PAGE = 10
_COSINE_SCALE = 10  # brings differences of cosines to about the size of the other features
_CHANCE_COSINE = 0.05
_SHARE_SCALE = 150  # a site with this fraction of the heat has odds twice as good
_WORTH_RANGE = 0.25, 8
# A site's name or a gloss follows, as in "git-rebase(1)" or "abc — Abstract Base Classes".
_TITLE_BREAK = re.compile(r"\s[-–—|:·»]+\s|:\s|\(")

Columns = Mapping[str, ArrayLike]


def observe(
    context: Context,
    entries: Sequence[Entry],
    vectors: Vectors | None,
    familiarity: Vectors,
    comparison: Comparison,
    diffusion: Matrix,
) -> Observations:
    count, picked = len(entries), comparison.pages
    is_left = np.array([entry.is_just_left for entry in entries])
    # A page that is asked for by name is wanted, however lately it was open.
    is_left[0] &= title_match(context.query.text, entries[0].result.title) < 1
    personal = {
        "familiar": _COSINE_SCALE * np.maximum(familiarity - np.median(familiarity), 0),
        "query's cluster": _COSINE_SCALE * diffusion @ _in_querys_cluster(context, entries),
        "earlier queries": _like_earlier_queries(context, entries, vectors, diffusion),
        **_site_features(context, entries),
    }
    results = {
        "rank": -np.log(_ranks(entries)),
        "first": np.arange(count) == 0,
        "just left": -1.0 * is_left,
        **{name: values * ~is_left for name, values in personal.items()},
    }
    search = _search_facts(context, entries, vectors) | {
        "familiar list": lower_quartile(familiarity[:FIRST_PAGE])
    }
    likeness = _stacked(comparison.likeness, model.LIKENESSES, (count, len(picked)))
    is_of_sitting = np.array([one.newness > 0 for one in picked], np.float64)
    return Observations(
        search=_stacked(search, model.SEARCH_FACTS, ()),
        results=_stacked(results, model.RESULT_FEATURES, (count,)),
        unfitted=_stacked(_own_verdicts(context, entries), model.UNFITTED_FEATURES, (count,)),
        pages=_stacked(comparison.facts, model.PAGE_FACTS, (len(picked),)),
        page_priors=np.log(np.clip([one.worth for one in picked], *_WORTH_RANGE)) / 4,
        origins=np.column_stack([1 - is_of_sitting, is_of_sitting]),
        likeness=diffusion @ np.moveaxis(likeness, -1, 0) * ~is_left[:, None],
    )


def title_match(query: str, title: str) -> float:
    """From 0 to 1: how nearly the title, or a part of it, is the query and nothing else."""
    asked = set(terms(query) or words(query))
    matches = []
    for part in [title, *_TITLE_BREAK.split(title)[:2]]:
        said = terms(part) or words(part)
        named = {term for term in said if term in asked or not (term.isdigit() or len(term) == 1)}
        matches.append(len(asked & named) / (len(asked | named) or 1))
    return max(matches)


def _search_facts(
    context: Context, entries: Sequence[Entry], vectors: Vectors | None
) -> dict[str, ArrayLike]:
    text, asked = context.query.text, set(terms(context.query.text))
    first, *others = [title_match(text, entry.result.title) for entry in entries[:FIRST_PAGE]]
    facts: dict[str, ArrayLike] = {
        "first title is the query": first,
        "other titles are not": first - sum(sorted(others)[-2:]) / 2,
        "titles with the query": np.mean(
            [asked <= e.title_terms for e in entries[: 2 * FIRST_PAGE]]
        ),
        "query length": math.log(min(max(len(asked), 1), 5)),
        "history size": context.candidates.log_size,
        "pages with the query": context.candidates.log_mentions,
    }
    if vectors is not None and context.query_vector is not None and len(entries) > 1:
        mutual = cosines_apart_from(context.query_vector[:, None], vectors, vectors)
        facts["one subject"] = min(mutual[np.triu_indices(len(entries), 1)].mean(), 0.5)
    return facts


def _ranks(entries: Sequence[Entry]) -> Matrix:
    """A hint's results led a list of their own, so they count as a second page of the bare one."""
    bare = sum(not entry.hinted for entry in entries)
    hinted = min(bare, FIRST_PAGE) + np.arange(len(entries) - bare)
    return 1.0 + np.concatenate([np.arange(bare), hinted])


def _site_features(context: Context, entries: Sequence[Entry]) -> dict[str, Matrix]:
    """A site that has many of the results is popular with everyone, so it says less of the user."""
    usual = context.usual_sites
    sections = [section_of(entry.key) for entry in entries]
    domains, listed = Counter(entry.domain for entry in entries), Counter(sections)
    by_site = [usual.heat(entry.site, entry.domain) / domains[entry.domain] for entry in entries]
    by_section = [usual.section_share(section) / listed[section] for section in sections]
    return {
        "site": np.log1p(_SHARE_SCALE * np.array(by_site)),
        "section": np.log1p(_SHARE_SCALE * np.array(by_section)),
    }


def _in_querys_cluster(context: Context, entries: Sequence[Entry]) -> Matrix:
    return np.array([context.term_space.in_querys_cluster(entry.bag) for entry in entries])


def _like_earlier_queries(
    context: Context, entries: Sequence[Entry], vectors: Vectors | None, diffusion: Matrix
) -> Matrix:
    earlier, query = context.earlier_query_vectors, context.query_vector
    if not context.sitting.queries:
        return np.zeros(len(entries))
    if vectors is None or earlier is None or query is None:
        bags = [context.term_space.bag(past.text, "", "") for past in context.sitting.queries]
        likeness = context.term_space.likeness([entry.bag for entry in entries], bags)
    else:
        likeness = cosines_apart_from(common_ground(query, vectors), vectors, earlier)
    faded = diffusion @ likeness / np.arange(1, likeness.shape[1] + 1)
    above_chance: Matrix = np.maximum(faded.max(axis=1) - _CHANCE_COSINE, 0)
    return _COSINE_SCALE * above_chance


def _own_verdicts(context: Context, entries: Sequence[Entry]) -> Columns:
    """What the user and their circles have said of these very pages and sites."""
    is_still_wanted = np.array([not entry.is_just_left for entry in entries])
    circles = context.circle_ratings
    return {
        "chosen": is_still_wanted * [context.choices.share(entry.key) for entry in entries],
        "returned to": np.log(np.clip([entry.days_read for entry in entries], 1, 10)),
        "rating": [heat_at(entry.site, context.rating_heat) for entry in entries],
        "circles": circles([entry.result for entry in entries]) if circles else 0,
    }


def _stacked(columns: Columns, names: Iterable[str], shape: tuple[int, ...]) -> Matrix:
    """The named columns along a last axis. One that could not be observed is zero."""
    ordered = [np.broadcast_to(columns.get(name, 0), shape) for name in names]
    return np.stack(ordered, axis=-1, dtype=np.float64)
