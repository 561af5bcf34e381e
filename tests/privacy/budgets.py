"""Budgets over a regular taxonomy: A to D, each with A/0 to A/3, each with A/0/0 to A/0/3."""

from itertools import product

from hypothesis import strategies as st

from hearth.privacy.budget import Budget
from hearth.topics import Policy, Taxonomy, Topic, lineage

LEAVES = ["/".join(steps) for steps in product("ABCD", "0123", "0123")]
PATHS = sorted({step for leaf in LEAVES for step in lineage(leaf)})
SEALED = [path for path in PATHS if path.startswith(("D", "A/0/3"))]
TAXONOMY = Taxonomy(Topic(path, path, "", path, (), path in SEALED) for path in PATHS)
TEN = ["A/0/0", "A/0/1", "A/1/0", "A/2", "A/2/0", "B/0/0", "B/1/0", "B/2/0", "C/0/0", "C/1/0"]

topics = st.sampled_from(PATHS)
page_counts = st.dictionaries(topics, st.integers(1, 20), min_size=8, max_size=30)
relevances = st.dictionaries(topics, st.integers(1, 9), min_size=15, max_size=30)
thresholds = st.sampled_from([0.03, 0.1, 0.3, 1])


def budget(pages=None, told=None, marks=None):
    pages = dict.fromkeys(TEN, 3) if pages is None else pages
    return Budget(TAXONOMY, Policy(TAXONOMY, marks or {}), pages, told or {})
