"""What may be shown while someone looks over a shoulder."""

import textwrap

from hearth.profile import Profile
from hearth.topics import Classifier

# The classifier seals what it cannot place, as it cannot many a site's name or a "Love it". Those
# tell an onlooker nothing either, so the text must also be this close to a sealed topic.
LEAST_CLOSENESS = 0.4
PASSAGE_CHARACTERS = 120


class Discretion:
    """Judges by the seals as they were when it was made. Once `asked`, it hides nothing."""

    def __init__(self, profile: Profile, *, asked: bool = False) -> None:
        self._profile, self._policy, self._asked = profile, profile.policy(), asked
        self._hidden: dict[str, bool] = {}

    def hides_topic(self, topic: str | None) -> bool:
        return not self._asked and self._policy.is_sealed(topic)

    def hides_text(self, text: str) -> bool:
        """Without a model to read it, any text might be sealed."""
        if self._asked or not text:
            return False
        if text not in self._hidden:
            self._hidden[text] = self._reads_as_sealed(text)
        return self._hidden[text]

    def hides_site(self, site: str, url: str | None = None, note: str = "") -> bool:
        """Each passage is read on its own, so that a harmless one cannot cover for another."""
        address = Classifier.page_text("", "", url or f"https://{site}/")
        return any(map(self.hides_text, [address, *textwrap.wrap(note, PASSAGE_CHARACTERS)]))

    def _reads_as_sealed(self, text: str) -> bool:
        if (reader := self._profile.reader) is None:
            return True
        classifier, vector = reader.classifier, reader.encoder.encode_one(text)
        if not self.hides_topic(classifier.file_query(text, vector)):
            return False
        sealed = [self._policy.is_sealed(path) for path in classifier.paths]
        return bool(classifier.scores(vector)[sealed].max() >= LEAST_CLOSENESS)
