"""A browser's history also holds the searches made on Hearth, and the results that followed."""

from collections import defaultdict
from datetime import datetime

from msgspec.structs import replace

from hearth.learning.result_pages import own_search
from hearth.store import Database, visits
from hearth.store.history import UNDATED
from hearth.store.visits import RecordedClick
from hearth.text.urls import stored_address
from hearth.visit import Visit, moment

_LOADING_SECONDS = 15  # from a click to the browser's note of the page


class OwnSearches:
    def __init__(self, db: Database, since: datetime | None) -> None:
        self._clicks: dict[str, list[RecordedClick]] = defaultdict(list)
        for click in visits.clicks_since(
            db, since.timestamp() - _LOADING_SECONDS if since else UNDATED
        ):
            self._clicks[click.page_key].append(click)
        self._any_ranked = any(click.ranked for same in self._clicks.values() for click in same)

    def settle(self, visit: Visit) -> Visit:
        """The visit with its query, and at the time of its click, which makes the two one."""
        if fields := own_search(visit.referrer or ""):
            # The browser may have noted the words too, so a private search's are taken off.
            visit = replace(visit, query=None if "private" in fields else fields.get("q"))
        elif visit.referrer or visit.rank or visit.text or not self._any_ranked:
            return visit
        # Hearth sends no referrer, so some browsers do not know where the visit came from.
        click = self._click_behind(visit, only_ranked=not fields)
        return replace(visit, visited_at=moment(click.at)) if click else visit

    def _click_behind(self, visit: Visit, *, only_ranked: bool) -> RecordedClick | None:
        if visit.bookmark or not visit.visited_at or not (address := stored_address(visit.url)):
            return None
        at = visit.visited_at.timestamp()
        near = [
            click
            for click in self._clicks.get(address.key, ())
            if abs(click.at - at) <= _LOADING_SECONDS and (click.ranked or not only_ranked)
        ]
        return min(near, key=lambda click: abs(click.at - at), default=None)
