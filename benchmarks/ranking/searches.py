"""People with a history and searches to make, from the public data sets of ordinary searches."""

import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from hearth.engines import Result
from hearth.text.urls import page_key
from hearth.visit import Visit

NOW = datetime(2026, 1, 1, tzinfo=UTC)
FIRST_RESULTS = 50


class Search(NamedTuple):
    kind: str
    group: str  # the person or query whose searches stay together in cross-validation
    query: str
    results: list[Result]
    grades: list[int]  # how much each result is wanted; all zero where the engine knows best
    best_grades: list[int]  # in the ideal order, with those of results beyond the first fifty
    is_reported: bool  # the others are variations that only the fit sees


class Person(NamedTuple):
    history_name: str  # people with the same history share it
    history: list[Visit]
    steps: list[Search | Visit | str]  # one sitting: searches to score, pages read, queries typed


def search(
    kind: str,
    group: str,
    query: str,
    graded: Sequence[tuple[Result, int]],
    *,
    is_reported: bool,
) -> Search:
    """Like the product, this keeps the first fifty results and one address for each page."""
    distinct: dict[str, tuple[Result, int]] = {}
    for result, grade in graded[:FIRST_RESULTS]:
        distinct.setdefault(page_key(result.url), (result, grade))
    results, grades = zip(*distinct.values(), strict=True)
    best = sorted({page_key(result.url): grade for result, grade in graded}.values(), reverse=True)
    return Search(kind, group, query, list(results), list(grades), best, is_reported)


def dated(pages: Sequence[tuple[str, str, str]]) -> list[Visit]:
    """Spread pages (address, title, text) over two months, in no order."""
    chance = random.Random(len(pages))
    return [Visit(*page, NOW - timedelta(days=chance.uniform(1, 60))) for page in pages]


def background(directory: Any, size: int, chance: random.Random) -> list[tuple[str, str, str]]:
    """Unrelated reading: site descriptions on a few subjects, a dozen sites for each."""
    subjects = chance.sample(sorted(directory), 1 + size // 100)
    pages = []
    for number in range(size):
        subject = number % len(subjects)
        text = directory[subjects[subject]][number // len(subjects)]
        site = f"subject{subject}-{chance.randrange(12)}.example"
        pages.append((f"https://{site}/page/{number}", " ".join(text.split()[:6]), text))
    return pages


def regulars(people: Any, directory: Any) -> Iterator[Person]:
    """Real people's later links. Each is also drawn with other ranks and more in the history."""
    for number, person in enumerate(people["regulars"]):
        name, chance = f"regular {number}", random.Random(number)
        history = [
            Visit(page["url"], page["title"], None, NOW - timedelta(days=page["days_ago"]))
            for page in person["history"]
        ]
        given: list[Search | Visit | str] = []
        drawn: list[Search | Visit | str] = []
        for case in person["cases"]:
            graded = [(Result(*r), int(i == case["wanted"])) for i, r in enumerate(case["results"])]
            given.append(search("regulars", name, case["query"], graded, is_reported=True))
            places = range(len(graded))
            [place] = chance.choices(places, [1 / (1 + place) for place in places])
            graded.insert(place, graded.pop(case["wanted"]))
            drawn.append(search("regulars", name, case["query"], graded, is_reported=False))
        yield Person(name, history, given)
        more = background(directory, chance.choice([50, 150, 400]), chance)
        yield Person(f"{name}, drawn", history + dated([(*p[:2], "") for p in more]), drawn)


def sittings(people: Any, suite: Any) -> Iterator[Person]:
    """Real sittings, scored from their second search on. A page already opened is not wanted."""
    pages = suite["personas"][0]["background"][:200]
    history = dated([(page["url"], page["title"], page["text"]) for page in pages])
    for number, sitting in enumerate(people["sittings"]):
        name, opened = f"sitting {number}", set()
        steps: list[Search | Visit | str] = []
        for step in sitting:
            query, listed = step["query"], step["results"]
            results = [Result(r["url"], r["title"], r["content"]) for r in listed]
            grades = [0 if r["url"] in opened else r["grade"] for r in listed]
            if steps and any(grades):
                graded = list(zip(results, grades, strict=True))
                steps.append(search("sittings", name, query, graded, is_reported=True))
            steps.append(query)
            for click in step["clicks"]:
                url, title, text = (listed[click["result"]][f] for f in ("url", "title", "content"))
                steps.append(Visit(url, title, text, query=query, seconds=click["seconds"]))
                opened.add(url)
        yield Person("sittings", history, steps)


def programmers(people: Any, subjects: Any) -> Iterator[Person]:
    """Readers of manuals who ask for a page by its name, which the engine has put first."""
    lists = {query: [Result(**r) for r in listed] for query, listed in people["manuals"].items()}
    asked_for = {results[0].url for results in lists.values()}
    titles = [(row["url"], row["title"], "") for row in subjects["titles"]]
    pages = {r.url: r for results in lists.values() for r in results if r.url not in asked_for}
    for number, count in enumerate([30, 120, 400]):
        name, chance = f"programmer {number}", random.Random(number)
        read = chance.sample(list(pages.values()), count)
        steps: list[Search | Visit | str] = []
        for query, results in lists.items():
            shown = (
                _as_on_the_web(query, results, chance)
                if number and chance.random() < 0.6
                else results
            )
            graded = [(result, int(place == 0)) for place, result in enumerate(shown)]
            steps.append(search("by name", query, query, graded, is_reported=number < 2))
            if number == 2 and chance.random() < 0.3:
                steps += [Visit(r.url, r.title, r.content) for r in chance.sample(results[1:], 2)]
        manuals = [(r.url, r.title, r.content if number == 1 else "") for r in read]
        yield Person(name, dated(titles + manuals), steps)


def _as_on_the_web(query: str, results: list[Result], chance: random.Random) -> list[Result]:
    """A web engine's results come from many sites, and many of their titles repeat the query."""
    changed = []
    for place, result in enumerate(results):
        url, title = result.url, result.title
        if chance.random() < (0.7 if place else 0.3):
            url = f"https://host{place}.example/{url.rpartition('/')[2]}"
        if place and chance.random() < 0.6:
            title = f"{query} and {title}"
        changed.append(Result(url, title, result.content))
    return changed
