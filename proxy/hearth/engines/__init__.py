"""Outside search engines: an adapter for each, with paging, pacing and pauses written once."""

from hearth.engines.adapter import Kind
from hearth.engines.engine import KINDS, Engine
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Category, Extras, Query, Result, TimeRange
from hearth.engines.pacing import Priority
from hearth.engines.paging import Pager
from hearth.engines.source import OnSent, Source

__all__ = [
    "KINDS",
    "Category",
    "Engine",
    "EngineError",
    "Extras",
    "Failure",
    "Kind",
    "OnSent",
    "Pager",
    "Priority",
    "Query",
    "Result",
    "Source",
    "TimeRange",
]
