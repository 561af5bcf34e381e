"""Many clients at once against a real server: is there any error, and does memory stay flat?"""

import random
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlsplit

from benchmarks.scratch import scratch_profile
from driving import serve_apart
from hearth.topics import Taxonomy
from standins import SearxngStandIn

REQUESTS, CLIENTS, ROUNDS = 5000, 16, 10
PAGES = 600  # a bounded history, so that growth can only be a leak

Request = tuple[str, str, object]

_PHRASES = [phrase for topic in Taxonomy.load().topics.values() for phrase in topic.examples]


def run(data: Path) -> dict[str, float]:
    return soak(REQUESTS)


def soak(requests: int) -> dict[str, float]:
    rng, each_round = random.Random(1), requests // ROUNDS
    statuses: Counter[int] = Counter()
    megabytes = []
    with (
        SearxngStandIn(_results) as engine,
        scratch_profile(engine) as profile,
        serve_apart(profile) as (server, pid),
        ThreadPoolExecutor(CLIENTS) as clients,
    ):
        began = time.monotonic()
        for _ in range(ROUNDS):
            asked = [clients.submit(server.call, *_request(rng)) for _ in range(each_round)]
            statuses.update(reply.result().status for reply in asked)
            megabytes.append(_resident_megabytes(pid))
        seconds = time.monotonic() - began
    half = ROUNDS // 2
    return {
        "requests": statuses.total(),
        "errors": statuses.total() - statuses[200],
        "requests a second": statuses.total() / seconds,
        "peak MB, first half": max(megabytes[:half]),
        "peak MB, second half": max(megabytes[half:]),
    }


def _request(rng: random.Random) -> Request:
    page, query = _page(rng.randrange(PAGES)), rng.choice(_PHRASES)
    site = urlsplit(page["url"]).hostname
    mix: list[tuple[int, Request]] = [
        (12, ("GET", f"/search?format=json&q={quote(query)}", None)),
        (6, ("GET", f"/search?q={quote(query)}", None)),
        (25, ("POST", "/api/visits", {"visits": [page]})),
        (8, ("POST", "/api/clicks", {"query": page["title"], "url": page["url"]})),
        (20, ("GET", f"/api/suggest?q={quote(query[:3])}", None)),
        (5, ("GET", f"/api/heat?q={quote(query)}", None)),
        (10, ("GET", "/api/status", None)),
        (3, ("GET", "/api/ledger", None)),
        (2, ("GET", "/api/discover", None)),
        (5, ("PUT", f"/api/sites/{site}", {"rule": rng.choice(["lower", "normal", "raise"])})),
        (3, ("POST", "/api/forget", {"url": page["url"]})),
        (1, ("POST", "/api/forget", {"site": site})),
    ]
    return rng.choices([request for _, request in mix], [weight for weight, _ in mix])[0]


def _page(number: int) -> dict[str, str]:
    title = _PHRASES[number % len(_PHRASES)]
    return {"url": f"https://site{number % 60}.example/{number}", "title": title, "content": title}


def _results(query: str, page: int) -> list[dict[str, str]]:
    return [_page(n) for n in random.Random(f"{query} {page}").sample(range(len(_PHRASES)), 25)]


def _resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
