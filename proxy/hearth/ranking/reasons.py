"""Why a result stands where it does, in the user's own interests.

Every phrase rests on pages that the scope may show. Sealed pages move results without a word.
"""

from collections.abc import Sequence

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Evidence
from hearth.ranking.site_heat import heat_at
from hearth.ranking.witnesses import EvidencePage
from hearth.ranking.wording import Matrix
from hearth.store import visits
from hearth.uih.hierarchy import without_repeats

WORTH_SAYING = 0.035  # a score that lifts a result from tenth place to first
NOTICEABLE_LIFT = 3  # places; from here on a fainter cause is named too
FAINT = 0.01
BY_ITS_KIND = "Like other results that fit your reading"
_WORDS = 3
_TITLE_WIDTH = 60


def is_visited(context: Context, entry: Entry) -> bool:
    return entry.page is not None and context.scope.shows(entry.page.topic)


def reasons(
    context: Context, entries: Sequence[Entry], evidence: Evidence, order: Sequence[int]
) -> list[list[str]]:
    """For each of the `entries`, which `order` has rearranged."""
    shown = np.array([context.scope.shows(w.page.topic) for w in evidence.witnesses], bool)
    is_mostly_open = evidence.shares @ shown > evidence.shares @ ~shown
    is_lifted = np.arange(len(order)) - np.argsort(order) >= NOTICEABLE_LIFT
    is_owed_a_word = is_lifted & is_mostly_open & (evidence.scores > 0)
    found = []
    for i, (entry, support) in enumerate(zip(entries, evidence.support * shown, strict=True)):
        why = _from_choices(context, entry)
        # A sealed page is scored on its stored text, so its likenesses would give that away.
        if is_visited(context, entry) or not entry.page:
            if support.sum() >= (FAINT if is_owed_a_word[i] else WORTH_SAYING):
                why += _from_reading(context, entry, evidence.witnesses, support)
            if is_lifted[i] and not why:
                why = _from_site(context, entry) or ([BY_ITS_KIND] if is_owed_a_word[i] else [])
        found.append(why)
    return found


def _from_choices(context: Context, entry: Entry) -> list[str]:
    if is_visited(context, entry) and context.choices.share(entry.key):
        return ["You chose this before"]
    if entry.site in context.chosen_sites:
        return [f"You chose {entry.site} in a search like this"]
    return []


def _from_site(context: Context, entry: Entry) -> list[str]:
    """Only a site that the user has read can be named: of others, nothing says what is sealed."""
    if heat_at(entry.site, context.site_heat) <= 0:
        return []
    scope, topics = context.scope, visits.topics_of_site(context.db, entry.site)
    is_shown = topics and all(map(scope.admits, topics)) and not scope.visibility.hides_site(topics)
    return [f"{entry.site} is one of your sites"] if is_shown else []


def _from_reading(
    context: Context, entry: Entry, witnesses: Sequence[EvidencePage], support: Matrix
) -> list[str]:
    strongest = [witnesses[i] for i in np.argsort(-support)[:3] if support[i] > 0]
    why, page = [], strongest[0].page
    alike = [witness for witness in strongest if witness.page.topic == page.topic]
    # One page, known by its title, is too often misfiled to be quoted on its topic.
    is_borne_out = sum(witness.page.topic == page.topic for witness in witnesses) > 1
    subject = [page.topic.rpartition("/")[2]] if page.topic and is_borne_out else []
    words = ", ".join(_shared_words(context, entry, alike))
    if about := ": ".join(filter(None, [*subject, words])):
        why.append(f"You read about {about}")
    if page.title and page.key != entry.key:
        why.append(f"Like “{_shortened(page.title)}”, which you read")
    return why


def _shared_words(context: Context, entry: Entry, witnesses: list[EvidencePage]) -> list[str]:
    bags = [witness.bag for witness in witnesses]
    shared = context.wording.shared(entry.snippet.bag, bags, entry.spelling)
    return without_repeats([entry.spelling[term] for term in shared[: 2 * _WORDS]])[:_WORDS]


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_WIDTH else f"{title[: _TITLE_WIDTH - 1].rstrip()}…"
