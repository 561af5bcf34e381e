"""The language model: an encoder with the classifier built on it, and loading it."""

import hashlib
import sys
import threading
from functools import cache
from typing import TYPE_CHECKING

from hearth.config_file import ConfigFile
from hearth.errors import HearthError
from hearth.net.model import (
    ModelFiles,
    assets_folder,
    check_model,
    fetch_model,
    find_model,
    needs_download,
    require_model_name,
)
from hearth.topics.classifier import REVISION, Classifier
from hearth.topics.descriptions import MULTILINGUAL_MODEL, ModelDescription, describe
from hearth.topics.exemplars import Exemplars
from hearth.topics.known import KnownNames
from hearth.topics.policy import Policy
from hearth.topics.taxonomy import bundled_taxonomy

if TYPE_CHECKING:
    from hearth.text.encoder import EncodeOne, Encoder
    from hearth.text.static import StaticEncoder
    from hearth.topics.other_languages import Preparation

DOWNLOADING = "The language model is still being downloaded."
NOT_DOWNLOADED = "The language model is not here yet; `hearth` downloads it."


class LanguageModel:
    def __init__(
        self,
        encoder: "Encoder",
        static_encoder: "StaticEncoder",
        exemplars: Exemplars,
        known: KnownNames,
        descriptions: tuple[ModelDescription, ...],
        fingerprint: str,
    ) -> None:
        taxonomy = bundled_taxonomy()
        self.encoder, self.static_encoder, self.exemplars = encoder, static_encoder, exemplars
        self.classifier = Classifier(taxonomy, known, exemplars, encoder, descriptions)
        self.is_multilingual = MULTILINGUAL_MODEL in descriptions
        recipe = f"{taxonomy.digest} {known.digest} {REVISION} {self.is_multilingual}"
        # It changes when vectors or filing would.
        self.version = f"{fingerprint}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
        self._known, self._descriptions, self._fingerprint = known, descriptions, fingerprint

    def extended(self, encode_foreign: "EncodeOne") -> "LanguageModel":
        return LanguageModel(
            self.encoder.extended(encode_foreign),
            self.static_encoder,
            self.exemplars,
            self._known,
            (*self._descriptions, MULTILINGUAL_MODEL),
            self._fingerprint,
        )

    def topic_of_query(self, text: str, policy: Policy) -> str | None:
        return self.classifier.file_query(text, policy)


class ModelLoader:
    """Holds the model that the settings name. Only `fetch` ever uses the network.

    While the model for other languages is not ready, the English one is used alone.
    """

    def __init__(self, config: ConfigFile) -> None:
        self.problem: str | None = None  # why there is no model
        self.languages_problem: str | None = None  # why other languages are not read
        self.preparation: Preparation | None = None  # set while their model is being prepared
        self._config = config
        self._english: LanguageModel | None = None
        self._model: LanguageModel | None = None
        self._loading, self._fetching = threading.Lock(), threading.Lock()

    def current(self) -> LanguageModel | None:
        """The model, read from disk on first use. It never waits for a download."""
        if self._model is None and self.problem is None:
            self._load(may_download=False)
        return self._model

    def fetch(self) -> LanguageModel | None:
        """The model that the settings ask for now, downloaded and prepared first if need be."""
        with self._fetching:
            self._load(may_download=True)
            if self._english and self.is_outdated():
                self._switch_languages(self._english)
        return self._model

    def is_outdated(self) -> bool:
        """Whether `ranking.multilingual` differs from what is loaded."""
        wanted = self._config.read().ranking.multilingual
        if not wanted:
            self.languages_problem = None
        return self._model is not None and self._model.is_multilingual != wanted

    def _load(self, *, may_download: bool) -> None:
        with self._loading:
            if self._model is not None:
                return
            config = self._config.read()
            name = config.ranking.model
            try:
                if needs_download(name) and may_download:
                    self.problem = self.problem or DOWNLOADING
                files = fetch_model(name, config.network.socks) if may_download else _found(name)
                self._english = english = _load_english(name, files, check_model(name, files))
                self._model = (config.ranking.multilingual and _extended(english)) or english
                self.problem = None
            except (HearthError, OSError) as error:
                self.problem = str(error)
            except ImportError as error:  # onnxruntime is missing, or a library that it needs is
                self.problem = f"The language model cannot run on this computer: {error}."
                if sys.platform == "win32":
                    self.problem += " Installing the Microsoft Visual C++ runtime may help."

    def _switch_languages(self, english: LanguageModel) -> None:
        config = self._config.read()
        if not config.ranking.multilingual:
            self._model = english
            return
        from hearth.topics.other_languages import Preparation, prepare_other_languages

        self.preparation, self.languages_problem = Preparation(), None
        try:
            prepare_other_languages(english.exemplars, config.network.socks, self.preparation)
            self._model = _extended(english) or english
        except HearthError as error:
            self.languages_problem = str(error)
        finally:
            self.preparation = None


@cache
def load_model(name: str, socks: str | None = None, *, multilingual: bool = False) -> LanguageModel:
    """A model without a profile, as tests and benchmarks need it."""
    files = fetch_model(name, socks)
    english = _load_english(name, files, check_model(name, files))
    if not multilingual:
        return english
    from hearth.topics.other_languages import Preparation, prepare_other_languages

    prepare_other_languages(english.exemplars, socks, Preparation())
    return _extended(english) or english


def _found(name: str) -> ModelFiles:
    require_model_name(name)
    if (files := find_model(name)) is None:
        raise HearthError(NOT_DOWNLOADED)
    return files


@cache
def _load_english(name: str, files: ModelFiles, checksum: str) -> LanguageModel:
    from hearth.text.encoder import Encoder
    from hearth.text.static import StaticEncoder, distil

    description, known, fingerprint = describe(name), KnownNames(), checksum[:8]
    encoder = Encoder(*files, description.pooling, bundled_taxonomy().open_words())
    exemplars = Exemplars(
        bundled_taxonomy(), known.generic_titles, encoder.encode, assets_folder() / fingerprint
    )
    table = exemplars.cache.get(
        "tokens", lambda: distil(encoder, exemplars.phrases, exemplars.vectors)
    )
    static_encoder = StaticEncoder(encoder, table)
    return LanguageModel(encoder, static_encoder, exemplars, known, (description,), fingerprint)


def _extended(english: LanguageModel) -> LanguageModel | None:
    from hearth.topics.other_languages import load_other_languages

    encode_foreign = load_other_languages(english.exemplars)
    return english.extended(encode_foreign) if encode_foreign else None
