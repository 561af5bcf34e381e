"""Keeping a wrong system clock from doing lasting harm.

A clock that has jumped by months looks just like a computer that was switched off for months. So
a jump is believed only once the clock has gone on from there for a few days.
"""

import time

from hearth.store import tombstones
from hearth.store.database import Database
from hearth.store.history import SAME_VISIT_SECONDS
from hearth.store.tombstones import JUMP_SECONDS, SKEW_SECONDS

_STAMPS = {
    "visits": "at",
    "pages": "bookmarked_at",
    "queries": "last_at",
    "opinions": "at",
    "site_rules": "at",
}


def trusted_time(db: Database) -> float:
    """The present or, after an unconfirmed jump ahead, the last time that was believed."""
    now, trusted = time.time(), db.value("SELECT trusted FROM clock")
    return float(trusted) if now - trusted > JUMP_SECONDS else now


def end_of_history(db: Database) -> float:
    """The present or, if a clock that was hours fast has dated anything later, that date."""
    now = time.time()
    latest: float = max(
        db.value(f"SELECT max({at}) FROM {table} WHERE {at} < ?", now + JUMP_SECONDS) or 0
        for table, at in _STAMPS.items()
    )
    return latest + SAME_VISIT_SECONDS if latest > now + SKEW_SECONDS else now


def observe(db: Database) -> None:
    """Take a reading of the clock. Call this inside a transaction."""
    now = time.time()
    trusted, jumped_to = db.rows("SELECT trusted, jumped_to FROM clock")[0]
    if abs(now - trusted) <= JUMP_SECONDS:
        _trust(db, now, formerly=trusted)
    elif jumped_to is None or now < jumped_to:
        db.run("UPDATE clock SET jumped_to = ?", now)
    elif now - jumped_to >= JUMP_SECONDS:
        # The present reading may be another jump, so it confirms only the earlier one.
        is_steady = now - jumped_to < 2 * JUMP_SECONDS
        _trust(db, now if is_steady else jumped_to, formerly=trusted)
        if not is_steady:
            db.run("UPDATE clock SET jumped_to = ?", now)


def _trust(db: Database, reading: float, *, formerly: float) -> None:
    db.run("UPDATE clock SET trusted = ?, jumped_to = NULL", reading)
    # What was forgotten under a clock that ran ahead was really forgotten before now.
    now = time.time()
    end = max(now - tombstones.PRESENT_SECONDS, formerly if formerly <= now else 0)
    tombstones.shorten(db, ending_after=now + JUMP_SECONDS, to=end)
