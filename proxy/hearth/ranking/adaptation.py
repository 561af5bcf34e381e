"""The user's own multiplier for each signal, refitted as their clicks come in."""

from hearth.ranking.click_model import ClickModel
from hearth.ranking.model import Multipliers
from hearth.store import Database, impressions
from hearth.store.cache import VersionedCache
from hearth.store.preferences import Preference

TUNING = Preference("tune strength", bool, True)


class Adaptation:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._model = VersionedCache[ClickModel]()

    def multipliers(self) -> Multipliers:
        return self.model().multipliers if TUNING.get(self._db) else {}

    def model(self) -> ClickModel:
        """Fitted again only when a click has come or gone. A chore does that ahead of searches."""
        db = self._db
        return self._model.get(
            (db.version().epoch, impressions.clicks_version(db)),
            lambda: ClickModel([click.impression for click in impressions.clicks(db)]),
        )
