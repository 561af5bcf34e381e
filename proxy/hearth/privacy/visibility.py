"""The rules for what may be shown, on every page, route and command.

Someone may be looking over the user's shoulder, so there are two levels of care.

The `hides_` methods apply everywhere. Sealed pages, searches and sites are shown only when the user
asks for them, or beside a query on the same sealed subject. Doubtful ones are hidden too.

The `may_suggest` methods are stricter, and apply wherever Hearth brings something up unasked: in
suggestions, reasons, top sites and Discover. Only what is filed under an open topic passes, unless
the query plainly asks for it.
"""

import textwrap
from collections.abc import Callable, Iterable, Mapping

from hearth.privacy.asking import names_site, quotes, singles_out
from hearth.store.pages import Page
from hearth.text.terms import ENGLISH
from hearth.topics import DOUBTFUL, Classifier, Policy, lineage
from hearth.topics.known import path_segments
from hearth.topics.model import ModelLoader

# A site is sealed from this share of its filed pages on; the rest are then probably misfiled.
SEALED_SITE_SHARE = 0.25
# Any site has some pages that are hard to read, so those must be most of them.
DOUBTFUL_SITE_SHARE = 0.5
# Few sensitive titles are merely unfiled, so a site with this many is a manual or the like.
UNFILED_PAGES_OF_A_PLAIN_SITE = 3
PASSAGE_CHARACTERS = 120

PagesByTopic = Mapping[str | None, int]  # None stands for the unfiled
_File = Callable[[Classifier, str, Policy], str | None]


class Visibility:
    """What one page or command may show. It judges by the seals as they were when it was made."""

    def __init__(
        self,
        policy: Policy,
        models: ModelLoader,
        *,
        shows_sealed: bool = False,
        only_branch: str | None = None,
    ) -> None:
        """With `only_branch`, sealed subjects in other top branches stay hidden."""
        self.policy, self.shows_sealed, self.only_branch = policy, shows_sealed, only_branch
        self._models = models
        self._topics: dict[tuple[_File, str], str | None] = {}

    def revealing(self) -> "Visibility":
        return Visibility(self.policy, self._models, shows_sealed=True)

    def discreet(self) -> "Visibility":
        return Visibility(self.policy, self._models)

    def beside_topic(self, topic: str | None) -> "Visibility":
        """What may be shown beside a query or a listing on this topic.

        A search about an illness does not bring up the user's debts, and a doubt reveals nothing.
        """
        if self.shows_sealed or not (topic and self.policy.names_sealed(topic)):
            return self
        branch = lineage(topic)[0]
        return Visibility(self.policy, self._models, shows_sealed=True, only_branch=branch)

    def beside_query(self, text: str) -> "Visibility":
        model = None if self.shows_sealed else self._models.current()
        return self.beside_topic(model.topic_of_query(text, self.policy)) if model else self

    def beside_site(self, pages: PagesByTopic) -> "Visibility":
        return self.revealing() if self._is_sealed_site(pages) else self

    def hides_topic(self, topic: str | None) -> bool:
        if not (topic and self.policy.is_sealed(topic)):
            return False
        return not (self.shows_sealed and self.only_branch in (None, lineage(topic)[0]))

    def hidden_among(self, topics: Iterable[str]) -> list[str]:
        return list(filter(self.hides_topic, topics))

    def hidden_from_query(self, topics: Iterable[str]) -> list[str]:
        """The topics that no query may find pages in. Each page found must still be checked."""
        return [topic for topic in self.hidden_among(topics) if topic != DOUBTFUL]

    def hides_match(self, topic: str | None, text: str, query: str) -> bool:
        """For a page's title or a past search that the query has found."""
        if not self.hides_topic(topic):
            return False
        return topic != DOUBTFUL or not quotes(query, text, self._language_of)

    def hides_site(self, pages: PagesByTopic) -> bool:
        """Judges a site by where the pages that were read on it are filed."""
        is_doubtful = pages.get(DOUBTFUL, 0) > DOUBTFUL_SITE_SHARE * sum(pages.values())
        return (is_doubtful and self.hides_topic(DOUBTFUL)) or self._is_sealed_site(pages)

    def hides_address(self, site: str, url: str | None = None, note: str = "") -> bool:
        """Judges a site or page by its address and by a note on it.

        Each passage is read on its own, so that a harmless one cannot cover for another.
        """
        passages = textwrap.wrap(note, PASSAGE_CHARACTERS)
        address = url or f"https://{site}/"
        return self._hides(Classifier.file_address, address) or any(map(self.hides_text, passages))

    def hides_text(self, text: str) -> bool:
        return self._hides(Classifier.file_label, text)

    def may_suggest(self, topic: str | None, text: str = "", query: str = "") -> bool:
        """Whether a page with this title, or a past search, may be brought up beside the query."""
        if topic is not None or self._shows_all:
            return not self.hides_match(topic, text, query)
        if quotes(query, text, self._language_of):
            return True
        model = self._models.current()
        return model is not None and singles_out(query, text, model.encoder.languages)

    def may_suggest_page(self, page: Page, query: str) -> bool:
        """A front page is seldom filed, and to name its site is to ask for it."""
        if self.may_suggest(page.topic, page.title, query):
            return True
        is_unfiled_front_page = page.topic in (None, DOUBTFUL) and not path_segments(page.url)
        return is_unfiled_front_page and names_site(query, page.site)

    def may_suggest_site(self, site: str, pages: PagesByTopic, query: str = "") -> bool:
        """Whether a site may be brought up beside the query. One that was never read may not."""
        if not pages or self._is_sealed_site(pages):
            return False
        is_vouched_for = pages.get(None, 0) >= UNFILED_PAGES_OF_A_PLAIN_SITE or any(
            map(self.may_suggest, pages)
        )
        return (is_vouched_for and not self.hides_site(pages)) or names_site(query, site)

    @property
    def _shows_all(self) -> bool:
        return self.shows_sealed and not self.only_branch

    def _hides(self, file: _File, text: str) -> bool:
        if not text or self._shows_all:
            return False
        if (model := self._models.current()) is None:
            return True  # without a model, any text might be sealed
        if (file, text) not in self._topics:
            self._topics[file, text] = file(model.classifier, text, self.policy)
        return self.hides_topic(self._topics[file, text])

    def _is_sealed_site(self, pages: PagesByTopic) -> bool:
        filed = {topic: count for topic, count in pages.items() if topic not in (None, DOUBTFUL)}
        sealed = sum(count for topic, count in filed.items() if self.hides_topic(topic))
        return sealed > 0 and sealed >= SEALED_SITE_SHARE * sum(filed.values())

    def _language_of(self, text: str) -> str:
        model = self._models.current()
        return model.encoder.language_of(text) if model else ENGLISH
