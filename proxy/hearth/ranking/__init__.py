"""From a list of results to the order that suits this reader, with reasons."""

from hearth.ranking.ranker import Ranker, SiteHeat
from hearth.ranking.scoring import Ranked, Scoring, encode_results

__all__ = ["Ranked", "Ranker", "Scoring", "SiteHeat", "encode_results"]
