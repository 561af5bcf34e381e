"""Plays each person's sitting through a real profile and the real ranker."""

import dataclasses
import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

from benchmarks import load
from benchmarks.ranking import readers, searches
from benchmarks.ranking.searches import NOW, Person, Search
from hearth.config import Ranking
from hearth.folders import Folders
from hearth.learning.intake import record
from hearth.learning.learner import Learner, learn_batch
from hearth.privacy.clarity import is_clear
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.model import Variant
from hearth.ranking.ranker import Ranker
from hearth.ranking.result_encoder import ResultEncoder
from hearth.ranking.scoring import Scoring
from hearth.store import queries
from hearth.text.encoder import MAX_TOKENS
from hearth.text.static import StaticEncoder
from hearth.topics.model import LanguageModel, load_model
from hearth.visit import Visit

STEP = timedelta(seconds=30)
PASSPHRASE = "benchmark"


def everyone(data: Path) -> list[Person]:
    people, suite, directory = (load(data, name) for name in ("people", "relevance", "directory"))
    return [
        *searches.programmers(people, load(data, "subjects")),
        *searches.regulars(people, directory),
        *searches.sittings(people, suite),
        *readers.given_readers(suite, directory),
        *readers.drawn_readers(suite, directory),
    ]


@dataclasses.dataclass
class LoadedModel:
    """Stands where a `ModelLoader` does."""

    model: LanguageModel | None

    def current(self) -> LanguageModel | None:
        return self.model


class Replay:
    """Learns each history once, into a profile under `folder`, and plays on copies of that."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def searches(
        self, person: Person, variant: Variant, *, as_served: bool = False, method: str = "hearth"
    ) -> Iterator[tuple[Search, Scoring]]:
        """Each of the person's searches, with its results added and ready to be ranked.

        The fit sees them all. With `as_served`, they are the reported ones, encoded or not just as
        the product would have them.
        """
        with TemporaryDirectory() as copy:
            shutil.copytree(self._learned(person, variant), copy, dirs_exist_ok=True)
            with closing(Profile.open(Folders.under(Path(copy)), PASSPHRASE)) as profile:
                profile.config.update({"ranking.method": method})
                yield from self._play(person, profile, variant, as_served)

    def _play(
        self, person: Person, profile: Profile, variant: Variant, as_served: bool
    ) -> Iterator[tuple[Search, Scoring]]:
        model = None if variant == "terms alone" else _model_for(variant)
        models = LoadedModel(model)
        ranker, visibility = Ranker(profile, models), Visibility(profile.policy(), models)
        for number, step in enumerate(person.steps):
            now = NOW + number * STEP
            if isinstance(step, str):
                queries.add(profile.db, step, now.timestamp())
            elif isinstance(step, Visit):
                record(profile, [msgspec.structs.replace(step, visited_at=now)])
            elif step.is_reported or not as_served:
                learn_batch(profile, models)
                scoring = ranker.begin(step.query, visibility=visibility, now=now.timestamp())
                # The results page does not encode a clear search; the extension's lists are.
                is_skipped = (
                    as_served and step.kind != "sittings" and is_clear(step.query, step.results)
                )
                encoder = None if is_skipped or not model else ResultEncoder(model, variant)
                scoring.add(step.results, encoder)
                yield step, scoring

    def _learned(self, person: Person, variant: Variant) -> Path:
        models = LoadedModel(model := _model_for(variant))
        home = self._folder / model.version / person.history_name
        if not home.exists():
            with closing(Profile.open(Folders.under(home), PASSPHRASE)) as profile:
                record(profile, person.history)
                Learner(profile, models, Ranker(profile, models)).drain()
        return home


def _model_for(variant: Variant) -> LanguageModel:
    return _as_if_foreign() if variant == "other languages" else _english()


@cache
def _english() -> LanguageModel:
    model = load_model(Ranking().model)
    encoder = model.encoder
    encoder.encode_as_english = cache(encoder.encode_as_english)  # many people meet each text
    return model


@cache
def _as_if_foreign() -> LanguageModel:
    """The labelled searches are all English, so they stand in for those in other languages.

    Every text goes through the multilingual model. The static embeddings are turned in random
    directions, since in another language they know that two words are the same, and no more.
    """
    model = load_model(Ranking().model, multilingual=True)
    foreign = cache(model.encoder._encode_foreign)
    model.encoder.encode_one = lambda text, max_tokens=MAX_TOKENS: foreign(text, max_tokens)
    table = np.random.default_rng(0).permuted(model.static_encoder._table, axis=1)
    model.static_encoder = StaticEncoder(model.encoder, table)
    return model
