"""A search engine on the device, and the sample web that the demo gives it."""

from hearth.embedded.engine import EmbeddedEngine

__all__ = ["EmbeddedEngine"]
