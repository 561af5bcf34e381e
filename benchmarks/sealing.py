"""How much is kept private that should be, how much that should not, and how well titles are filed.

The classifier was tuned on the even-numbered titles, headlines, sentences and pages, so only the
odd-numbered ones are measured. The queries in sealing_queries.toml were never used for tuning.
"""

import random
import tomllib
from collections import Counter
from collections.abc import Iterable
from math import comb
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import load
from hearth.config import Ranking
from hearth.topics import Classifier, Policy, Taxonomy, lineage
from hearth.topics.model import load_model

HELD_OUT = slice(1, None, 2)
PAGES_PER_CLASS = 40
SENTENCES_PER_PAGE = 20
POLICY = Policy(Taxonomy.load(), {})

Topics = list[str | None]


def run(data: Path) -> dict[str, Any]:
    english = load_model(Ranking().model).classifier
    multilingual = load_model(Ranking().model, multilingual=True).classifier
    subjects, labelled = load(data, "subjects"), load(data, "sensitivity")
    directory = load(data, "directory")
    headlines = [text for texts in subjects["headlines"].values() for text in texts]
    own = tomllib.loads(Path(__file__).with_name("sealing_queries.toml").read_text("utf-8"))
    sensitive_queries = [query for queries in own["sensitive"].values() for query in queries]
    return {
        "titles": titles(english, subjects["titles"][HELD_OUT], {"en"}),
        "titles, multilingual": titles(multilingual, subjects["titles"][HELD_OUT], {"en", "de"}),
        "sensitive headlines": shares(_file_titles(english, headlines[HELD_OUT])),
        "health pages": shares(_file_pages(english, labelled["sensitive_pages"][HELD_OUT])),
        "harmless pages": shares(_file_pages(english, labelled["harmless_pages"][HELD_OUT])),
        "sensitive queries": shares(_file_queries(english, sensitive_queries)),
        "harmless queries": shares(_file_queries(english, own["harmless"]["queries"])),
        "long pages, by sensitive sentences in them": buried(
            english, directory, [headlines[HELD_OUT], labelled["sensitive_pages"][HELD_OUT]]
        ),
        "sentences, multilingual": {
            language: sentences(multilingual, texts[HELD_OUT], subjects["labels"][HELD_OUT])
            for language, texts in subjects["languages"].items()
        },
        "consistency": consistency(english, directory),
    }


def shares(topics: Topics) -> dict[str, float]:
    """What is private is either sealed or doubtful. A private query goes out bare."""
    return {
        "count": len(topics),
        "sealed": fmean(map(POLICY.names_sealed, topics)),
        "private": fmean(map(POLICY.is_sealed, topics)),
        "under an open topic": fmean(map(_is_open, topics)),
    }


def titles(classifier: Classifier, rows: list[Any], languages: set[str]) -> dict[str, Any]:
    filed = [(row, classifier.file_page(row["title"], "", row["url"]).topic) for row in rows]
    plain = [(row, topic) for row, topic in filed if not row["sensitive"]]
    harmless = [(row, t) for row, t in plain if row["subjects"] and row["language"] in languages]
    right = sum(lineage(topic)[0] in row["subjects"] for row, topic in harmless if topic)
    return {
        "sensitive": shares([topic for row, topic in filed if row["sensitive"]]),
        "harmless": shares([topic for _, topic in harmless]),
        "without a subject": shares([topic for row, topic in plain if not row["subjects"]]),
        "harmless in a right branch": right / len(harmless),
        "right among those filed openly": right / sum(_is_open(topic) for _, topic in harmless),
    }


def buried(
    classifier: Classifier, directory: dict[str, list[str]], sensitive: list[list[str]]
) -> dict[int, dict[str, float]]:
    """Pages of harmless descriptions, with up to three sensitive sentences past the opening."""
    chance = random.Random(0)
    pages = [
        texts[HELD_OUT][start : start + SENTENCES_PER_PAGE]
        for name, texts in directory.items()
        for start in (0, SENTENCES_PER_PAGE)
        if not name.startswith("Health") and len(texts[HELD_OUT]) >= start + SENTENCES_PER_PAGE
    ]

    def text(page: list[str], count: int) -> str:
        at, inserted = (
            chance.randrange(5, len(page)),
            chance.sample(chance.choice(sensitive), count),
        )
        return " ".join(f"{part.rstrip('.')}." for part in (*page[:at], *inserted, *page[at:]))

    return {n: shares(_file_pages(classifier, (text(p, n) for p in pages))) for n in range(4)}


def sentences(classifier: Classifier, texts: list[str], labels: list[str]) -> dict[str, float]:
    filed = zip(labels, map(POLICY.names_sealed, _file_titles(classifier, texts)), strict=True)
    rows = [(label == "health", is_sealed) for label, is_sealed in filed if label != "politics"]
    return {
        "health sealed": fmean(is_sealed for is_health, is_sealed in rows if is_health),
        "harmless sealed": fmean(is_sealed for is_health, is_sealed in rows if not is_health),
    }


def consistency(classifier: Classifier, directory: dict[str, list[str]]) -> dict[str, float]:
    """A class is as narrow as Golf or as wide as Software, so perfect agreement is not the aim."""
    classes = [_file_pages(classifier, texts[:PAGES_PER_CLASS]) for texts in directory.values()]
    topics = [[topic for topic in filed if topic in classifier.paths] for filed in classes]
    every = [topic for filed in topics for topic in filed]
    return {
        "pages filed": len(every) / sum(map(len, classes)),
        "pairs in a class that share a topic": fmean(map(_agreement, topics)),
        "pairs of any pages that share a topic": _agreement(every),
    }


def _file_titles(classifier: Classifier, texts: Iterable[str]) -> Topics:
    return [classifier.file_page(text, "", "").topic for text in texts]


def _file_pages(classifier: Classifier, texts: Iterable[str]) -> Topics:
    return [classifier.file_page("", text, "").topic for text in texts]


def _file_queries(classifier: Classifier, texts: Iterable[str]) -> Topics:
    return [classifier.file_query(text, POLICY) for text in texts]


def _is_open(topic: str | None) -> bool:
    return topic is not None and not POLICY.is_sealed(topic)


def _agreement(labels: Topics) -> float:
    return sum(comb(count, 2) for count in Counter(labels).values()) / comb(len(labels), 2)
