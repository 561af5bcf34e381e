"""What a search through Caddy costs over a local one: `python -m benchmarks.front`.

The two kinds take turns on connections that stay open, so load on the machine affects both alike.
Each query is new, and the engine is a loopback stand-in that answers at once.
"""

import ssl
import statistics
import sys
import time
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from driving import Driver, results, serve, wait_until, write_config
from fronts import caddy
from hearth.folders import Folders
from standins import SearxngStandIn

ROUNDS = 200
TITLES = [f"Owls and their habits, part {number}" for number in range(10)]


def milliseconds(connection: HTTPConnection, token: str, query: str) -> float:
    began = time.perf_counter()
    connection.request("GET", f"/search?q={query}", headers={"Authorization": f"Bearer {token}"})
    reply = connection.getresponse()
    if TITLES[0] not in reply.read().decode():
        raise RuntimeError(f"The search failed with status {reply.status}.")
    return 1000 * (time.perf_counter() - began)


def compare(server: Driver, routes: dict[str, HTTPConnection]) -> None:
    times: dict[str, list[float]] = {name: [] for name in routes}
    for number in range(ROUNDS):
        for name in sorted(routes, reverse=number % 2 == 0):
            times[name].append(milliseconds(routes[name], server.token, f"owls+{name}+{number}"))
    for name, taken in times.items():
        print(f"{name}: median {statistics.median(taken):.1f} ms")
    extra = [front - local for front, local in zip(times["front"], times["local"], strict=True)]
    print(f"Median difference within a round: {statistics.median(extra):+.1f} ms")


def main() -> None:
    with TemporaryDirectory() as scratch, SearxngStandIn() as engine:
        engine.answer = lambda query, page: results(*TITLES) if page == 1 else []
        folders = Folders.under(Path(scratch) / "home")
        write_config(folders, engine)
        with serve(folders) as site, caddy(site.port, Path(scratch) / "front") as front:
            public = f"https://localhost:{front.port}"
            site.hearth.profile.config.update({"network.public_url": public})
            wait_until(site.hearth.background.warm.is_set)
            trust = ssl.create_default_context(cafile=front.certificate)
            local = HTTPConnection("127.0.0.1", site.port)
            remote = HTTPSConnection("localhost", front.port, context=trust)
            compare(Driver(site), {"local": local, "front": remote})


if __name__ == "__main__":
    main()
