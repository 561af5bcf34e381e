"""FTS5 expressions. The indexes hold `terms()`, so a query's own syntax never reaches them."""

from collections.abc import Iterable
from typing import Literal

_MAX_TERMS = 32


def matching(terms: Iterable[str], operator: Literal["AND", "OR"] = "AND") -> str:
    """An expression for all or any of the terms; with no terms it matches nothing."""
    distinct = list(dict.fromkeys(terms))[:_MAX_TERMS]
    return f" {operator} ".join(f'"{term}"' for term in distinct) or '""'
