"""What the user's engines are called, and who operates them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from hearth.config import EngineSettings
from hearth.engines.adapter import Kind
from hearth.text.urls import host_of


class EngineName(NamedTuple):
    name: str  # for parameters and JSON
    label: str  # for people


def names_of(engines: Sequence[EngineSettings], kinds: Mapping[str, Kind]) -> list[EngineName]:
    """Several of one kind are numbered (searxng, searxng-2) and labelled with their addresses."""
    listed, names = [engine.kind for engine in engines], []
    for place, engine in enumerate(engines):
        name, label = kinds[engine.kind].name, kinds[engine.kind].label
        if earlier := listed[:place].count(engine.kind):
            name = f"{name}-{earlier + 1}"
        if engine.url and listed.count(engine.kind) > 1:
            address = urlsplit(engine.url)
            label = f"{label} at {address.netloc.rpartition('@')[2]}{address.path.rstrip('/')}"
        names.append(EngineName(name, label))
    return names


def operator_of(settings: EngineSettings) -> str:
    if settings.kind != "searxng" or settings.url is None:
        return settings.kind
    address = urlsplit(settings.url)
    port = address.port or (443 if address.scheme == "https" else 80)
    return f"searxng at {host_of(settings.url)}:{port}"
