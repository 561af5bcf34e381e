"""A worked example of UPS, random problems, and brute force to check them against."""

from itertools import product

from hypothesis import strategies as st

from hearth.privacy.generalise import QueryProfile
from hearth.privacy.risk import Costs, within
from hearth.privacy.tree import Tree

NODES = [
    "",
    "Arts",
    "Sports",
    "Health",
    "Arts/Music",
    "Arts/Film",
    "Sports/Football",
    "Sports/Skating",
    "Health/Fitness",
    "Health/Addiction",
    "Sports/Skating/Figure",
    "Sports/Skating/Speed",
]


def named(by_id):
    return {NODES[index]: value for index, value in by_id.items()}


def nodes(*ids):
    return frozenset(NODES[index] for index in ids)


TREE = Tree(named({4: 24, 5: 16, 6: 24, 8: 16, 9: 4, 10: 4, 11: 12}))
COSTS = Costs(TREE, named({9: 3, 10: 1}))
SUPPORT = named({4: 8, 5: 2, 6: 3, 8: 1, 9: 2, 10: 5, 11: 1})
QUERY_A = QueryProfile(TREE, named({4: 6, 6: 8, 9: 2, 10: 1, 11: 3}))
SEED_A = QueryProfile(TREE, named({4: 8, 6: 3, 9: 2, 10: 5, 11: 1}))
SEED_B = QueryProfile(TREE, named({10: 5, 11: 1}))


def bound(costs, threshold):
    return lambda shown: within(costs.risk(shown), threshold)


def subtrees(seed, node=""):
    choices = [[frozenset(), *subtrees(seed, child)] for child in seed.children.get(node, ())]
    return [frozenset([node]).union(*parts) for parts in product(*choices)]


@st.composite
def problems(draw):
    """A seed profile, costs and a threshold, small enough to enumerate."""
    path = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join)
    paths = draw(st.sets(path, min_size=3, max_size=9)) | {"z"}
    leaves = sorted(p for p in paths if not any(other.startswith(p + "/") for other in paths))
    weight = st.integers(1, 9)
    tree = Tree({leaf: draw(weight) for leaf in leaves} | {"unread": 40})
    topics = draw(st.lists(st.sampled_from(leaves), min_size=2, max_size=6, unique=True))
    seed = QueryProfile(tree, {topic: draw(weight) for topic in topics})
    markable = st.sampled_from(sorted(tree.spanning(leaves) - {""}))
    costs = Costs(tree, draw(st.dictionaries(markable, weight, min_size=1, max_size=5)))
    return seed, costs, draw(st.sampled_from([0.02, 0.1, 0.2, 0.3, 0.5, 0.8]))
