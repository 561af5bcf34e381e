"""Turns stored visits into a profile: encodes, files and indexes each page."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from filelock import FileLock

from hearth.profile import Profile, Reader
from hearth.ranking import Ranker
from hearth.ranking.worth import page_worth
from hearth.store import filings, history, queries
from hearth.store.filings import Filing, Unlearned
from hearth.store.queries import PastQuery
from hearth.text.terms import terms
from hearth.text.vectors import Vectors, quantise
from hearth.topics import Policy

_BATCH = 200

logger = logging.getLogger(__name__)


class Learner:
    def __init__(self, profile: Profile, ranker: Ranker) -> None:
        self._profile = profile
        self._ranker = ranker
        # A server and an import take turns, so no page is encoded twice.
        self._turn = FileLock(profile.folders.data / "learn.lock")

    def drain(self, on_progress: Callable[[int], object] = lambda pending: None) -> None:
        """Learn all that is pending, on more than one core."""
        with ThreadPoolExecutor(3) as threads:
            while self.step(threads):
                on_progress(history.pending(self._profile.db))
        self._ranker.maintain()

    def step(self, threads: ThreadPoolExecutor | None = None) -> bool:
        """Learn one batch, and say whether there was any."""
        db = self._profile.db
        if not history.has_pending(db):
            return False
        reader, policy = self._profile.reader, self._profile.policy()
        version = reader.version if reader else ""
        each = threads.map if threads else map
        with self._turn:
            pages = filings.unlearned(db, _BATCH)
            filed = list(each(partial(_file, reader, policy), pages))
            asked = list(each(partial(self._file_query, policy), queries.unlearned(db, _BATCH)))
            with db.change() as revision:
                for page, filing in zip(pages, filed, strict=True):
                    filings.save(db, page, filing, version, revision)
                for query in asked:
                    queries.file(db, query, version)
        return True

    def catch_up(self) -> None:
        """After a change of model or taxonomy, queue what the former one filed."""
        if reader := self._profile.reader:
            filings.queue_outdated(self._profile.db, reader.version)

    def _file_query(self, policy: Policy, query: PastQuery) -> PastQuery:
        topic = self._profile.topic_of_query(query.text)
        return query._replace(topic=_never_unsealed(policy, query.topic, topic))


def read_page(reader: Reader, title: str, text: str, url: str) -> tuple[str | None, Vectors]:
    """A page's topic and vector, from that page alone."""
    said = reader.classifier.page_text(title, text, url)
    vector = reader.encoder.encode_one(said)
    return reader.classifier.file_page(said, vector), vector


def _file(reader: Reader | None, policy: Policy, page: Unlearned) -> Filing:
    topic, vector = page.former_topic, None
    try:
        if reader:
            topic, vector = read_page(reader, page.title, page.text, page.url)
    except Exception as error:  # one page must not stop the rest; the message could quote it
        logger.warning("A page could not be read (%s) and stays unfiled.", type(error).__name__)
    last_at = max((visit.at for visit in page.visits), default=0) or page.added_at
    return Filing(
        topic=_never_unsealed(policy, page.former_topic, topic),
        worth=page_worth(page.visits, last_at, bookmarked=page.bookmarked, rating=page.rating),
        last_at=last_at,
        title_terms=terms(f"{page.title} {page.site}"),
        text_terms=terms(page.text),
        vector=None if vector is None else quantise(vector).tobytes(),
    )


def _never_unsealed(policy: Policy, former: str | None, new: str | None) -> str | None:
    """Only the user takes something out from under a seal."""
    return former if policy.is_sealed(former) and not policy.is_sealed(new) else new
