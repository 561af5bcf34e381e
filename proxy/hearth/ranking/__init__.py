"""From a list of results to the order that suits this reader, with reasons."""

from hearth.ranking.meaning import encode_results
from hearth.ranking.ranker import Ranker, SiteHeat
from hearth.ranking.scoring import Ranked, Scoring
from hearth.ranking.uih import Cluster
from hearth.ranking.weights import Weights

__all__ = ["Cluster", "Ranked", "Ranker", "Scoring", "SiteHeat", "Weights", "encode_results"]
