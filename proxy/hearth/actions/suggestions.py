"""The sites and past searches that go with a query. A sealed query may show its own subject."""

from typing import Any

from hearth.app import Hearth
from hearth.privacy.visibility import Visibility
from hearth.search.request import query_text


def top_sites(hearth: Hearth, typed: str, visibility: Visibility) -> list[dict[str, Any]]:
    text = query_text(typed)
    scoring = hearth.ranker.begin(text, visibility=visibility.beside_query(text))
    return [site._asdict() for site in hearth.personaliser.top_sites(scoring.context)]


def related_searches(hearth: Hearth, typed: str, visibility: Visibility) -> list[dict[str, Any]]:
    text = query_text(typed)
    found = hearth.advisor.related_queries(text, visibility.beside_query(text))
    return [search._asdict() for search in found]
