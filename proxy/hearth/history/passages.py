"""Choosing the part of a page's text to show under its title."""

import re
from collections.abc import Collection
from itertools import islice

from hearth.text.terms import fold

LENGTH = 240
_LEAD = 60  # characters before the first match
_PLACES_PER_TERM = 20


def best_passage(text: str, terms: Collection[str]) -> str:
    """The passage with most of the terms, or the start of the text if it has none."""
    folded = fold(text)  # may be a few characters shorter or longer, which the lead allows for
    places = sorted((place, term) for term in terms for place in _places(folded, term))

    def terms_from(start: int) -> int:
        return len({term for place, term in places if 0 <= place - start < LENGTH - _LEAD})

    best = max((place for place, _ in places), key=terms_from, default=0)
    start = max(0, best * len(text) // max(1, len(folded)) - _LEAD)
    passage = text[start : start + LENGTH]
    if start:
        passage = "… " + re.sub(r"^\S{,20} ", "", passage)
    if start + LENGTH < len(text):
        passage = re.sub(r" \S{,20}$", "", passage) + " …"
    return passage


def marked(text: str, terms: Collection[str]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a word that matches."""
    starts = tuple(map(_as_written, terms))
    return [(piece, fold(piece).startswith(starts)) for piece in re.split(r"(\w+)", text)]


def _places(folded: str, term: str) -> list[int]:
    found = (match.start() for match in re.finditer(re.escape(_as_written(term)), folded))
    at_a_word = (at for at in found if not (folded[at - 1 : at].isalpha() and term.isascii()))
    return list(islice(at_a_word, _PLACES_PER_TERM))


def _as_written(term: str) -> str:
    """A stem as a prefix of its words: without the `i` that the stemmer puts for a final `y`."""
    return term.removesuffix("i") if len(term) > 3 else term
