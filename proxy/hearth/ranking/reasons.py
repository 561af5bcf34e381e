"""Why a result rose: the signals without which it would stand lower, in the user's own terms.

Every phrase rests on pages that may be shown. Sealed pages move results without a word.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Comparison, EvidencePage
from hearth.ranking.model import SIGNALS, Signal
from hearth.ranking.site_heat import heat_at
from hearth.ranking.term_space import Matrix
from hearth.store import opinions, visits
from hearth.text.urls import enclosing_sites
from hearth.topics.taxonomy import bundled_taxonomy

TELLING = 0.4  # a contribution that makes a result half as likely again
# The likeness from which a person, too, sees what two pages have in common.
ALIKE, ALIKE_WITH_A_SHARED_TERM = 0.4, 0.25
_TITLE_WIDTH = 60


def is_visited(context: Context, entry: Entry) -> bool:
    return entry.page is not None and context.scope.shows(entry.page.topic)


class Reasons:
    def __init__(
        self, context: Context, entries: Sequence[Entry], comparison: Comparison, shares: Matrix
    ) -> None:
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
                found[i] = self._said("choices", i)
            elif place < i:
                lead = scores[i] - scores[order[place + 1 :]].max()
                causes = self._causes(entry, contributions[i], lead)
                found[i] = list(dict.fromkeys(why for s in causes for why in self._said(s, i)))
        return found

    def _causes(self, entry: Entry, parts: Matrix, lead: float) -> list[Signal]:
        """The strongest signal, and others near it without which the result would lose its lead."""
        if self._context.choices.share(entry.key) and parts[SIGNALS.index("choices")] >= TELLING:
            return ["choices"]
        least = max(TELLING, parts.max() / 2, min(lead, parts.max()))
        return [SIGNALS[s] for s in np.argsort(-parts, kind="stable") if parts[s] >= least]

    def _said(self, signal: Signal, i: int) -> list[str]:
        entry = self._entries[i]
        match signal:
            case "reading":
                return self._from_reading(i, self._shares.sum(axis=1))
            case "sitting":
                return self._from_reading(i, self._shares[:, 1]) or self._from_earlier_queries(i)
            case "site heat":
                return self._from_site(entry)
            case "choices":
                chosen = self._context.choices.share(entry.key)
                return [
                    "You chose this before" if chosen else "You have come back to this page before"
                ]
            case "ratings":
                return self._from_rating(entry)
        return []  # circles are named beside the result, whether or not they moved it

    def _from_reading(self, i: int, shares: Matrix) -> list[str]:
        alike = self._alike_pages(i, shares)
        if not alike:
            return []
        self.quoted.setdefault(i, alike[0].page.url)
        when = "just read" if alike[0].newness else "read"
        why = [f"Like “{_shortened(alike[0].page.title)}”, which you {when}"]
        # One page is too often misfiled to be quoted on its topic.
        topic, pages = Counter(one.page.topic for one in alike).most_common(1)[0]
        if topic and pages > max(1, len(alike) / 2) and topic in bundled_taxonomy().topics:
            why.insert(0, f"You read about {topic.rpartition('/')[2]}")
        return why

    def _from_earlier_queries(self, i: int) -> list[str]:
        term_space, bag = self._context.term_space, self._entries[i].bag
        for past in self._context.sitting.queries:
            is_shared = term_space.likeness([bag], [term_space.bag(past.text, "", "")]).item() > 0
            if is_shared and self._context.scope.shows(past.topic):
                return [f"You just searched for “{_shortened(past.text)}”"]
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
        is_shown = np.array([self._context.scope.shows(one.page.topic) for one in picked])
        if support @ is_shown <= support @ ~is_shown:
            return []
        least = np.where(likeness["terms"][i] > 0, ALIKE_WITH_A_SHARED_TERM, ALIKE)
        is_telling = is_shown & (alike >= least) & (support >= support.max() / 4)
        strongest = np.argsort(-support, kind="stable")
        return [picked[p] for p in strongest if is_telling[p] and picked[p].page.title]

    def _from_site(self, entry: Entry) -> list[str]:
        """A site that the user has not read is never named, as its subject might be sealed."""
        context = self._context
        if entry.site in context.choices.named_sites:
            return [f"You chose {entry.site} in a search like this"]
        topics = visits.topics_of_site(context.db, entry.site)
        if not topics or context.scope.visibility.hides_site(topics):
            return []
        pages = "a page" if topics.total() == 1 else "other pages"
        return [f"You have read {pages} on {entry.site}"]

    def _from_rating(self, entry: Entry) -> list[str]:
        context = self._context
        rated = (opinions.find(context.db, site) for site in enclosing_sites(entry.site))
        opinion = next((one for one in rated if one and one.rating), None)
        if opinion is None or heat_at(entry.site, context.rating_heat) <= 0:
            return []
        if context.scope.visibility.hides_site(visits.topics_of_site(context.db, entry.site)):
            return []
        return [f"You rated {opinion.site} {opinion.rating} of 5"]


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_WIDTH else f"{title[: _TITLE_WIDTH - 1].rstrip()}…"
