"""Simulated readers of ambiguous queries. The result lists and their sense labels are real.

A reader is given one sense of a query. A few results of that sense become pages that were read and
leave the list, and the rest are wanted. The data set has four such readers; more are drawn here,
with histories from a few pages to thousands, so that the fit does not learn one shape of history.
"""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from benchmarks.ranking.searches import Person, Search, background, dated, search
from hearth.engines import Result
from hearth.visit import Visit

PLANTED = 6
# For each drawn reader: unrelated pages, and the share of queries in which they have an interest.
DRAWN = [
    *[(0, 0.06), (0, 0.1), (10, 0.1), (30, 0.3), (100, 0.3), (200, 0.5)],
    *[(600, 0.6)] * 8,
    *[(1500, 0.6), (3500, 0.6)],
]

Page = tuple[str, str, str]


def given_readers(suite: Any, directory: Any) -> Iterator[Person]:
    personas = suite["personas"]
    for number, persona in enumerate(personas):
        cases, chance = persona["cases"], random.Random(number)
        familiar, never_read = (
            [_search(suite, kind, **case, is_reported=True) for case in cases]
            for kind in ("familiar", "never read")
        )
        plain = [_search(suite, "no interest", q, is_reported=True) for q in persona["strangers"]]
        read = [page["text"] for page in persona["background"]]
        broad = [_with_planted(one, read, directory, chance) for one in plain]
        history = given_history(suite, persona)
        yield Person(f"reader {number}", history, [*familiar, *plain, *broad])
        masked = given_history(suite, persona, masked=True)
        yield Person(f"reader {number}, masked", masked, [*never_read])
        other = personas[(number + 1) % len(personas)]
        changes = _changes_of_mind(suite, persona, other, [*familiar, *plain], chance)
        yield Person(f"reader {number}", history, list(changes))


def given_history(suite: Any, persona: Any, *, masked: bool = False) -> list[Visit]:
    """Unrelated pages and a few per interest, from which `masked` strikes the query's words."""
    pages = [(page["url"], page["title"], page["text"]) for page in persona["background"]]
    for case in persona["cases"]:
        pages += _read(suite, case["query"], case["read"], len(pages), masked=masked)
    return dated(pages)


def drawn_readers(suite: Any, directory: Any) -> Iterator[Person]:
    senses = _senses(suite)
    for number, (size, share) in enumerate(DRAWN):
        chance = random.Random(100 + number)
        pages = background(directory, size, chance)
        read_texts = [text for _, _, text in pages]
        steps: list[Search | Visit | str] = []
        for query in suite["results"]:
            depth = chance.choice([10, 20, 50, 50, 50, 50])
            if senses[query] and chance.random() < share:
                sense, masked = chance.choice(senses[query]), chance.random() < 0.55
                read = chance.sample(sense[len(sense) // 3 :], min(len(sense) // 2, 4))
                pages += _read(suite, query, read, len(pages), masked=masked)
                kind = "never read" if masked else "familiar"
                found = _search(suite, kind, query, read, sense, depth=depth)
                steps += [found] if any(found.grades) else []
            elif chance.random() < 0.25 / (1 - share):
                steps.append(found := _search(suite, "no interest", query, depth=depth))
                if size >= 100 and chance.random() < 0.4:
                    steps.append(_with_planted(found, read_texts, directory, chance))
        if number % 4 == 1:  # as in an imported browser history
            pages = [(url, title, "") for url, title, _ in pages]
        yield Person(f"drawn reader {number}", dated(pages), steps)


def _senses(suite: Any) -> dict[str, list[list[int]]]:
    """For each query, the results of every sense that one of the given readers has."""
    senses = defaultdict(list)
    for case in (case for persona in suite["personas"] for case in persona["cases"]):
        if (sense := sorted(case["read"] + case["wanted"])) not in senses[case["query"]]:
            senses[case["query"]].append(sense)
    return senses


def _read(suite: Any, query: str, read: list[int], first: int, *, masked: bool) -> list[Page]:
    words = [word for word in re.findall(r"\w{3,}", query) if word != "the"] or [query]
    struck = re.compile("|".join(map(re.escape, words)) if masked else "(?!)", re.IGNORECASE)
    return [
        (
            f"https://site{number}.example/" if struck.search(page["url"]) else page["url"],
            struck.sub("", page["title"]),
            struck.sub("", page["content"]),
        )
        for number, page in enumerate((suite["results"][query][rank] for rank in read), first)
    ]


def _search(
    suite: Any,
    kind: str,
    query: str,
    read: Collection[int] = (),
    wanted: Collection[int] = (),
    *,
    depth: int | None = None,
    is_reported: bool = False,
) -> Search:
    listed = enumerate(suite["results"][query])
    graded = [(Result(**r), int(rank in wanted)) for rank, r in listed if rank not in read]
    return search(kind, query, query, graded[:depth], is_reported=is_reported)


def _with_planted(plain: Search, read: list[str], directory: Any, chance: random.Random) -> Search:
    """A list of no interest, with a few unread pages from a subject that is much read about."""
    known = set(read)
    subjects = [texts for texts in directory.values() if len(known.intersection(texts)) > PLANTED]
    unread = [text for text in chance.choice(subjects) if text not in known]
    results, grades = list(plain.results), list(plain.grades)
    places = chance.sample(range(3, len(results)), min(PLANTED, len(results) // 4))
    for place, text in zip(places, chance.sample(unread, len(places)), strict=True):
        results[place] = Result(f"https://planted{place}.example/", plain.query, text)
        grades[place] = 1
    return plain._replace(
        kind="broad interest", results=results, grades=grades, best_grades=[1] * len(places)
    )


def _changes_of_mind(
    suite: Any, old: Any, new: Any, usual: list[Search], chance: random.Random
) -> Iterator[Search | Visit | str]:
    """The history is on one sense, and the last minutes' reading or searching is on another.

    Searches that have nothing to do with the sitting come in between, as they do in life.
    """
    before = {case["query"]: case for case in old["cases"]}
    untouched = {one.query: one for one in usual}
    for case in new["cases"]:
        query, read = case["query"], case["read"][:2]
        former = before.get(query)
        if former and {*former["read"], *former["wanted"]} & {*case["read"], *case["wanted"]}:
            continue
        if former:
            yield from (Visit(*page) for page in _read(suite, query, read, 0, masked=False))
            gone = [*former["read"], *read]
            yield _search(suite, "change of mind", query, gone, case["wanted"], is_reported=True)
        else:
            for _, title, text in _read(suite, query, read, 0, masked=True):
                yield " ".join(f"{title} {text}".split()[:8])
            yield _search(suite, "earlier queries", query, read, case["wanted"], is_reported=True)
        del untouched[query]
        yield chance.choice(list(untouched.values()))._replace(is_reported=False)
