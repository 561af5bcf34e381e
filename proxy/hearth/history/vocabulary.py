"""The terms that occur in the history, for matching prefixes, compounds and typos."""

import re
import threading

from hearth.store import Database, page_search

LEAST_FOR_PREFIX = 3  # letters; scripts that write a syllable as one character need only one
LEAST_FOR_PART = 5  # or `art` would find `party`
LEAST_FOR_TYPO = 4
MOST_VARIANTS = 24

_SYLLABIC = re.compile("[\u0e00-\U000323af]")
_UMLAUT_SPELLED_OUT = re.compile("(?<=[aou])e")


class Vocabulary:
    """Holds all terms as one string, a line each: compact, and quick to scan for a fragment.

    Terms are only ever added, so make a new one after something was forgotten.
    """

    def __init__(self, db: Database) -> None:
        self._db, self._revision = db, db.version().revision
        self._lines = "\n".join(["", *page_search.indexed_terms(db), ""])
        self._added: set[str] = set()
        self._lock = threading.Lock()

    def catch_up(self) -> None:
        with self._lock:
            if (revision := self._db.version().revision) != self._revision:
                new = page_search.terms_filed_since(self._db, self._revision) - self._added
                self._lines += "".join(f"{term}\n" for term in sorted(new))
                self._added |= new
                self._revision = revision

    def variants(self, term: str) -> list[str]:
        """Other terms that may be meant: longer words, compounds, other spellings, and typos."""
        found = self._containing(term)
        if term.isalpha() and len(term) >= LEAST_FOR_TYPO:
            found += self._matching(_with_any_umlaut(term))
            if term not in found:
                found += self._matching(_within_one_edit(term))
        return sorted(set(found) - {term}, key=lambda other: (len(other), other))[:MOST_VARIANTS]

    def _containing(self, term: str) -> list[str]:
        if len(term) >= LEAST_FOR_PART or _SYLLABIC.match(term):
            return self._matching(re.escape(term), anywhere=True)
        return self._matching(f"{re.escape(term)}.*") if len(term) >= LEAST_FOR_PREFIX else []

    def _matching(self, pattern: str, *, anywhere: bool = False) -> list[str]:
        lines = self._lines
        if not anywhere:
            return [found[0][1:] for found in re.finditer(f"\n{pattern}(?=\n)", lines)]
        return [
            lines[lines.rfind("\n", 0, found.start()) + 1 : found.end()]
            for found in re.finditer(f"{pattern}.*", lines)
        ]


def _with_any_umlaut(term: str) -> str:
    """The index holds `ä` as `a`, while a page or the user may have written `ae`."""
    bare = _UMLAUT_SPELLED_OUT.sub("", term)
    return re.sub("[aou]", r"\g<0>e?", bare) + (".*" if bare != term else "")


def _within_one_edit(term: str) -> str:
    """One letter added, dropped, replaced or swapped with the next. The first is taken as right."""
    cuts = [(term[1:at], term[at:]) for at in range(1, len(term) + 1)]
    edits = [f"{head}.{tail}|{head}.?{tail[1:]}" for head, tail in cuts]
    swaps = [f"{head}{tail[1]}{tail[0]}{tail[2:]}" for head, tail in cuts[:-2]]
    return f"{term[0]}(?:{'|'.join(edits + swaps)})"
