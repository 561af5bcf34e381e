"""Pairing devices, and managing those that are paired."""

from typing import Any, NamedTuple

import segno

from hearth.errors import HearthError
from hearth.store import Database, pairings
from hearth.store.pairings import Role
from hearth.text.terms import tidy
from hearth.visit import moment

MAX_NAME_LENGTH = 200


class NoSuchDeviceError(HearthError):
    def __init__(self, device_id: str) -> None:
        super().__init__(f"There is no device {device_id[:40]!r}; `hearth pairings` lists them.")


class Invitation(NamedTuple):
    origin: str
    code: str

    @property
    def link(self) -> str:
        """The code is in the fragment, so it never reaches a reverse proxy or its log."""
        return f"{self.origin}/pair#{self.code}"

    def qr_rows(self) -> list[str]:
        """The link as a QR code with its margin, in rows of 1 for dark and 0 for light."""
        return ["".join(map(str, row)) for row in segno.make_qr(self.link).matrix_iter()]


def listing(db: Database) -> list[dict[str, Any]]:
    return [
        {
            "id": device.id,
            "name": device.name,
            "role": device.role,
            "paired_at": moment(device.at),
            "used_at": device.used_at and moment(device.used_at),
        }
        for device in pairings.read(db)
    ]


def new_token(db: Database, name: str, role: Role) -> str:
    """Make a token for a program, which cannot pair by following a link."""
    return pairings.add(db, checked_name(name), role).token


def change(db: Database, device_id: str, name: str | None = None, role: Role | None = None) -> None:
    if pairings.find(db, device_id) is None:
        raise NoSuchDeviceError(device_id)
    if name is not None:
        pairings.rename(db, device_id, checked_name(name))
    if role is not None:
        pairings.set_role(db, device_id, role)


def revoke(db: Database, device_id: str) -> None:
    if not pairings.revoke(db, device_id):
        raise NoSuchDeviceError(device_id)


def checked_name(typed: str) -> str:
    if len(typed) > MAX_NAME_LENGTH or not (name := tidy(typed)):
        raise HearthError(f"A device needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    return name
