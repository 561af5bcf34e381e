"""The demo's sample web and readers, written for Hearth on `.example` hosts."""

import zlib
from functools import cache
from pathlib import Path

import msgspec

from hearth.engines import Result
from hearth.visit import Visit

_FOLDER = Path(__file__).parent
_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">
<rect width="400" height="300" fill="hsl({hue} 55% 84%)"/>
<circle cx="200" cy="150" r="112" fill="hsl({hue} 65% 93%)"/>
<text x="200" y="192" font-size="120" text-anchor="middle">{emoji}</text>
</svg>"""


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
    links: dict[str, list[str]]  # by site
    follows: dict[str, float]  # trust, by reader
    liked_images: dict[str, str]  # by query


class Cast(msgspec.Struct):
    queries: list[str]
    readers: list[SampleReader]


class _Web(msgspec.Struct):
    pages: list[Visit]


class _Image(msgspec.Struct):
    site: str
    name: str
    title: str
    emoji: str


def sample_cast() -> Cast:
    return msgspec.toml.decode((_FOLDER / "readers.toml").read_bytes(), type=Cast)


def sample_web() -> list[Result]:
    web = msgspec.toml.decode((_FOLDER / "web.toml").read_bytes(), type=_Web)
    return [Result(page.url, page.title or "", page.text or "") for page in web.pages] + [
        Result(f"https://{image.site}/gallery/{image.name}", image.title, "", address, address)
        for address, image in _images().items()
    ]


def sample_picture(address: str) -> bytes | None:
    """The SVG of a sample image; None for any other address."""
    if image := _images().get(address):
        return _PICTURE.format(hue=zlib.crc32(address.encode()) % 360, emoji=image.emoji).encode()
    return None


@cache
def _images() -> dict[str, _Image]:
    listed = msgspec.toml.decode(
        (_FOLDER / "images.toml").read_bytes(), type=dict[str, list[_Image]]
    )
    return {f"https://{image.site}/images/{image.name}.svg": image for image in listed["images"]}
