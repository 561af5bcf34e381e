"""Text to terms: folded, stemmed, without function words, in any script."""

import re
import threading
import unicodedata
from functools import cache, lru_cache

import Stemmer

from hearth.text.function_words import FUNCTION_WORDS_BY_LANGUAGE

ENGLISH = "en"
FUNCTION_WORDS = frozenset(FUNCTION_WORDS_BY_LANGUAGE[ENGLISH].split())

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uf900-\ufaff\U00020000-\U000323af"
)
# `\w` leaves out the vowel signs of Indic scripts, which would cut their words apart.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:\+\+|#)?)")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#)?")
_INSIDE_WORD = re.compile(f"(?<={_LETTER}){_LETTER}")
# Marks that a word is written with or without, and that would otherwise cut it apart.
_ACCENTS = re.compile(
    "(?<=[a-z\u0370-\u03ff])[\u0300-\u036f]+"  # Latin and Greek accents
    "|(?<=[\u0400-\u04ff])\u0301"  # Cyrillic stress
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]"  # Hebrew, Arabic vowels
    "|[\u00ad\u200d\u2060]"  # the soft hyphen and the joiners
)

_stemmer_lock = threading.Lock()  # a PyStemmer object must not be entered by two threads


def fold(text: str) -> str:
    """Remove the differences of case, width and accent."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def words(text: str) -> list[str]:
    """Folded words in order; scripts without spaces give overlapping pairs of characters."""
    if text.isascii():  # several times faster
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for unspaced, word in _WORD.findall(fold(text)):
        if word:
            found.append(word)
        else:
            found.extend(unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1)))
    return found


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the phrase occurs without starting or ending in the middle of a word."""
    return any(
        not (_INSIDE_WORD.match(text, found.start()) or _INSIDE_WORD.match(text, found.end()))
        for found in re.finditer(re.escape(phrase), text)
    )


def has_run(found: list[str], run: list[str]) -> bool:
    """Whether the words or terms of `run` stand in `found`, side by side and in order."""
    return any(found[start : start + len(run)] == run for start in range(len(found)))


@lru_cache(maxsize=20_000)
def stem(word: str, language: str = ENGLISH) -> str:
    with _stemmer_lock:
        return str(_stemmer(language).stemWord(word))


def terms(text: str, language: str = ENGLISH) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    skipped = _function_words(language)
    return [stem(word, language) for word in words(text) if word not in skipped]


def index_terms(text: str, language: str) -> list[str]:
    """A page's terms, followed by the further stems that the page's own language gives.

    The language of a short query is often mistaken, so a page must be found under both.
    """
    usual = terms(text)
    if language == ENGLISH:
        return usual
    known = set(usual)
    return usual + [term for term in terms(text, language) if term not in known]


def without_function_words(text: str, language: str) -> str:
    """For code that goes on to read the text as English, which has its own ones taken out later."""
    if language == ENGLISH:
        return text
    skipped = _function_words(language)
    return _WORD.sub(lambda word: "" if fold(word[0]) in skipped else word[0], text)


@cache
def _function_words(language: str) -> frozenset[str]:
    """English ones turn up in pages of every language."""
    return FUNCTION_WORDS.union(fold(FUNCTION_WORDS_BY_LANGUAGE.get(language, "")).split())


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    try:
        return Stemmer.Stemmer(language, maxCacheSize=0)
    except KeyError:  # Snowball has none for this language
        return _stemmer(ENGLISH)


def tidy(text: str) -> str:
    """One line of text, without the control characters that a terminal would obey."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())
