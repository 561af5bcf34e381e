"""Whether a text is English enough for the encoder, which gives a vector to anything."""

import re
from collections.abc import Set

from hearth.text.terms import FUNCTION_WORDS, stem, words

LONGEST_NAME = 3  # words; a shorter text may be unfamiliar and still be English
LEAST_FAMILIAR = 0.26
_SAMPLE_CHARACTERS = 200

# The commonest words of other languages in Latin script, less those that English uses too.
_FOREIGN = frozenset(
    """der das und ist ein eine einen nicht mit fur auf von zu zum zur im bei wie oder sie ich
    le les des du une et est pour dans sur avec vous votre qui que au aux pas
    el del una por para como es se su sus un il della di che gli sono delle nel dei
    uma nao em dos na voce het een voor op niet zijn en och att som pa av og ikke til
    jak dla nie jest ze ve bir icin ile yang untuk dengan cua va cac ja""".split()  # noqa: SIM905
)
# What any site calls its own parts. "Welcome" or "Contact us" says nothing about a subject.
_FURNITURE = frozenset(
    """access account app aspx attention bad cart check checkout conditions confirm confirmation
    contact cookie cookies create dashboard default denied document error faq forbidden forgot found
    gateway help home homepage htm html inbox index loading log login logout main moment new
    notifications order overview page password php please policy privacy profile redirect
    redirecting register required reset results search service settings sign signin signup site
    support tab terms thank thanks unavailable untitled use verify wait website
    welcome""".split()  # noqa: SIM905
)
_LATIN = re.compile(r"[a-z0-9+#]+")
_UNPRONOUNCEABLE = re.compile(r"[^\daeiouy]{6}|^[^\daeiouy]{5}|(\d[a-z]+){3}")


def is_furniture(word: str) -> bool:
    return word in _FURNITURE or word in FUNCTION_WORDS or word.isdigit() or len(word) < 2


def is_english(text: str, vocabulary: Set[str]) -> bool:
    """`vocabulary` holds the stems of everyday English words."""
    found = [word for word in words(text[:_SAMPLE_CHARACTERS]) if not word.isdigit()]
    familiar = foreign = garbled = 0
    for word in found:
        if word in _FOREIGN or not _LATIN.fullmatch(word):
            foreign += 1
        elif word in FUNCTION_WORDS or stem(word) in vocabulary:
            familiar += len(word) > 2  # every language has "a", "in" and "so"
        elif _UNPRONOUNCEABLE.search(word):
            garbled += 1
    long_words = sum(len(word) > 2 for word in found)
    if long_words <= LONGEST_NAME:
        return 2 * (foreign + garbled) < len(found) + bool(familiar)
    return familiar - foreign >= LEAST_FAMILIAR * long_words
