"""The one rule for what may be shown, on every page, route and command.

Someone may be looking over the user's shoulder. So sealed pages, searches and sites are shown only
when the user asks for them, or beside a query that is itself on a sealed subject.
"""

import textwrap
from collections.abc import Iterable, Mapping

from hearth.topics import Classifier, Policy
from hearth.topics.model import ModelLoader

# A site is sealed from this share of its filed pages on; the rest are then probably misfiled.
SEALED_SITE_SHARE = 0.25
# The classifier seals what it cannot place, such as many a site's name or a "Love it". Those tell
# an onlooker nothing either, so a text must also be this close to a sealed topic.
LEAST_CLOSENESS = 0.4
PASSAGE_CHARACTERS = 120


class Visibility:
    """What one page or command may show. It judges by the seals as they were when it was made."""

    def __init__(self, policy: Policy, models: ModelLoader, *, shows_sealed: bool = False) -> None:
        self.policy, self.shows_sealed = policy, shows_sealed
        self._models = models
        self._hidden_texts: dict[str, bool] = {}

    def revealing(self) -> "Visibility":
        return Visibility(self.policy, self._models, shows_sealed=True)

    def discreet(self) -> "Visibility":
        return Visibility(self.policy, self._models)

    def beside_topic(self, topic: str | None) -> "Visibility":
        """What may be shown beside a query or a listing on this topic."""
        return self.revealing() if self.hides_topic(topic) else self

    def beside_query(self, text: str) -> "Visibility":
        model = None if self.shows_sealed else self._models.current()
        return self.beside_topic(model.topic_of_query(text, self.policy)) if model else self

    def beside_site(self, pages_by_topic: Mapping[str | None, int]) -> "Visibility":
        return self.revealing() if self.hides_site(pages_by_topic) else self

    def hides_topic(self, topic: str | None) -> bool:
        return not self.shows_sealed and self.policy.is_sealed(topic)

    def hidden_among(self, topics: Iterable[str]) -> list[str]:
        return list(filter(self.hides_topic, topics))

    def hides_site(self, pages_by_topic: Mapping[str | None, int]) -> bool:
        """Judges a site by where the pages that were read on it are filed."""
        filed = sum(count for topic, count in pages_by_topic.items() if topic)
        sealed = sum(count for topic, count in pages_by_topic.items() if self.hides_topic(topic))
        return sealed > 0 and sealed >= SEALED_SITE_SHARE * filed

    def hides_address(self, site: str, url: str | None = None, note: str = "") -> bool:
        """Judges a site or page by the words of its address and of a note on it.

        Each passage is read on its own, so that a harmless one cannot cover for another.
        """
        address = Classifier.page_text("", "", url or f"https://{site}/")
        return any(map(self.hides_text, [address, *textwrap.wrap(note, PASSAGE_CHARACTERS)]))

    def hides_text(self, text: str) -> bool:
        if self.shows_sealed or not text:
            return False
        if text not in self._hidden_texts:
            self._hidden_texts[text] = self._reads_as_sealed(text)
        return self._hidden_texts[text]

    def _reads_as_sealed(self, text: str) -> bool:
        if (model := self._models.current()) is None:
            return True  # without a model, any text might be sealed
        classifier, vector = model.classifier, model.encoder.encode_one(text)
        if not self.hides_topic(classifier.file_query(text, vector)):
            return False
        sealed = [self.policy.is_sealed(path) for path in classifier.paths]
        return bool(classifier.scores(vector)[sealed].max() >= LEAST_CLOSENESS)
