"""The checks of `hearth doctor`. Only those of the engines and the public address send anything."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import msgspec

from hearth.config_file import ConfigFile
from hearth.engines import Query, Source
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.net.client import Client, greet_proxy
from hearth.net.messages import Request
from hearth.net.model import find_model
from hearth.profile import Profile
from hearth.running import running_port
from hearth.search.sources import Sources
from hearth.store import maintenance, pairings
from hearth.store.keys import KeySource, describe_key, key_source
from hearth.topics.model import ModelLoader

# The same for every user, so it says nothing about this one.
TEST_QUERY = "weather"

State = Literal["ok", "warning", "failed"]
Finding = tuple[State, str]


@dataclass(frozen=True)
class Check:
    name: str
    state: State
    detail: str


class _Health(msgspec.Struct):
    address: str = ""
    error: str = ""


async def examine(profile: Profile, sources: Sources) -> list[Check]:
    settings = await asyncio.to_thread(check_settings, profile.folders)
    checks = [settings]
    for name, probe, needs_settings in _PROBES:
        if settings.state != "failed" or not needs_settings:
            checks.append(await asyncio.to_thread(_attempt, name, probe, profile))
    if settings.state != "failed":
        if public := profile.config.read().network.public_origin:
            checks.append(await check_public_address(public, sources.client()))
        checks += await check_engines(sources)
    return checks


def check_settings(folders: Folders) -> Check:
    """Needs no key, and so works when the profile does not open."""
    try:
        threshold = ConfigFile(folders.config).read().privacy.threshold
    except (HearthError, OSError) as error:
        return Check("Settings", "failed", str(error))
    if threshold is None:
        return Check("Settings", "warning", "No threshold is chosen yet, so no hint is sent.")
    return Check("Settings", "ok", f"{folders.config} is valid; the threshold is {threshold:g}.")


async def check_public_address(origin: str, client: Client) -> Check:
    """Request the public address through the reverse proxy, as another device would."""
    name = "Public address"
    try:
        reply = await client.send(Request(f"{origin}/healthz"))
    except HearthError as error:
        # Tor cannot reach a private network, which says nothing against the front.
        return Check(name, "warning" if client.socks else "failed", f"{origin}: {error}")
    health = _Health()
    with suppress(msgspec.DecodeError):
        health = msgspec.json.decode(reply.body, type=_Health)
    if health.address == origin:
        return Check(name, "ok", f"{origin} leads to Hearth, which treats its requests as remote.")
    if health.address:
        advice = "Have it send X-Forwarded-For and X-Forwarded-Proto, as in docs/devices.md."
        return Check(name, "failed", f"The reverse proxy hides that it forwards. {advice}")
    cause = health.error or "Is Hearth running, and does the reverse proxy forward to its port?"
    return Check(name, "failed", f"{origin} answered with status {reply.status}. {cause}")


async def check_engines(sources: Sources) -> list[Check]:
    try:
        engines = await asyncio.to_thread(sources.listed)
    except HearthError as error:
        return [Check("Engines", "failed", str(error))]
    return list(await asyncio.gather(*map(check_engine, engines)))


async def check_engine(engine: Source) -> Check:
    began = time.monotonic()
    try:
        pages = [page async for page in engine.search(Query(TEST_QUERY)).pages(wanted=1)]
    except HearthError as error:
        return Check(engine.label, "failed", str(error))
    if not pages:
        return Check(engine.label, "failed", f"It answered, but found nothing for “{TEST_QUERY}”.")
    found, seconds = sum(map(len, pages)), time.monotonic() - began
    return Check(engine.label, "ok", f"Results for “{TEST_QUERY}”: {found}, in {seconds:.1f} s.")


def _attempt(name: str, probe: Callable[[Profile], Finding], profile: Profile) -> Check:
    try:
        return Check(name, *probe(profile))
    except (HearthError, OSError) as error:
        return Check(name, "failed", str(error))


def _key_storage(profile: Profile) -> Finding:
    folders = profile.folders
    if key_source(folders.database) is KeySource.FILE:
        advice = "Whoever copies it can read the profile; `hearth rekey --passphrase` avoids that."
        return "warning", f"{describe_key(folders)} {advice}"
    return "ok", describe_key(folders)


def _database(profile: Profile) -> Finding:
    maintenance.check(profile.db)
    return "ok", f"{profile.db.path} is intact."


def _model(profile: Profile) -> Finding:
    name, models = profile.config.read().ranking.model, ModelLoader(profile.config)
    if models.current() and models.is_outdated():
        return "warning", "The model for other languages is not ready; `hearth` prepares it."
    if models.current():
        return "ok", f"{name} is loaded."
    if find_model(name):
        return "failed", str(models.problem)
    effect = "Without it, Hearth ranks by words and your usual sites, and sends no hint."
    return "warning", f"{models.problem} {effect}"


def _port(profile: Profile) -> Finding:
    usual, running = profile.config.read().network.port, running_port(profile.folders)
    if running == usual:
        return "ok", f"Hearth is running on port {usual}."
    if running:
        return "warning", f"Hearth is running on port {running}, but the settings say {usual}."
    try:
        socket.create_server(("127.0.0.1", usual)).close()
    except OSError:
        return "failed", f"Port {usual} is taken or closed to this user; change network.port."
    return "warning", f"Hearth is not running. Port {usual} is free; `hearth` starts it."


def _pairing(profile: Profile) -> Finding:
    if names := [pairing.name for pairing in pairings.read(profile.db)]:
        return "ok", f"Paired: {', '.join(dict.fromkeys(names))}."
    return "warning", "No browser is paired; `hearth open` pairs one."


def _socks(profile: Profile) -> Finding:
    if socks := profile.config.read().network.socks:
        greet_proxy(socks)
        return "ok", "The proxy answers, and every request goes through it."
    return "ok", "None is set, so engines see this computer's address."


# Name, probe, and whether it reads the settings.
_PROBES = (
    ("Key storage", _key_storage, False),
    ("Database", _database, False),
    ("Model", _model, True),
    ("Port", _port, True),
    ("Pairing", _pairing, False),
    ("SOCKS proxy", _socks, True),
)
