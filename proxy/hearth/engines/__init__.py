"""Outside search engines: one file each, with paging, deadlines and cool-down shared."""

from hearth.engines.adapter import Kind
from hearth.engines.engine import KINDS, Engine
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Category, Extras, Query, Result, TimeRange
from hearth.engines.source import BeforeRequest, Paging, Source

__all__ = [
    "KINDS",
    "BeforeRequest",
    "Category",
    "Engine",
    "EngineError",
    "Extras",
    "Failure",
    "Kind",
    "Paging",
    "Query",
    "Result",
    "Source",
    "TimeRange",
]
