"""How much is sealed that should be, how much that should not, and how steadily pages are filed.

The pages are Open Directory descriptions and the queries are from KDD Cup 2005. The classifier's
constants were tuned on the even-numbered pages and on all the queries.
"""

from collections import Counter
from math import comb
from pathlib import Path
from statistics import fmean

from benchmarks import load
from hearth.config import Ranking
from hearth.topics import Policy, Taxonomy, lineage
from hearth.topics.model import LanguageModel, load_model

PAGES_PER_CLASS = 40


def run(data: Path) -> dict[str, float]:
    model = load_model(Ranking().model)
    labelled = load(data, "sensitivity")
    return sealing(model, labelled) | consistency(model, load(data, "directory"))


def sealing(model: LanguageModel, labelled: dict[str, list[str]]) -> dict[str, float]:
    is_sealed = Policy(Taxonomy.load(), {}).is_sealed
    figures = {}
    for kind in ("sensitive", "harmless"):
        pages = [is_sealed(topic) for topic in _file_pages(model, labelled[f"{kind}_pages"])]
        queries = labelled[f"{kind}_queries"]
        topics = map(model.classifier.file_query, queries, model.encoder.encode(queries))
        figures[f"{kind} pages sealed"] = fmean(pages)
        figures[f"{kind} pages sealed, held-out half"] = fmean(pages[1::2])
        figures[f"{kind} queries sealed"] = fmean(map(is_sealed, topics))
    return figures


def consistency(model: LanguageModel, directory: dict[str, list[str]]) -> dict[str, float]:
    """A class is as narrow as Golf or as wide as Software, so perfect agreement is not the aim."""
    classes = [_file_pages(model, texts[:PAGES_PER_CLASS]) for texts in directory.values()]
    topics = [[topic for topic in filed if topic] for filed in classes]
    branches = [[lineage(topic)[0] for topic in filed] for filed in topics]
    every = [topic for filed in topics for topic in filed]
    return {
        "pages filed": len(every) / sum(map(len, classes)),
        "pairs in a class that share a topic": fmean(map(_agreement, topics)),
        "pairs in a class that share a top branch": fmean(map(_agreement, branches)),
        "pairs of any pages that share a topic": _agreement(every),
    }


def _file_pages(model: LanguageModel, descriptions: list[str]) -> list[str | None]:
    texts = [model.classifier.page_text("", description, "") for description in descriptions]
    return list(map(model.classifier.file_page, texts, model.encoder.encode(texts)))


def _agreement(labels: list[str]) -> float:
    return sum(comb(count, 2) for count in Counter(labels).values()) / comb(len(labels), 2)
