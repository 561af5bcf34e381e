"""What Hearth knows about each model: how to run it, what it reads, and when to believe it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from hearth.text.terms import ENGLISH
from hearth.text.vectors import Pooling

# A title is all that an imported page has. A passage is from further down in a page's text.
Kind = Literal["title", "opening", "passage", "query"]


@dataclass(frozen=True)
class Thresholds:
    """Levels of suspicion, as the classifier defines it. benchmarks/sealing.py measures them."""

    doubt: float  # narrow suspicion above which a text is kept private, though not filed
    narrow: float  # above this, or above the next, it is filed under a sealed topic
    broad: float


@dataclass(frozen=True)
class ModelDescription:
    name: str
    pooling: Pooling
    languages: frozenset[str]
    thresholds: Mapping[Kind, Thresholds]
    least_branch_share: float  # of the phrases' vote, for a few words to be filed in that branch


ENGLISH_MODEL = ModelDescription(
    name="Xenova/all-MiniLM-L6-v2",
    pooling="mean",
    languages=frozenset([ENGLISH]),
    thresholds={
        "title": Thresholds(doubt=-0.012, narrow=0.006, broad=-0.089),
        "opening": Thresholds(doubt=-0.016, narrow=-0.005, broad=-0.104),
        "passage": Thresholds(doubt=0.03, narrow=0.05, broad=-0.06),
        "query": Thresholds(doubt=0.004, narrow=0.005, broad=-0.075),
    },
    least_branch_share=0.16,
)

MULTILINGUAL_MODEL = ModelDescription(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    pooling="mean",
    languages=frozenset(
        """ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr
        ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()  # noqa: SIM905
    ),
    thresholds={
        "title": Thresholds(doubt=-0.005, narrow=0.05, broad=-0.102),
        "opening": Thresholds(doubt=-0.01, narrow=0.02, broad=-0.104),
        "passage": Thresholds(doubt=0.03, narrow=0.05, broad=-0.06),
        "query": Thresholds(doubt=-0.015, narrow=0.04, broad=-0.09),
    },
    least_branch_share=0.3,
)


def describe(name: str) -> ModelDescription:
    """A model of the user's own choosing is taken to behave like the default one."""
    return replace(ENGLISH_MODEL, name=name)
