"""The circle file: JSON whose `circle` member is signed, byte for byte, with Ed25519."""

import hashlib
import time
from typing import Annotated, Literal, TypeVar

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta

from hearth.errors import HearthError
from hearth.store.opinions import MAX_NOTE_LENGTH
from hearth.text.terms import tidy
from hearth.text.urls import is_public, site_of
from hearth.visit import Moment

MAX_BYTES = 1_000_000
MAX_OPINIONS = 2000
MAX_NAME_LENGTH = 60

_SIGNED_AS = b"hearth circle 1\n"  # so that the signature means nothing anywhere else
_CLOCK_SLACK = 86_400

Shape = TypeVar("Shape")


class SharedOpinion(msgspec.Struct, frozen=True, omit_defaults=True):
    site: Annotated[str, Meta(max_length=253)]
    url: str | None = None  # set for an opinion of one page
    rating: Annotated[int, Meta(ge=1, le=5)] | None = None
    note: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)] = ""

    @property
    def is_public(self) -> bool:
        """Whether it names a public site, and leads nowhere but there."""
        addresses = f"https://{self.site}/", self.url or f"https://{self.site}/"
        return all(is_public(url) and site_of(url) == self.site for url in addresses)


class Circle(msgspec.Struct, frozen=True):
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
    issued: Moment
    opinions: Annotated[list[SharedOpinion], Meta(max_length=MAX_OPINIONS)]


class _Envelope(msgspec.Struct):
    format: Literal["hearth-circle-1"]
    key: Annotated[bytes, Meta(min_length=32, max_length=32)]
    signature: bytes
    circle: msgspec.Raw


def sign(circle: Circle, secret: bytes) -> bytes:
    """All on one line, so that no change of line endings can break the signature."""
    key, body = Ed25519PrivateKey.from_private_bytes(secret), msgspec.json.encode(circle)
    public, signature = key.public_key().public_bytes_raw(), key.sign(_SIGNED_AS + body)
    return msgspec.json.encode(_Envelope("hearth-circle-1", public, signature, msgspec.Raw(body)))


def verify(content: bytes) -> tuple[str, Circle]:
    """The signer's fingerprint, and the circle with its text made safe to print."""
    if len(content) > MAX_BYTES:
        raise HearthError(f"The circle file is larger than the limit of {MAX_BYTES:,} bytes.")
    envelope = _decode(content, _Envelope)
    body = bytes(envelope.circle)
    try:
        Ed25519PublicKey.from_public_bytes(envelope.key).verify(
            envelope.signature, _SIGNED_AS + body
        )
    except InvalidSignature:
        raise HearthError("The circle file was changed after it was signed.") from None
    circle = _decode(body, Circle)
    if not 0 <= circle.issued.timestamp() <= time.time() + _CLOCK_SLACK:
        raise HearthError("The circle file is dated in the future or before 1970.")
    if not all(opinion.is_public for opinion in circle.opinions):
        raise HearthError("The circle file holds an address that is not a public site's own.")
    opinions = [msgspec.structs.replace(one, note=tidy(one.note)) for one in circle.opinions]
    return _fingerprint(envelope.key), Circle(plain_name(circle.name), circle.issued, opinions)


def plain_name(name: str) -> str:
    """Without invisible characters, with which one circle could pass for another."""
    name = tidy("".join(filter(str.isprintable, tidy(name))))
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise HearthError(f"A circle needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def fingerprint_of(secret: bytes) -> str:
    return _fingerprint(
        Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()
    )


def _fingerprint(public_key: bytes) -> str:
    """Eight groups of four hex digits, short enough to compare by telephone."""
    return hashlib.sha256(public_key).digest()[:16].hex("-", 2)


def _decode(content: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = tidy(str(error)[:120]).replace("`$.", "`")
        raise HearthError(f"This is not a circle file that Hearth can read: {cause}") from None
