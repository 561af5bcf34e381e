"""Ranking quality on ambiguous queries: Hearth, its parts, and simpler methods.

The result lists and their sense labels are from AMBIENT and SemEval-2013 task 11; the readers are
simulated. Hearth's constants were fitted with these queries in view, so none is held out.
"""

import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from benchmarks import load, ndcg
from driving import visibility
from hearth.config import Ranking
from hearth.engines import Result
from hearth.folders import Folders
from hearth.learning.intake import record
from hearth.learning.learner import Learner
from hearth.profile import LanguageModel, Profile, load_model
from hearth.ranking.meaning import encode_results
from hearth.ranking.ranker import Ranker
from hearth.ranking.weights import Weights
from hearth.text.terms import terms
from hearth.text.urls import page_key
from hearth.text.vectors import Vectors
from hearth.topics.model import ModelLoader
from hearth.visit import Visit

PLANTED = 6
NEAREST_PAGES = 3
VARIANTS = {
    "Hearth": Weights(),
    "no UIH terms": Weights(terms=0),
    "no UIH clusters": Weights(clusters=0),
    "no heat": Weights(site_heat=0, diffusion=0),
    "no site heat": Weights(site_heat=0),
    "no diffusion among results": Weights(diffusion=0),
    "no engine order": Weights(engine=0),
    "no encoder": Weights(meaning=0),
}


class Case(NamedTuple):
    query: str
    results: list[Result]
    vectors: Vectors
    wanted: set[str]  # page keys; none where the reader has no interest


Method = Callable[[Case], list[int]]  # positions in the results, best first


def run(data: Path) -> dict[str, Any]:
    """Per method and measure: the mean and its 95% interval."""
    suite, directory = load(data, "relevance"), load(data, "directory")
    reader = load_model(Ranking().model)
    rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for persona in suite["personas"]:
        cases = list(cases_of(suite, persona, reader))
        broad = list(broad_cases(cases, persona, directory, reader))
        settings = {
            False: {"familiar": cases, "broad interest": broad},
            True: {"never read": [case for case in cases if case.wanted]},
        }
        for hide_query, asked in settings.items():
            for name, method in _methods(history_of(suite, persona, hide_query=hide_query), reader):
                for measure, value in _measure_all(method, asked):
                    rows[name][measure].append(value)
    return {name: {m: _summary(values) for m, values in row.items()} for name, row in rows.items()}


def _measure_all(method: Method, asked: dict[str, list[Case]]) -> Iterator[tuple[str, float]]:
    for setting, cases in asked.items():
        for case in cases:
            yield from measures(case, method(case), setting).items()


def measures(case: Case, order: list[int], setting: str) -> dict[str, float]:
    if not case.wanted:
        kept = sum(position < 10 for position in order[:10]) / 10
        return {"no interest, first in top 3": 0 in order[:3], "no interest, top 10 kept": kept}
    keys = [page_key(case.results[position].url) for position in order]
    ranks = [rank for rank, key in enumerate(keys, 1) if key in case.wanted]
    found = {f"{setting}, mean rank": float(np.mean(ranks))} if ranks else {}
    return {f"{setting}, nDCG@10": ndcg(keys, case.wanted)} | found


def cases_of(suite: Any, persona: Any, reader: LanguageModel) -> Iterator[Case]:
    """The top 50 for each query, less the pages that the reader has read."""
    strangers = [{"query": query, "read": [], "wanted": []} for query in persona["strangers"]]
    for case in persona["cases"] + strangers:
        listed = [Result(**result) for result in suite["results"][case["query"]]]
        distinct: dict[str, Result] = {}
        for result in [r for rank, r in enumerate(listed) if rank not in case["read"]][:50]:
            distinct.setdefault(page_key(result.url), result)
        results = list(distinct.values())
        wanted = {page_key(listed[rank].url) for rank in case["wanted"]}
        yield Case(case["query"], results, encode_results(reader.encoder, results), wanted)


def broad_cases(
    cases: list[Case], persona: Any, directory: Any, reader: LanguageModel
) -> Iterator[Case]:
    """Lists of no interest, with a few unread pages planted from a subject much read about."""
    read, chance = {page["text"] for page in persona["background"]}, random.Random(0)
    subjects = [texts for texts in directory.values() if len(read.intersection(texts)) > PLANTED]
    for case in (case for case in cases if not case.wanted):
        unread = [text for text in chance.choice(subjects) if text not in read]
        results, places = list(case.results), chance.sample(range(3, len(case.results)), PLANTED)
        for place, text in zip(places, chance.sample(unread, PLANTED), strict=True):
            results[place] = Result(f"https://planted{place}.example/", case.query, text)
        wanted = {page_key(results[place].url) for place in places}
        yield Case(case.query, results, encode_results(reader.encoder, results), wanted)


