"""Recommendations, all computed on the device."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hearth.recommend.ratings import RatingModel
    from hearth.recommend.recommender import Recommender

__all__ = ["RatingModel", "Recommender"]

_MODULES = {"RatingModel": "ratings", "Recommender": "recommender"}


def __getattr__(name: str) -> object:
    """Import the public classes on first use, so that quick commands need not load SciPy."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
