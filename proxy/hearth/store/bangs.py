"""The bangs that the user added or imported."""

from typing import Annotated
from urllib.parse import quote

from msgspec import Meta, Struct

from hearth.errors import HearthError
from hearth.store.database import Database
from hearth.store.preferences import PreferenceMap
from hearth.text.urls import MAX_URL_LENGTH

MAX_OWN_BANGS = 500
WORDS = "%s"
PUNCTUATION = "/?#:@!$&'()*+,;=[]%"  # characters that need no escaping in an address

_Address = Annotated[str, Meta(pattern=r"^https?://[^/%]++[!-~]*\Z", max_length=MAX_URL_LENGTH)]


class Bang(Struct, omit_defaults=True):
    trigger: Annotated[str, Meta(pattern=r"^[\w.+#-]{1,40}\Z")]
    name: Annotated[str, Meta(min_length=1, max_length=500)]
    template: _Address  # ASCII, with %s for the words, and never in the host
    home: _Address  # where the bang leads when there are no other words
    plus: bool = False  # a space is + rather than %20
    verbatim: bool = False  # the words may hold / and ?, as when they are themselves an address

    def target(self, words: str) -> str:
        if not words:
            return self.home
        encoded = quote(words, PUNCTUATION if self.verbatim else "", errors="replace")
        return self.template.replace(WORDS, encoded.replace("%20", "+") if self.plus else encoded)


OWN = PreferenceMap("own bangs", Bang)
IMPORTED = PreferenceMap("imported bangs", Bang)


def add_own(db: Database, bang: Bang) -> Bang | None:
    """Returns the bang of the user's that it replaces."""
    with db.transaction():
        previous = OWN.get(db, bang.trigger)
        if previous is None and OWN.count(db) >= MAX_OWN_BANGS:
            raise HearthError(f"Hearth keeps at most {MAX_OWN_BANGS} bangs of your own.")
        OWN.put(db, {bang.trigger: bang})
    return previous
