"""Whether a query plainly asks for a page, a past search or a site.

Someone who types a town's name has not asked for the debt advice that they read in that town.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hearth.text.terms import ENGLISH, terms, words
from hearth.text.urls import registrable_domain

if TYPE_CHECKING:
    from hearth.text.languages import LanguageDetector

MOST_OF_IT = 0.6  # of the characters, when typing from the start
ENOUGH_WORDS = 2
ENOUGH_PAIRS = 6  # in a script without spaces, where each two characters are a term
ENOUGH_LETTERS = 5  # of a rare word


def quotes(query: str, text: str, language_of: Callable[[str], str]) -> bool:
    """The query spells most of the text from its start, or is two or more of its words."""
    if _spells_most(" ".join(words(query)), " ".join(words(text))):
        return True
    if len(query.split()) < ENOUGH_WORDS and len(words(query)) < ENOUGH_PAIRS:
        return False
    language = language_of(text)
    asked = set(terms(query, language))
    return len(asked) >= ENOUGH_WORDS and asked <= set(terms(text, language))


def singles_out(query: str, text: str, languages: "LanguageDetector") -> bool:
    """The query, perhaps half typed, has a rare word of an English text, such as "ripgrep"."""
    typed, written = words(query), words(text)
    if not typed or not set(typed[:-1]) <= set(written):
        return False
    if not any(word.startswith(typed[-1]) for word in written):
        return False
    rare = (word for word in typed if len(word) >= ENOUGH_LETTERS)
    return not all(map(languages.is_english_word, rare)) and languages.detect(text) == ENGLISH


def names_site(query: str, site: str) -> bool:
    """The query has every word of the host name before its suffix, or spells most of them."""
    suffix = registrable_domain(site).partition(".")[2]
    name = words(site.removesuffix(suffix))
    typed = words(query.rpartition("://")[2].removeprefix("www."))
    return set(name) <= set(typed) or any(
        _spells_most("".join(typed), "".join(whole)) for whole in (name, words(site))
    )


def _spells_most(typed: str, whole: str) -> bool:
    return bool(typed) and whole.startswith(typed) and len(typed) >= MOST_OF_IT * len(whole)
