"""The demo's sample web and readers, written for Hearth on `.example` hosts."""

from pathlib import Path

import msgspec

from hearth.engines import Result
from hearth.visit import Visit

_FOLDER = Path(__file__).parent


class SampleRating(msgspec.Struct):
    site: str
    rating: int
    note: str


class SampleReader(msgspec.Struct):
    id: str
    name: str
    about: str
    history: list[Visit]
    ratings: list[SampleRating]


class Cast(msgspec.Struct):
    queries: list[str]
    readers: list[SampleReader]


class _Web(msgspec.Struct):
    pages: list[Visit]


def sample_cast() -> Cast:
    return msgspec.toml.decode((_FOLDER / "readers.toml").read_bytes(), type=Cast)


def sample_web() -> list[Result]:
    web = msgspec.toml.decode((_FOLDER / "web.toml").read_bytes(), type=_Web)
    return [Result(page.url, page.title or "", page.text or "") for page in web.pages]
