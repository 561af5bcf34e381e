"""Many clients at once against a real server: is there any error, and does memory stay flat?"""

import json
import os
import random
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from hearth.topics import Taxonomy

REQUESTS, CLIENTS, ROUNDS = 5000, 16, 10
PAGES = 600  # a bounded history, so that growth can only be a leak

Request = tuple[str, str, object]
Caller = Callable[[Request], int]

_PHRASES = [phrase for topic in Taxonomy.load().topics.values() for phrase in topic.examples]


def run(data: Path) -> dict[str, float]:
    return soak(REQUESTS)


def soak(requests: int) -> dict[str, float]:
    rng, each_round = random.Random(1), requests // ROUNDS
    statuses: Counter[int] = Counter()
    megabytes = []
    with (
        _engine() as engine,
        _server(engine) as (pid, call),
        ThreadPoolExecutor(CLIENTS) as clients,
    ):
        began = time.monotonic()
        for _ in range(ROUNDS):
            statuses.update(clients.map(call, [_request(rng) for _ in range(each_round)]))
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


class _Engine(BaseHTTPRequestHandler):
    """Speaks SearXNG's JSON, with results that depend only on what was asked."""

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        rng = random.Random(repr(parse_qs(urlsplit(self.path).query + body)))
        results = [_page(number) for number in rng.sample(range(len(_PHRASES)), 25)]
        with suppress(ConnectionError):  # Hearth hangs up once it has enough
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"results": results}).encode())

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _EngineServer(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def _engine() -> Iterator[str]:
    with _EngineServer(("127.0.0.1", 0), _Engine) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def _server(engine: str) -> Iterator[tuple[int, Caller]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as home:
        settings = f'[privacy]\nthreshold = 0.1\n[[engines]]\nkind = "searxng"\nurl = "{engine}"\n'
        Path(home, "config.toml").write_text(settings)
        env = os.environ | {"HEARTH_HOME": home, "HEARTH_PASSPHRASE": "for the soak"}
        hearth = [sys.executable, "-m", "hearth"]
        token = subprocess.check_output([*hearth, "token"], env=env, text=True).strip()
        serve = [*hearth, "serve", "--no-browser", "--port", str(port)]
        with subprocess.Popen(serve, env=env) as process:
            try:
                call = partial(_call, port, token)
                while call(("GET", "/healthz", None)) != 200 and process.poll() is None:
                    time.sleep(0.1)
                yield process.pid, call
            finally:
                process.terminate()


def _call(port: int, token: str, request: Request) -> int:
    """The status, or 0 for no answer."""
    method, path, body = request
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        response.read()
        return response.status
    return 0


def _resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
