"""How much longer a search takes through Caddy than on the same computer.

The two kinds take turns on connections that stay open, so load on the machine affects both alike.
Each query is new, and the engine is a loopback stand-in that answers at once.
"""

import ssl
import time
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from statistics import median

from benchmarks.scratch import scratch_profile
from driving import results, serve_apart
from fronts import caddy
from standins import SearxngStandIn

ROUNDS = 200
TITLES = [f"Owls and their habits, part {number}" for number in range(10)]


def run(data: Path) -> dict[str, float]:
    with (
        SearxngStandIn() as engine,
        scratch_profile(engine) as profile,
        serve_apart(profile) as (server, _),
        caddy(server.state.port, profile.folders.data / "front") as front,
    ):
        engine.answer = lambda query, page: results(*TITLES) if page == 1 else []
        profile.config.update({"network.public_url": f"https://localhost:{front.port}"})
        trust = ssl.create_default_context(cafile=front.certificate)
        connections = {
            "local": HTTPConnection("127.0.0.1", server.state.port),
            "front": HTTPSConnection("localhost", front.port, context=trust),
        }
        times: dict[str, list[float]] = {name: [] for name in connections}
        for number in range(ROUNDS):
            for name in sorted(connections, reverse=number % 2 == 0):
                query = f"owls+{name}+{number}"
                times[name].append(_milliseconds(connections[name], server.token, query))
    extra = [front - local for front, local in zip(times["front"], times["local"], strict=True)]
    medians = {f"{name}, ms": median(taken) for name, taken in times.items()}
    return medians | {"difference within a round, ms": median(extra)}


def _milliseconds(connection: HTTPConnection, token: str, query: str) -> float:
    began = time.perf_counter()
    connection.request("GET", f"/search?q={query}", headers={"Authorization": f"Bearer {token}"})
    reply = connection.getresponse()
    if TITLES[0] not in reply.read().decode():
        raise RuntimeError(f"The search failed with status {reply.status}.")
    return 1000 * (time.perf_counter() - began)
