"""Finding a page again, beside FTS5's BM25 and a browser's substring match.

The history is the manuals in Debian's postgresql-doc-15, python3.11-doc and git-doc, once with
their text and once by title alone. Set MANUALS to a folder that stands for /usr/share/doc if the
packages are unpacked elsewhere.
"""

import os
import random
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import fmean

import lxml.html

from hearth.app import Hearth
from hearth.folders import Folders
from hearth.history.finder import HistoryWeights, Match
from hearth.learning.intake import record
from hearth.profile import Profile
from hearth.store import page_search, pages
from hearth.store.fulltext import matching
from hearth.store.page_search import PageFilter
from hearth.text.terms import FUNCTION_WORDS, terms, words
from hearth.text.urls import page_key
from hearth.visit import Visit, moment

FOLDERS = {
    "postgresql": "postgresql-doc-15/html",
    "python": "python3.11/html/library",
    "git": "git-doc",
}
EXACT_QUERIES = 300
GRID = [
    HistoryWeights(words=w, all_words=a, in_order=o)
    for w, a, o in product((0.1, 0.2, 0.4), (0.2, 0.4, 0.8), (0.1, 0.2, 0.4))
]

Case = tuple[str, int]  # a query, and the id of the page that it seeks


def run(_data: Path) -> dict[str, object]:
    """The share of pages found in the top three."""
    read = list(_manuals(Path(os.environ.get("MANUALS", "/usr/share/doc"))))
    titles = [Visit(visit.url, visit.title, None, visit.visited_at) for visit in read]
    return {"with text": _measure(read), "titles alone": _measure(titles)}


def _measure(visits: list[Visit]) -> dict[str, object]:
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Profile.open(Folders.under(Path(home)), "benchmark")) as profile,
    ):
        record(profile, visits)
        hearth = Hearth(profile)
        hearth.models.fetch()
        hearth.learner.drain()
        return compare(hearth, visits)


def compare(hearth: Hearth, visits: list[Visit]) -> dict[str, object]:
    db = hearth.profile.db
    stored = pages.by_key(db, [page_key(visit.url) for visit in visits])
    ids = {page.url: page.id for page in stored.values()}
    sets = {
        "half-remembered": _written(ids),
        "exact words in a row": _exact(visits, ids, in_a_row=True),
        "exact words apart": _exact(visits, ids, in_a_row=False),
    }
    matches = {
        query: hearth.finder.matches(query, hearth.finder.with_variants(query), PageFilter())
        for cases in sets.values()
        for query, _ in cases
    }

    def bm25(query: str, operator: str) -> list[int]:
        scores = page_search.bm25(db, matching(terms(query), operator), ids.values())
        return sorted(scores, key=lambda page: -scores[page])

    def substring(query: str) -> list[int]:
        """Every word somewhere in the title or address, newest first."""
        asked = query.lower().split()
        newest_first = sorted(stored.values(), key=lambda page: -page.last_at)
        return [p.id for p in newest_first if all(w in f"{p.title} {p.url}".lower() for w in asked)]

    def found(cases: list[Case], weights: HistoryWeights) -> float:
        return fmean(page in _ranked(matches[query], weights)[:3] for query, page in cases)

    def best_for(half: int) -> HistoryWeights:
        return max(GRID, key=lambda w: sum(found(cases[half::2], w) for cases in sets.values()))

    chosen = [best_for(0), best_for(1)]
    return {"pages": len(ids), "weights chosen on each half": list(map(repr, chosen))} | {
        name: {
            "queries": len(cases),
            "Hearth": found(cases, HistoryWeights()),
            "Hearth, cross-validated": fmean(found(cases[1 - h :: 2], chosen[h]) for h in (0, 1)),
            "BM25, all words": fmean(page in bm25(query, "AND")[:3] for query, page in cases),
            "BM25, any word": fmean(page in bm25(query, "OR")[:3] for query, page in cases),
            "substring": fmean(page in substring(query)[:3] for query, page in cases),
        }
        for name, cases in sets.items()
    }


def _ranked(matches: list[Match], weights: HistoryWeights) -> list[int]:
    return [match.page_id for match in sorted(matches, key=lambda match: -match.score(weights))]


def _written(ids: dict[str, int]) -> list[Case]:
    written = tomllib.loads(Path(__file__).with_name("history_queries.toml").read_text("utf-8"))
    return [
        (query, ids[_address(manual, name)])
        for manual, queries in written.items()
        for name, query in queries.items()
    ]


def _exact(visits: list[Visit], ids: dict[str, int], *, in_a_row: bool) -> list[Case]:
    """One to three of a page's words, half the time from the title and else from anywhere."""
    chance, cases = random.Random(0), []
    for visit in chance.sample(visits, EXACT_QUERIES):
        title = (visit.title or "").partition(" — Python")[0]
        said = chance.choice([title, (visit.text or title)[:20_000]])
        telling = [w for w in words(said) if w not in FUNCTION_WORDS and not w.isdigit()]
        count = min(len(telling), chance.choice([1, 2, 2, 3, 3]))
        start = chance.randrange(len(telling) - count + 1)
        picked = telling[start : start + count] if in_a_row else chance.sample(telling, count)
        if query := " ".join(picked):
            cases.append((query, ids[visit.url]))
    return cases


def _manuals(root: Path) -> Iterator[Visit]:
    chance = random.Random(0)
    for manual, folder in FOLDERS.items():
        for file in sorted((root / folder).glob("*.html")):
            if file.is_symlink():
                continue
            page = lxml.html.parse(file).getroot()
            text = " ".join(paragraph.text_content() for paragraph in page.iter("p"))
            read_at = moment(1_760_000_000 + chance.randrange(365 * 86_400))
            yield Visit(_address(manual, file.stem), page.findtext(".//title"), text, read_at)


def _address(manual: str, name: str) -> str:
    return f"https://{manual}.example/{name}"
