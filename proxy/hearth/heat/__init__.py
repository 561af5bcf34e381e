"""Heat diffusion: the one kernel, and a graph of named nodes on top of it."""

from hearth.heat.kernel import Graph, HeatGraph

__all__ = ["Graph", "HeatGraph"]
