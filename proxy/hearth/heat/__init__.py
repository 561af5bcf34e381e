"""Heat diffusion, and the user's graph of sites."""

from hearth.heat.kernel import HeatGraph

__all__ = ["HeatGraph"]
