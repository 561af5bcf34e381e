"""Recommendations, all computed on the device."""

from hearth.recommend.ratings import RatingModel
from hearth.recommend.recommender import Recommender

__all__ = ["RatingModel", "Recommender"]
