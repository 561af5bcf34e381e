"""The language model: an encoder with the classifier built on it, and loading it."""

import hashlib
import threading
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from hearth.config import ConfigFile
from hearth.errors import HearthError
from hearth.topics.classifier import Classifier
from hearth.topics.policy import Policy
from hearth.topics.taxonomy import bundled_taxonomy

if TYPE_CHECKING:
    from hearth.text.encoder import Encoder

DOWNLOADING = "The language model is still being downloaded."
NOT_DOWNLOADED = "The language model is not here yet; `hearth` downloads it."


@dataclass(frozen=True)
class LanguageModel:
    encoder: "Encoder"
    classifier: Classifier
    version: str  # changes when vectors or filing would

    def topic_of_query(self, text: str, policy: Policy) -> str | None:
        """In doubt between a sealed topic and an open one, the sealed one."""
        vector = self.encoder.encode_one(text)
        topic = self.classifier.file_query(text, vector)
        if policy.is_sealed(topic):
            return topic
        return self.classifier.sealed_rival(vector, topic, policy) or topic


class ModelLoader:
    """Holds the model that the settings name. Only `fetch` ever uses the network."""

    def __init__(self, config: ConfigFile) -> None:
        self.problem: str | None = None  # why there is no model
        self._config = config
        self._model: LanguageModel | None = None
        self._loading = threading.Lock()

    def current(self) -> LanguageModel | None:
        """The model, read from disk on first use. It never waits for a download."""
        if self._model is None and self.problem is None:
            self._load(may_download=False)
        return self._model

    def fetch(self) -> LanguageModel | None:
        """The model, downloaded first if need be. It tries again after a failure."""
        self._load(may_download=True)
        return self._model

    def _load(self, *, may_download: bool) -> None:
        from hearth.net.model import needs_download

        with self._loading:
            if self._model is not None:
                return
            config = self._config.read()
            try:
                if needs_download(config.ranking.model):
                    if not may_download:
                        raise HearthError(self.problem or NOT_DOWNLOADED)
                    self.problem = self.problem or DOWNLOADING
                self._model = load_model(config.ranking.model, config.network.socks)
                self.problem = None
            except HearthError as error:
                self.problem = str(error)


@cache
def load_model(name: str, socks: str | None = None) -> LanguageModel:
    from hearth.net.model import assets_folder, fetch_model
    from hearth.text.encoder import Encoder

    files = fetch_model(name, socks)
    with files.model.open("rb") as weights:
        fingerprint = hashlib.file_digest(weights, "sha256").hexdigest()[:8]
    encoder = Encoder(files.model, files.tokenizer)
    classifier = Classifier(bundled_taxonomy(), encoder, assets_folder() / fingerprint)
    return LanguageModel(encoder, classifier, f"{fingerprint}-{classifier.version[:8]}")
