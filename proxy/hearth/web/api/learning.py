"""Reporting visits, clicks and searches, and the status of learning."""

from asyncio import to_thread
from typing import Annotated, Any

from msgspec import Meta, Struct

from hearth.actions.clicks import record_click
from hearth.app import Hearth
from hearth.errors import HearthError
from hearth.importers.following import set_paused
from hearth.importers.formats import parse_visit
from hearth.learning.intake import PAUSED, Tally, kept_text, record, record_search
from hearth.learning.site_filing import with_site_topic
from hearth.profile import Profile
from hearth.search.request import query_text
from hearth.store import Database, history, site_topics
from hearth.text.urls import site_of, without_secrets
from hearth.topics import DOUBTFUL
from hearth.visit import Rank, Visit

Visits = Annotated[list[Any], Meta(max_length=5000)]
Pages = Annotated[list[Any], Meta(max_length=1000)]
Queries = Annotated[list[str], Meta(max_length=1000)]


class ClickedResult(Struct):
    query: str
    url: str
    title: str | None = None
    text: str | None = None
    rank: Rank | None = None
    engine_rank: Rank | None = None
    view: str | None = None  # the id of the results page
    shown: Annotated[list[Rank], Meta(max_length=1000)] | None = None


def status(hearth: Hearth) -> object:
    profile = hearth.profile
    return history.status(profile.db)._asdict() | {
        "paused": PAUSED.get(profile.db),
        "ready": hearth.background.warm.is_set(),
        "threshold": profile.config.read().privacy.threshold,
        "problem": hearth.background.problem
        or hearth.models.problem
        or hearth.models.languages_problem,
    }


def add_visits(profile: Profile, *, visits: Visits) -> object:
    return _counts(record(profile, _parsed(visits), live=True))


async def add_click(hearth: Hearth, click: ClickedResult) -> object:
    visit = Visit(
        url=click.url,
        title=click.title,
        text=click.text,
        query=query_text(click.query),
        rank=click.rank,
        engine_rank=click.engine_rank,
    )
    outcome = await hearth.searcher.recall(click.view) if click.view else None
    return _counts(await to_thread(record_click, hearth.profile, visit, outcome, click.shown))


def add_search(profile: Profile, *, query: str) -> None:
    """Separate from searching, because a GET may have been provoked by a redirect."""
    record_search(profile, query_text(query))


def pause(db: Database, *, paused: bool) -> object:
    set_paused(db, paused)
    return {"paused": paused}


def classify(
    hearth: Hearth, *, pages: Pages | None = None, queries: Queries | None = None
) -> object:
    model, policy, topics = hearth.models.current(), hearth.profile.policy(), {}

    def topic_of_page(page: Visit) -> str | None:
        url = without_secrets(page.url)
        topic = model.classifier.file_page(*kept_text(page), url).topic if model else None
        return with_site_topic(policy, site_topics.topic_of(hearth.profile.db, site_of(url)), topic)

    if pages is None and queries is None:
        raise HearthError('Send "pages" or "queries".')
    if pages is not None:
        topics["pages"] = [topic_of_page(page) for page in _parsed(pages)]
    if queries is not None:
        topics["queries"] = [
            model.topic_of_query(text, policy) if model else None
            for text in map(query_text, queries)
        ]
    return {
        kind: [
            {
                "topic": None if topic == DOUBTFUL else topic,
                "sealed": policy.names_sealed(topic),
                "private": policy.is_sealed(topic),
            }
            for topic in found
        ]
        for kind, found in topics.items()
    }


def _counts(tally: Tally) -> object:
    return tally.totals() | {"reasons": dict(tally.skipped)}


def _parsed(records: list[Any]) -> list[Visit]:
    visits = []
    for number, fields in enumerate(records, 1):
        try:
            visits.append(parse_visit(fields))
        except HearthError as error:
            raise HearthError(f"Item {number}: {error}") from None
    return visits
