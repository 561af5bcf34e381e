"""Why a result stands where it does, in the user's own interests.

Every phrase rests on pages that the scope may show. Sealed pages move results without a word.
"""

from collections.abc import Sequence

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Evidence
from hearth.ranking.uih import without_parts
from hearth.ranking.witnesses import Witness

WORTH_SAYING = 0.035  # a score that lifts a result from tenth place to first
_WORDS = 3
_TITLE_WIDTH = 60


def is_visited(context: Context, entry: Entry) -> bool:
    return entry.page is not None and context.scope.shows(entry.page.topic)


def reasons(context: Context, entries: Sequence[Entry], evidence: Evidence) -> list[list[str]]:
    shown = [context.scope.shows(witness.page.topic) for witness in evidence.witnesses]
    support = evidence.support * shown
    found = []
    for entry, row in zip(entries, support, strict=True):
        why = []
        if is_visited(context, entry) and context.choices.share(entry.key):
            why.append("You chose this before")
        elif entry.site in context.chosen_sites:
            why.append(f"You chose {entry.site} in a search like this")
        # A sealed page is scored on its stored text, so its likenesses would give that away.
        if row.sum() >= WORTH_SAYING and (is_visited(context, entry) or not entry.page):
            strongest = [evidence.witnesses[i] for i in np.argsort(-row)[:3] if row[i] > 0]
            why += _from_reading(context, entry, strongest)
        found.append(why)
    return found


def _from_reading(context: Context, entry: Entry, strongest: list[Witness]) -> list[str]:
    why, page = [], strongest[0].page
    alike = [witness for witness in strongest if witness.page.topic == page.topic]
    subject = [page.topic.rpartition("/")[2]] if page.topic else []
    words = ", ".join(_shared_words(context, entry, alike))
    if about := ": ".join(filter(None, [*subject, words])):
        why.append(f"You read about {about}")
    if page.title and page.key != entry.key:
        why.append(f"Like “{_shortened(page.title)}”, which you read")
    return why


def _shared_words(context: Context, entry: Entry, witnesses: list[Witness]) -> list[str]:
    bags = [witness.bag for witness in witnesses]
    shared = context.wording.shared(entry.snippet.bag, bags, entry.spelling)
    return without_parts([entry.spelling[term] for term in shared[: 2 * _WORDS]])[:_WORDS]


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_WIDTH else f"{title[: _TITLE_WIDTH - 1].rstrip()}…"
