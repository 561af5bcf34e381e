"""Telling whether a search spells a site's name, as "Ashley Madison login" does."""

import re
from contextlib import suppress

from hearth.text.terms import FUNCTION_WORDS, fold
from hearth.text.urls import is_public_suffix, registrable_domain

_MAX_WORDS = 5
_WORD = re.compile(r"[^\W_]+")


def name_of(site: str) -> str:
    """The site without its public suffix and punctuation: `docspython` for docs.python.org.

    The suffix stays where the rest would say too little, as in x.com and about.com.
    """
    suffix = "" if is_public_suffix(site) else registrable_domain(site).partition(".")[2]
    name = letters_of(site.removesuffix(f".{suffix}"))
    is_telling = len(name) > 2 and name not in FUNCTION_WORDS and not name.isdigit()
    return name if is_telling else letters_of(site)


def has_word(text: str, word: str) -> bool:
    return word in _WORD.findall(fold(text))


def names_spelled_in(text: str) -> set[str]:
    """Every run of up to five whole words, joined as in `name_of`."""
    words = _WORD.findall(fold(text))
    return {
        "".join(words[start : start + length])
        for start in range(len(words))
        for length in range(1, _MAX_WORDS + 1)
    }


def spells(text: str, name: str) -> bool:
    # The first test is quick, and rules out nearly every text.
    return name in "".join(_WORD.findall(fold(text))) and name in names_spelled_in(text)


def letters_of(host: str) -> str:
    """The whole host without punctuation: `weathercom` for weather.com."""
    with suppress(UnicodeError):
        host = host.encode().decode("idna")
    return "".join(_WORD.findall(fold(host)))
