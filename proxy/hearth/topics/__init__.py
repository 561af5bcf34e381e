"""The public tree of topics, the user's marks on it, and the filing of texts under it."""

from hearth.topics.classifier import Classifier
from hearth.topics.policy import DOUBTFUL, Mark, Policy
from hearth.topics.taxonomy import Taxonomy, Topic, lineage, parent

__all__ = ["DOUBTFUL", "Classifier", "Mark", "Policy", "Taxonomy", "Topic", "lineage", "parent"]
