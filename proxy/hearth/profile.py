"""One user's open profile: what every part of Hearth is handed."""

import hashlib
import os
import threading
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from hearth.config import ConfigFile
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.store import Database, marks, pages
from hearth.store.keys import open_database
from hearth.topics import Classifier, Policy, Taxonomy

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder

DOWNLOADING = "The language model is still being downloaded."


@dataclass(frozen=True)
class Reader:
    """The encoder, with the classifier built on it."""

    encoder: "Encoder"
    classifier: Classifier
    version: str  # changes when vectors or filing would


class Profile:
    def __init__(self, folders: Folders, db: Database) -> None:
        self.folders = folders
        self.db = db
        self.config = ConfigFile(folders.config)
        self.reader_problem: str | None = None
        self._reader: Reader | None = None
        self._policy: Policy | None = None
        self._counts: tuple[int, dict[str, int]] = -1, {}
        self._loading = threading.Lock()

    @classmethod
    def open(cls, folders: Folders | None = None, passphrase: str | None = None) -> "Profile":
        folders = folders or Folders.of_user()
        passphrase = passphrase or os.environ.get("HEARTH_PASSPHRASE")
        return cls(folders, open_database(folders, passphrase))

    @property
    def taxonomy(self) -> Taxonomy:
        return _taxonomy()

    @property
    def reader(self) -> Reader | None:
        """Loaded on first use. None when there is no model, and `reader_problem` says why."""
        if self._reader is None and self.reader_problem is None:
            self.load_model()
        return self._reader

    def load_model(self) -> None:
        """Load the model, or try again. Other threads wait for loading, but not for a download."""
        from hearth.net.model import find_model

        with self._loading:
            if self._reader is not None:
                return
            config = self.config.read()
            try:
                if find_model(config.ranking.model) is None:
                    self.reader_problem = self.reader_problem or DOWNLOADING
                self._reader = load_reader(config.ranking.model, config.network.socks)
                self.reader_problem = None
            except HearthError as error:
                self.reader_problem = str(error)

    def policy(self) -> Policy:
        current, policy = marks.read(self.db), self._policy
        if policy is None or policy.marks != current:
            policy = self._policy = Policy(self.taxonomy, current)
        return policy

    def sealed_topics(self) -> list[str]:
        """Every topic with pages that is sealed, a former taxonomy's included."""
        return list(filter(self.policy().is_sealed, self.pages_by_topic()))

    def pages_by_topic(self) -> dict[str, int]:
        revision = self.db.version().revision
        counted_at, counts = self._counts
        if counted_at != revision:
            counts = pages.count_by_topic(self.db)
            self._counts = revision, counts
        return counts

    def require_topic(self, path: str) -> str:
        """The taxonomy's spelling of a topic that a person typed."""
        for known in self.taxonomy.topics:
            if known.casefold() == path.strip("/ ").casefold():
                return known
        raise HearthError(f"There is no topic {path[:80]!r}; write it like Science/Biology.")

    def topic_of_query(self, text: str) -> str | None:
        """In doubt between a sealed topic and an open one, the sealed one."""
        if (reader := self.reader) is None:
            return None
        vector, policy = reader.encoder.encode_one(text), self.policy()
        topic = reader.classifier.file_query(text, vector)
        if policy.is_sealed(topic):
            return topic
        return reader.classifier.sealed_rival(vector, topic, policy) or topic

    def close(self) -> None:
        self.db.close()


@cache
def load_reader(model: str, socks: str | None = None) -> Reader:
    from hearth.net.model import assets_folder, fetch_model
    from hearth.text.encoder import Encoder

    files = fetch_model(model, socks)
    with files.model.open("rb") as weights:
        fingerprint = hashlib.file_digest(weights, "sha256").hexdigest()[:8]
    encoder = Encoder(files.model, files.tokenizer)
    classifier = Classifier(_taxonomy(), encoder, assets_folder() / fingerprint)
    return Reader(encoder, classifier, f"{fingerprint}-{classifier.version[:8]}")


_taxonomy = cache(Taxonomy.load)
