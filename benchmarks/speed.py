"""Time and memory of each feature through each interface, on a small and a large history.

Hearth runs as its users run it, in a process of its own. Linux only, as memory is read from /proc.
"""

import re
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from benchmarks import histories, load
from benchmarks.scratch import scratch_profile
from driving import Driver, launch_chromium, run_hearth, serve_apart
from hearth.store import pages
from hearth.uih.hierarchy import MAX_PAGES, build_hierarchy
from hearth.web.pages import SHELLS
from peer import running_searx
from standins import SearxngStandIn

SIZES = 2_000, 20_000
ROUND_TRIP_SECONDS = 0.3

Figures = dict[str, float]


def run(data: Path) -> dict[str, Figures]:
    directory, lists = load(data, "directory"), load(data, "relevance")["results"]
    manuals, figures = load(data, "people")["manuals"], {}
    for rows in SIZES:
        with TemporaryDirectory() as scratch, Replay(lists, manuals) as engine:
            loads = list(histories.browsing(directory, rows))
            figures[f"{rows:,} rows"] = _measure(Path(scratch), engine, loads)
    return figures


class Replay(SearxngStandIn):
    """Answers with real result lists: all fifty at once, or ten at a time after a delay."""

    def __init__(self, ambiguous: dict[str, list[Any]], clear: dict[str, list[Any]]) -> None:
        super().__init__(self._answer)
        self.ambiguous, self.clear, self.lists = ambiguous, clear, ambiguous | clear
        self.is_paged = False

    def _answer(self, query: str, page: int) -> list[Any]:
        size = 10 if self.is_paged else 50
        time.sleep(ROUND_TRIP_SECONDS * self.is_paged)
        return self.lists.get(query, [])[:50][(page - 1) * size : page * size]


def _measure(scratch: Path, engine: Replay, loads: list[histories.Load]) -> Figures:
    histories.write_firefox(scratch / "places.sqlite", loads)
    histories.write_chromium(scratch / "History", loads)
    importing, queries = partial(run_hearth, "import", timeout=None), list(engine.ambiguous)
    with scratch_profile(engine):
        figures = {"hearth import, Firefox": _ms(partial(importing, scratch / "places.sqlite"))}
    with scratch_profile(engine) as profile:
        figures["hearth import, Chromium"] = _ms(partial(importing, scratch / "History"))
        most = pages.by_id(profile.db, list(range(1, MAX_PAGES + 1)))
        figures["DHC"] = _ms(partial(build_hierarchy, most))
        began = time.perf_counter()
        with serve_apart(profile) as (server, pid):
            figures["start-up"] = (time.perf_counter() - began) * 1000
            figures |= _searching(server, engine, queries[:45], list(engine.clear)[::3][:15])
            figures |= _api(server, engine, queries[45:60], loads)
            figures |= _in_browser(server, queries[60:70])
            figures |= _commands(scratch, queries[70])
            figures |= _forgetting(server, loads, queries[71])
            status = Path(f"/proc/{pid}/status").read_text()
            return figures | {"peak MiB": int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024}


def _searching(server: Driver, engine: Replay, ambiguous: list[str], clear: list[str]) -> Figures:
    """Whole searches, from the request to the last byte of the page, each beside searx's."""
    new, as_json, paged = ambiguous[0::3], ambiguous[1::3], ambiguous[2::3]
    with running_searx(engine) as port:
        searx = Driver(SimpleNamespace(**vars(server.state) | {"port": port}))
        figures = _compared("50 new results at once", server, searx, engine, new)
        figures["search again, page"] = _each(partial(_page, server), new)
        engine.is_paged = True
        figures |= _compared("clear query, slow engine", server, searx, engine, clear)
        figures |= _compared("ambiguous query, slow engine", server, searx, engine, paged)
        engine.is_paged = False
    return figures | {
        "search, JSON": _each(server.search, as_json),
        "private search, JSON": _each(partial(server.search, private=True), as_json),
    }


def _compared(
    name: str, server: Driver, searx: Driver, engine: Replay, queries: list[str]
) -> Figures:
    """The two take turns, so that a change in the machine's speed meets both."""
    theirs, ours, requests = [], [], []
    for query in queries:
        theirs.append(_ms(partial(_page, searx, query)))
        engine.log.clear()
        ours.append(_ms(partial(_page, server, query)))
        requests.append(len(engine.log))
    return {
        f"{name}: searx": median(theirs),
        f"{name}: Hearth": median(ours),
        f"{name}: Hearth's requests": median(requests),
    }


def _page(client: Driver, query: str) -> None:
    assert client.call("GET", "/search", q=query).text.count('href="http') >= 8


def _api(server: Driver, engine: Replay, queries: list[str], loads: list[Any]) -> Figures:
    get, post = partial(server.api, "GET"), partial(server.api, "POST")
    read = loads[1:120:8]
    words = [" ".join(load.title.split()[:2]) for load in read]
    text = " ".join(load.title for load in loads[:300])
    figures = {
        "suggest": _each(lambda word: get("/api/suggest", q=word[:5]), words),
        "related searches": _each(lambda word: get("/api/related", q=word), words),
        "top sites": _each(lambda word: get("/api/heat", q=word), words),
        "my history": _each(partial(server.search, categories="history"), words),
        "re-rank ten results": _each(
            lambda q: post("/api/rerank", {"query": q, "results": engine.lists[q][:10]}), queries
        ),
        "sites like this one": _each(
            lambda load: get("/api/similar", site=load.url.split("/")[2]), read
        ),
        "store a read page": _each(
            lambda load: post("/api/visits", {"visits": [{"url": load.url, "text": text}]}), read
        ),
    }
    server.settle()
    return figures


def _in_browser(server: Driver, queries: list[str]) -> Figures:
    """Until the page has loaded and the last of its own requests is answered."""
    last_reply = "Math.max(...performance.getEntries().map(entry => entry.responseEnd ?? 0))"
    with launch_chromium() as chromium:
        tab = server.pair(chromium.new_page())

        def shown(path: str) -> float:
            tab.goto(server.address + path, wait_until="networkidle")
            return float(tab.evaluate(last_reply))

        figures = {"search, in Chromium": median(shown(f"/search?q={query}") for query in queries)}
        return figures | {f"/{name}, in Chromium": shown(f"/{name}") for name in SHELLS[1:]}


def _commands(scratch: Path, query: str) -> Figures:
    commands = [["--help"], ["search", query], ["history", query], ["interests"], ["ledger"]]
    commands += [["discover"], ["export", scratch / "export.jsonl"]]
    alone = _ms(partial(run_hearth, "search", "--no-server", query))
    figures = {f"hearth {words[0]}": _ms(partial(run_hearth, *words)) for words in commands}
    return figures | {"hearth search --no-server": alone}


def _forgetting(server: Driver, loads: list[Any], query: str) -> Figures:
    forget = partial(server.api, "POST", "/api/forget")
    return {
        "forget a page": _ms(partial(forget, {"url": loads[-1].url})),
        "the search after that": _ms(partial(server.search, query)),
        "forget a site": _ms(partial(forget, {"site": loads[1].url.split("/")[2]})),
        "forget everything": _ms(partial(forget, {"everything": True})),
    }


def _each(action: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    return median(_ms(partial(action, one)) for one in inputs)


def _ms(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000
