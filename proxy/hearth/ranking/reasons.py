"""Why a result rose: the signals without which it would stand lower, in the user's own terms.

Every phrase rests on pages that may be shown. Sealed pages move results without a word.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Comparison, EvidencePage
from hearth.ranking.model import SIGNALS, Signal
from hearth.ranking.site_heat import heat_at
from hearth.ranking.term_space import Matrix
from hearth.store import opinions, visits
from hearth.store.pages import Page
from hearth.text.urls import enclosing_sites
from hearth.topics.page_text import names_its_site
from hearth.topics.taxonomy import bundled_taxonomy

TELLING = 0.4  # a contribution that makes a result half as likely again
# The likeness, apart from the query, from which a read page tells this result from the others.
ALIKE, ALIKE_WITH_A_SHARED_TERM = 0.4, 0.25
# The plain cosines from which a person, too, sees what the two have in common. Below them it is
# mostly one chance word, such as "year" or "open".
SAME_FIELD, SAME_SUBJECT = 0.4, 0.47
MOST_REASONS = 2
_TITLE_WIDTH = 60
_LAST_PART = re.compile(r"\s[-–—|·•]\s([^-–—|·•]{1,30})$")


class Reason(NamedTuple):
    text: str
    url: str | None = None  # of the read page that it names


def is_visited(context: Context, entry: Entry) -> bool:
    """Whether to say so. To repeat the search that a page was chosen from is to ask for it."""
    if (page := entry.page) is None:
        return False
    if page.topic is None and context.choices.share(entry.key):
        return True
    return context.scope.visibility.may_suggest_page(page, context.query.text)


def _may_mention(context: Context, topic: str | None, text: str) -> bool:
    return context.scope.visibility.may_suggest(topic, text, context.query.text)


class Reasons:
    def __init__(
        self,
        context: Context,
        entries: Sequence[Entry],
        comparison: Comparison,
        shares: Matrix,
        margin: float,
    ) -> None:
        """`margin` is added to each cosine that a read page must reach."""
        self._same_field, self._same_subject = SAME_FIELD + margin, SAME_SUBJECT + margin
        self._context, self._entries = context, entries
        self._comparison, self._shares = comparison, shares
        self.quoted: dict[int, str] = {}  # by entry, the address of the page that a reason names

    def of_all(self, order: Sequence[int], contributions: Matrix) -> list[list[str]]:
        """For each entry. `contributions` are result × signal, with the user's multipliers."""
        scores = contributions.sum(axis=1)
        found: list[list[str]] = [[] for _ in order]
        for place, i in enumerate(order):
            entry = self._entries[i]
            # A sealed page is scored on its stored text, so any reason would give that away.
            if entry.page and not is_visited(self._context, entry):
                continue
            if self._context.choices.habit(entry.key):
                found[i] = self._phrases(["choices"], i)
            elif place < i:
                lead = scores[i] - scores[order[place + 1 :]].max()
                found[i] = self._phrases(self._causes(entry, contributions[i], lead), i)
        return found

    def _causes(self, entry: Entry, parts: Matrix, lead: float) -> list[Signal]:
        """The strongest signal, and others near it without which the result would lose its lead."""
        if self._context.choices.share(entry.key) and parts[SIGNALS.index("choices")] >= TELLING:
            return ["choices"]
        least = max(TELLING, parts.max() / 2, min(lead, parts.max()))
        return [SIGNALS[s] for s in np.argsort(-parts, kind="stable") if parts[s] >= least]

    def _phrases(self, causes: Sequence[Signal], i: int) -> list[str]:
        """A single cause is told in full. Of several, each gets only its most specific phrase."""
        said = [phrases for signal in causes if (phrases := self._said(signal, i))]
        if len(said) > 1:
            said = [phrases[-1:] for phrases in said]
        kept = list(dict.fromkeys(chain.from_iterable(said)))[:MOST_REASONS]
        # A page is quoted again further down only where there is nothing else to say.
        kept = [reason for reason in kept if reason.url not in self.quoted.values()] or kept
        if url := next((reason.url for reason in kept if reason.url), None):
            self.quoted[i] = url
        return [reason.text for reason in kept]

    def _said(self, signal: Signal, i: int) -> list[Reason]:
        entry = self._entries[i]
        match signal:
            case "reading":
                return self._from_reading(i, self._shares.sum(axis=1))
            case "sitting":
                return self._from_reading(i, self._shares[:, 1]) or self._from_earlier_queries(i)
            case "site heat":
                return self._from_site(entry)
            case "choices" if self._context.choices.share(entry.key):
                return [Reason("You chose this before")]
            case "choices":
                return [Reason("You have come back to this page before")]
            case "ratings":
                return self._from_rating(entry)
        return []  # circles are named beside the result, whether or not they moved it

    def _from_reading(self, i: int, shares: Matrix) -> list[Reason]:
        entry, found = self._entries[i], []
        alike = [
            one for one in self._alike_pages(i, shares) if _is_within(entry, one, self._same_field)
        ]
        # One page is too often misfiled to be quoted on its topic.
        for topic, pages in Counter(one.page.topic for one in alike).most_common(1):
            if topic and pages > max(1, len(alike) / 2) and topic in bundled_taxonomy().topics:
                found.append(Reason(f"You read about {topic.rpartition('/')[2]}"))
        if best := next((one for one in alike if _is_within(entry, one, self._same_subject)), None):
            page, when = best.page, "just read" if best.newness else "read"
            found.append(Reason(f"Like “{_quotable(page)}”, which you {when}", page.url))
        return found

    def _from_earlier_queries(self, i: int) -> list[Reason]:
        term_space, bag = self._context.term_space, self._entries[i].bag
        for past in self._context.sitting.queries:
            is_shared = term_space.likeness([bag], [term_space.bag(past.text, "", "")]).item() > 0
            if is_shared and _may_mention(self._context, past.topic, past.text):
                return [Reason(f"You just searched for “{_shortened(past.text)}”")]
        return []

    def _alike_pages(self, i: int, shares: Matrix) -> list[EvidencePage]:
        """The pages that give the result most support, if it is plain to see why."""
        likeness, picked = self._comparison.likeness, self._comparison.pages
        if not picked:
            return []
        alike = (
            likeness["meaning"][i] + likeness["terms"][i]
            if "meaning" in likeness
            else 2 * likeness["terms"][i]
        )
        support = np.maximum(alike, 0) * shares
        hides = self._context.scope.visibility.hides_topic
        is_shown = np.array([not hides(one.page.topic) for one in picked])
        if support @ is_shown <= support @ ~is_shown:
            return []
        least = np.where(likeness["terms"][i] > 0, ALIKE_WITH_A_SHARED_TERM, ALIKE)
        is_telling = is_shown & (alike >= least) & (support >= support.max() / 4)
        strongest = np.argsort(-support, kind="stable")
        telling = (picked[p] for p in strongest if is_telling[p] and picked[p].page.title)
        return [t for t in telling if _may_mention(self._context, t.page.topic, t.page.title)]

    def _from_site(self, entry: Entry) -> list[Reason]:
        """A site that the user has not read is never named, as its subject might be sealed."""
        context = self._context
        if entry.site in context.choices.named_sites:
            return [Reason(f"You chose {entry.site} in a search like this")]
        topics = visits.topics_of_site(context.db, entry.site)
        others = topics.total() - (entry.page is not None)
        visibility, query = context.scope.visibility, context.query.text
        if others < 1 or not visibility.may_suggest_site(entry.site, topics, query):
            return []
        pages = "another page" if others == 1 else "other pages"
        return [Reason(f"You have read {pages} on {entry.site}")]

    def _from_rating(self, entry: Entry) -> list[Reason]:
        context = self._context
        rated = (opinions.find(context.db, site) for site in enclosing_sites(entry.site))
        opinion = next((one for one in rated if one and one.rating), None)
        if opinion is None or heat_at(entry.site, context.rating_heat) <= 0:
            return []
        if context.scope.visibility.hides_site(visits.topics_of_site(context.db, entry.site)):
            return []
        return [Reason(f"You rated {opinion.site} {opinion.rating} of 5")]


def _is_within(entry: Entry, read: EvidencePage, least_cosine: float) -> bool:
    """Without vectors, the shared terms have already decided."""
    return entry.vector is None or float(entry.vector @ read.vector) >= least_cosine


def _quotable(page: Page) -> str:
    """The title without the site's name at its end, as in "Otter - Wikipedia"."""
    ending = _LAST_PART.search(page.title)
    is_name = ending and names_its_site(ending[1], page.url)
    return _shortened(page.title[: ending.start()] if ending and is_name else page.title)


def _shortened(title: str) -> str:
    """Cut after a whole word, unless the script has no spaces."""
    if len(title) <= _TITLE_WIDTH:
        return title
    end = title.rfind(" ", _TITLE_WIDTH // 2, _TITLE_WIDTH)
    return title[: end if end > 0 else _TITLE_WIDTH - 1].rstrip(" ,:;|-–—") + "…"
