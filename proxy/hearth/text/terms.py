"""Text to terms: folded, stemmed, without function words, in any script."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

# Short on purpose: the long lists drop "ai", "computer" and "research".
FUNCTION_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being between both but
    by can could did do does each for from had has have he her here him his how i if in into is it
    its just me more most my no nor not of off on once only or other our out over own s same she
    should so some such t than that the their them then there these they this those through to too
    under until up us very was we were what when where which while who whom why will with would you
    your""".split()  # noqa: SIM905
)

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uf900-\ufaff\U00020000-\U000323af"
)
# `\w` leaves out the vowel signs of Indic scripts, which would cut their words apart.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:\+\+|#)?)")
_INSIDE_WORD = re.compile(f"(?<={_LETTER}){_LETTER}")
# Marks that a word is written with or without, and that would otherwise cut it apart.
_ACCENTS = re.compile(
    "(?<=[a-z\u0370-\u03ff])[\u0300-\u036f]+"  # Latin and Greek accents
    "|(?<=[\u0400-\u04ff])\u0301"  # Cyrillic stress
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]"  # Hebrew, Arabic vowels
    "|[\u00ad\u200d\u2060]"  # the soft hyphen and the joiners
)

_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)
_stemmer_lock = threading.Lock()  # a PyStemmer object must not be entered by two threads


def fold(text: str) -> str:
    """Remove the differences of case, width and accent."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def words(text: str) -> list[str]:
    """Folded words in order; scripts without spaces give overlapping pairs of characters."""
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


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word not in FUNCTION_WORDS]


def tidy(text: str) -> str:
    """One line of text, without the control characters that a terminal would obey."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())
