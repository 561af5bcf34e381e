"""The privacy trade: what hints buy at each threshold, and what an engine learns in a year.

Result lists and sense labels are from AMBIENT and SemEval-2013 task 11, and the year's web is the
Open Directory. Readers and engines are simulated. The gate's constants and the wording of the hints
were chosen with these lists in view, so the figures are not held out.
"""

import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from benchmarks import load, ndcg
from benchmarks.ranking.readers import given_history
from driving import visibility
from hearth.config import PROPOSED_THRESHOLD, Ranking
from hearth.engines import Result
from hearth.folders import Folders
from hearth.learning.intake import record
from hearth.learning.learner import Learner
from hearth.privacy.gate import Disclosure
from hearth.privacy.ledger import budget_of, open_gate
from hearth.profile import Profile
from hearth.ranking.ranker import Ranker
from hearth.ranking.result_encoder import ResultEncoder
from hearth.store import ledger
from hearth.store.corpus import Corpus
from hearth.text.terms import FUNCTION_WORDS, terms, words
from hearth.text.urls import page_key
from hearth.topics.model import ModelLoader, load_model

THRESHOLDS = (0, 0.05, 0.1, 0.3, 1)
SEARCHES_A_MONTH = 60
HINTED_RESULTS = 20
ENGINE = "simulated"


class Search(NamedTuple):
    query: str
    bare: list[Result]
    web: list[Result]  # all that the engine could return
    wanted: set[str]


def run(data: Path) -> dict[str, Any]:
    """Means over the readers per threshold, and the first reader's year month by month."""
    suite, directory = load(data, "relevance"), load(data, "directory")
    rows: dict[float, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    year = {}
    for persona in suite["personas"]:
        with _profile_of(suite, persona) as profile:
            for threshold, name, value in _trade(profile, suite, persona):
                rows[threshold][name].append(value)
            year = year or _year(profile, persona, directory)
    trade = [{"threshold": t} | {n: fmean(v) for n, v in row.items()} for t, row in rows.items()]
    return {"thresholds": trade, "year": year}


def _trade(profile: Profile, suite: Any, persona: Any) -> Iterator[tuple[float, str, float]]:
    """With the lists as they are, and with the reader's sense left out of the bare one."""
    ranker = Ranker(profile, ModelLoader(profile.config))
    for buried in (False, True):
        searches = [_search(suite, case, buried=buried) for case in persona["cases"]]
        random.Random(0).shuffle(searches)
        quality = [_quality_by_hint(ranker, profile, search) for search in searches]
        setting, score = ("buried", "in the top 10") if buried else ("as listed", "nDCG@10")
        for threshold in THRESHOLDS:
            _start_afresh(profile, threshold)
            hints = [_pass_gate(profile, search.query, search.bare).hint for search in searches]
            scores = [of(hint) for of, hint in zip(quality, hints, strict=True)]
            yield threshold, f"{setting}, {score}", fmean(map(bool, scores) if buried else scores)
            yield threshold, f"{setting}, hint rate", fmean(map(bool, hints))
            yield threshold, f"{setting}, risk", budget_of(profile, ENGINE).risk


def _search(suite: Any, case: Any, *, buried: bool) -> Search:
    listed = [Result(**result) for result in suite["results"][case["query"]]]
    wanted = {page_key(listed[rank].url) for rank in case["wanted"]}
    unread = (result for rank, result in enumerate(listed) if rank not in case["read"])
    web = list({page_key(result.url): result for result in unread}.values())
    bare = [result for result in web if not (buried and page_key(result.url) in wanted)]
    return Search(case["query"], bare[:50], web, wanted)


def _quality_by_hint(
    ranker: Ranker, profile: Profile, search: Search
) -> Callable[[str | None], float]:
    """The engine answers a hint with the results that share a term with it."""

    @cache
    def quality(hint: str | None) -> float:
        sought = set(terms(hint or ""))
        found = [r for r in search.web if sought.intersection(terms(f"{r.title} {r.content}"))]
        hinted = [result for result in found[:HINTED_RESULTS] if result not in search.bare]
        scoring = ranker.begin(search.query, visibility=visibility(profile))
        scoring.add(search.bare, _encoder())
        scoring.add(hinted, _encoder(), hinted=True)
        return ndcg([page_key(one.result.url) for one in scoring.finish()], search.wanted)

    return quality


def _year(profile: Profile, persona: Any, directory: Any) -> dict[str, list[dict[str, float]]]:
    web = [Result("", "", text) for texts in directory.values() for text in texts]
    corpus = Corpus(web)
    read = [page["text"] for page in persona["background"]]
    queries = _queries(read, [page.content for page in web])
    first_pages = ((query, corpus.search(query)[:10]) for query in queries)
    searches = [(query, results) for query, results in first_pages if results]
    return {
        "Hearth": list(_months(profile, searches, per_query=False)),
        "per-query bound": list(_months(profile, searches, per_query=True)),
    }


def _queries(read: list[str], unread: list[str]) -> Iterator[str]:
    """One or two words in a row, half the time from a page that was read."""
    chance = random.Random(0)
    for _ in range(12 * SEARCHES_A_MONTH):
        text = chance.choice(chance.choice([read, unread]))
        telling = [word for word in words(text) if word not in FUNCTION_WORDS]
        start = chance.randrange(max(1, len(telling)))
        yield " ".join(telling[start : start + chance.randint(1, 2)])


def _months(
    profile: Profile, searches: list[tuple[str, list[Result]]], *, per_query: bool
) -> Iterator[dict[str, float]]:
    """As published, each search has the whole threshold to itself, and sends its whole tree."""
    _start_afresh(profile, PROPOSED_THRESHOLD)
    interests = budget_of(profile, ENGINE).interests.keys()
    named: set[str] = set()
    for month, numbers in enumerate(np.array_split(range(len(searches)), 12), start=1):
        hinted = 0
        for number in numbers:
            told = _pass_gate(profile, *searches[number], whole_profile=per_query)
            if told.topic:
                hinted += 1
                named.update([told.topic], told.profile)
                if per_query:
                    ledger.reset(profile.db, ENGINE)
        known = len(named & interests) / len(interests)
        rate = hinted / len(numbers)
        yield {"month": month, "hint rate": rate, "topics": len(named), "interests named": known}


def _pass_gate(
    profile: Profile, query: str, bare: list[Result], *, whole_profile: bool = False
) -> Disclosure:
    gate = open_gate(
        profile,
        model := load_model(Ranking().model),
        ENGINE,
        query,
        model.topic_of_query(query, profile.policy()),
    )
    return gate.decide(bare, _encoder().encode(bare), whole_profile=whole_profile)


def _start_afresh(profile: Profile, threshold: float) -> None:
    ledger.reset(profile.db, ENGINE)
    profile.config.update({"privacy.threshold": threshold})


@contextmanager
def _profile_of(suite: Any, persona: Any) -> Iterator[Profile]:
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Profile.open(Folders.under(Path(home)), "benchmark")) as profile,
    ):
        record(profile, given_history(suite, persona))
        Learner(
            profile, ModelLoader(profile.config), Ranker(profile, ModelLoader(profile.config))
        ).drain()
        yield profile


@cache
def _encoder() -> ResultEncoder:
    return ResultEncoder(load_model(Ranking().model))
