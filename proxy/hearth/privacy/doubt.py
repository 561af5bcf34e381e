"""Whether a query's own text rules out a hint."""

import numpy as np

from hearth.profile import Reader
from hearth.text.terms import terms
from hearth.topics import Policy, Taxonomy
from hearth.topics.classifier import LEAST_CLOSENESS

MOST_TERMS = 4  # a longer query has said what it means
SEAL_MARGIN = 0.1  # a sealed topic whose cosine is this near to the best one's may be the true one


def objection(
    query: str, topic: str | None, reader: Reader, taxonomy: Taxonomy, policy: Policy
) -> str | None:
    """Why this query, filed under `topic`, must go out bare."""
    if policy.is_sealed(topic):
        return "the query is on a sealed subject"
    if not reader.classifier.is_readable(query):
        return "Hearth cannot read the query well enough to know that it is safe"
    if policy.marks and _is_near_a_seal(query, topic, reader, taxonomy, policy):
        return "the query is close to a sealed subject"
    if len(set(terms(query))) > MOST_TERMS:
        return "the query is long enough to be clear"
    return None


def _is_near_a_seal(
    query: str, topic: str | None, reader: Reader, taxonomy: Taxonomy, policy: Policy
) -> bool:
    """The classifier leans towards the default seals, but knows nothing of the user's marks.

    So look again at the side that it chose, for a sealed topic that was nearly as good.
    """
    classifier, topics = reader.classifier, taxonomy.topics
    side = topic is not None and topics[topic].sealed
    on_side = np.array([topics[path].sealed == side for path in classifier.paths])
    sealed = np.array([policy.is_sealed(path) for path in classifier.paths])
    scores = classifier.scores(reader.encoder.encode_one(query))
    bar = max(scores[on_side].max() - SEAL_MARGIN, LEAST_CLOSENESS)
    return bool((scores[on_side & sealed] >= bar).any())