def history_of(suite: Any, persona: Any, *, hide_query: bool) -> list[Visit]:
    """Unrelated pages and a few per interest, from which `hide_query` strikes the query's words."""
    read = [(page["url"], page["title"], page["text"]) for page in persona["background"]]
    for case in persona["cases"]:
        words = [word for word in re.findall(r"\w{3,}", case["query"]) if word != "the"]
        hidden = "|".join(map(re.escape, words or [case["query"]])) if hide_query else "(?!)"
        struck = re.compile(hidden, re.IGNORECASE)
        for page in (suite["results"][case["query"]][rank] for rank in case["read"]):
            url = f"https://site{len(read)}.example/" if struck.search(page["url"]) else page["url"]
            read.append((url, struck.sub("", page["title"]), struck.sub("", page["content"])))
    ages, now = np.random.default_rng(0).uniform(1, 60, len(read)), datetime.now(UTC)
    return [Visit(*page, now - timedelta(days=age)) for page, age in zip(read, ages, strict=True)]


def through(ranker: Ranker, profile: Profile) -> Method:
    def method(case: Case) -> list[int]:
        scoring = ranker.begin(case.query, visibility=visibility(profile))
        scoring.add(case.results, case.vectors)
        return [ranked.engine_rank - 1 for ranked in scoring.finish()]

    return method


def _methods(visits: list[Visit], reader: LanguageModel) -> Iterator[tuple[str, Method]]:
    yield "the engine's order", lambda case: list(range(len(case.results)))
    yield "nearest pages by TF-IDF", _by_tf_idf([f"{v.title} {v.text}" for v in visits])
    filed = [reader.classifier.file_page(v.title or "", v.text or "", v.url)[:2] for v in visits]
    vectors = np.array([vector for _, vector in filed])
    yield "nearest pages by MiniLM", lambda case: _by_nearest(case.vectors @ vectors.T)
    yield "taxonomy topic alone", _by_topic(reader, Counter(topic for topic, _ in filed if topic))
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Profile.open(Folders.under(Path(home)), "benchmark")) as profile,
    ):
        record(profile, visits)
        Learner(
            profile, ModelLoader(profile.config), Ranker(profile, ModelLoader(profile.config))
        ).drain()
        for name, weights in VARIANTS.items():
            yield name, through(Ranker(profile, ModelLoader(profile.config), weights), profile)
        profile.config.update({"ranking.method": "classic"})
        yield "classic", through(Ranker(profile, ModelLoader(profile.config)), profile)


def _by_tf_idf(texts: list[str]) -> Method:
    frequency = Counter(term for text in texts for term in set(terms(text)))
    column = {term: number for number, term in enumerate(frequency)}

    def weighted(documents: list[str]) -> Any:
        matrix = sparse.lil_array((len(documents), len(column)))
        for row, counts in enumerate(Counter(terms(document)) for document in documents):
            weights = {t: n * np.log(len(texts) / frequency.get(t, 1)) for t, n in counts.items()}
            length = np.linalg.norm(list(weights.values()))
            for term in weights.keys() & column.keys():
                matrix[row, column[term]] = weights[term] / length
        return matrix.tocsr()

    read = weighted(texts).T
    return lambda case: _by_nearest(
        (weighted([f"{r.title} {r.content}" for r in case.results]) @ read).toarray()
    )


def _by_topic(reader: LanguageModel, pages_by_topic: Counter[str]) -> Method:
    """Results filed where the reader has pages come first."""

    def method(case: Case) -> list[int]:
        nearest = reader.classifier.scores(case.vectors).argmax(axis=1)
        is_read = [reader.classifier.paths[topic] in pages_by_topic for topic in nearest]
        return sorted(range(len(is_read)), key=lambda position: not is_read[position])

    return method


def _by_nearest(cosines: Vectors) -> list[int]:
    scores = np.sort(cosines, axis=1)[:, -NEAREST_PAGES:].mean(axis=1)
    return list(np.argsort(-scores, kind="stable"))


def _summary(values: list[float]) -> dict[str, float]:
    means = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return {"mean": float(np.mean(values)), "low": low, "high": high}
