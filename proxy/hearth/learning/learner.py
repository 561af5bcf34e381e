"""Turns stored visits into a profile: encodes, files and indexes each page."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from filelock import FileLock

from hearth.learning.site_filing import with_site_topic
from hearth.learning.stock_bookmarks import is_stock_bookmark
from hearth.profile import Profile
from hearth.ranking.worth import page_worth
from hearth.store import Database, corrections, filings, history, queries, site_topics
from hearth.store.filings import Filing, Unlearned
from hearth.store.queries import PastQuery
from hearth.text.terms import ENGLISH, index_terms
from hearth.text.vectors import quantise
from hearth.topics import DOUBTFUL, Policy
from hearth.topics.model import LanguageModel, ModelLoader

if TYPE_CHECKING:
    from hearth.ranking.ranker import Ranker

_BATCH = 200

logger = logging.getLogger(__name__)


class Learner:
    def __init__(self, profile: Profile, models: ModelLoader, ranker: "Ranker") -> None:
        self._profile, self._models, self._ranker = profile, models, ranker

    def drain(self, on_progress: Callable[[int], object] = lambda pending: None) -> None:
        """Learn all that is pending, on more than one core, and bring the ranker up to date."""
        with ThreadPoolExecutor(3) as threads:
            while learn_batch(self._profile, self._models, threads):
                on_progress(history.pending(self._profile.db))
        self._ranker.maintain()

    def step(self) -> bool:
        return learn_batch(self._profile, self._models)

    def catch_up(self) -> None:
        """After a change of model or taxonomy, queue what the former one filed."""
        if model := self._models.current():
            filings.queue_outdated(self._profile.db, model.version)


def learn_batch(
    profile: Profile, models: ModelLoader, threads: ThreadPoolExecutor | None = None
) -> bool:
    """Learn one batch of pages and queries. Returns whether there was anything to learn."""
    db = profile.db
    if not history.has_pending(db):
        return False
    model, policy = models.current(), profile.policy()
    version = model.version if model else ""
    each = threads.map if threads else map
    # A server and an import take turns, so no page is encoded twice.
    with FileLock(profile.folders.data / "learn.lock"):
        pages = filings.unlearned(db, _BATCH)
        filed = list(each(partial(_file_page, model), pages))
        asked = list(each(partial(_file_query, model, policy), queries.unlearned(db, _BATCH)))
        if not (pages or asked):  # the other one has learned them meanwhile
            return False
        with db.change() as revision:
            placed = _placed(db, policy, zip(pages, filed, strict=True))
            filings.save(db, placed, version, revision)
            for query in asked:
                queries.file(db, query, version)
    return True


def _file_page(model: LanguageModel | None, page: Unlearned) -> Filing:
    # A bookmark that came with the browser can be found, but says nothing about the user.
    is_stock = not (page.visits or page.rating) and is_stock_bookmark(page.url)
    topic, vector, language = None if is_stock else page.former_topic, None, ENGLISH
    try:
        if model and not is_stock:
            topic, vector, language = model.classifier.file_page(page.title, page.text, page.url)
    except Exception as error:  # one page must not stop the rest; the message could quote it
        logger.warning("A page could not be read (%s) and stays unfiled.", type(error).__name__)
        topic = DOUBTFUL
    last_visit = max((visit.at for visit in page.visits), default=0)
    last_at = last_visit or page.bookmarked_at or page.added_at
    is_own_bookmark = page.bookmarked_at is not None and not is_stock
    return Filing(
        topic=topic,
        proposed_topic=None,
        worth=page_worth(page.visits, last_at, bookmarked=is_own_bookmark, rating=page.rating),
        last_at=last_at,
        title_terms=index_terms(f"{page.title} {page.site}", language),
        text_terms=index_terms(page.text, language),
        vector=None if vector is None else quantise(vector).tobytes(),
    )


def _placed(
    db: Database, policy: Policy, filed: Iterable[tuple[Unlearned, Filing]]
) -> list[tuple[Unlearned, Filing]]:
    """Apply the user's choices as they are now, since they may change while a page is read."""
    by_id = {page.id: (page, filing) for page, filing in filed}
    stored = corrections.of_ids(db, by_id.keys())  # without the pages forgotten meanwhile
    by_site = site_topics.topics_of(db, (now.site for now in stored))
    placed = []
    for now in stored:
        page, filing = by_id[now.page_id]
        topic = with_site_topic(policy, by_site.get(now.site), filing.topic)
        kept = _never_unsealed(policy, now.topic, topic)
        proposed = None if kept == topic or topic == DOUBTFUL else topic or ""
        placed.append((page, filing._replace(topic=now.chosen or kept, proposed_topic=proposed)))
    return placed


def _file_query(model: LanguageModel | None, policy: Policy, query: PastQuery) -> PastQuery:
    topic = model.topic_of_query(query.text, policy) if model else query.topic
    return query._replace(topic=_never_unsealed(policy, query.topic, topic))


def _never_unsealed(policy: Policy, former: str | None, new: str | None) -> str | None:
    """Keep a sealed topic, since only the user may unseal. A doubtful topic may be replaced."""
    return former if policy.names_sealed(former) and not policy.names_sealed(new) else new
