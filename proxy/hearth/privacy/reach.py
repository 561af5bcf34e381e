"""Whether a hint's words would find the pages of a topic, judged by the taxonomy's own phrases."""

from functools import cache

from hearth.text.terms import terms
from hearth.topics import Topic


def reach(hinted: Topic, sought: Topic) -> float:
    """The share of one topic's phrases that have a term in common with another's hint."""
    hint, phrases = _terms(hinted.hint), _phrases(sought)
    return sum(not hint.isdisjoint(phrase) for phrase in phrases) / len(phrases)


@cache
def _phrases(topic: Topic) -> list[frozenset[str]]:
    return list(map(_terms, [f"{topic.name} {topic.description}", topic.hint, *topic.examples]))


@cache
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
