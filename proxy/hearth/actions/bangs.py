"""Adding and removing the user's own bangs."""

from msgspec import Struct

from hearth.errors import HearthError
from hearth.rules.bangs import make_bang, parse_trigger
from hearth.store import Database
from hearth.store.bangs import OWN, Bang, add_own


class AddedBang(Struct):
    bang: Bang
    previous: Bang | None  # the user's bang that it replaced


def add_bang(db: Database, trigger: str, template: str, name: str = "") -> AddedBang:
    bang = make_bang(trigger, name, template)
    return AddedBang(bang, add_own(db, bang))


def remove_bang(db: Database, trigger: str) -> Bang:
    with db.transaction():
        if not (bang := OWN.get(db, parse_trigger(trigger))):
            raise HearthError("That is not one of your own bangs.")
        OWN.remove(db, bang.trigger)
    return bang
