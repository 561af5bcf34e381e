"""Topics and their marks, the ledger, and a preview of the hints that a threshold would allow."""

import time
from typing import Annotated

from msgspec import Meta

from hearth.app import Hearth
from hearth.privacy import accounts
from hearth.privacy.marking import MarkChange, change_mark, state_of, topic_states
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.search.sources import pick
from hearth.store import Database, ledger

Limit = Annotated[int, Meta(ge=1, le=1000)]
Threshold = Annotated[float, Meta(ge=0, le=1)]


def topics(profile: Profile) -> object:
    return {"topics": topic_states(profile)}


def mark_topic(profile: Profile, change: MarkChange) -> object:
    return state_of(profile, change_mark(profile, change))


def engines(hearth: Hearth) -> object:
    operators = [source.operator for source in hearth.sources.all()]
    return {"engines": accounts.accounts(hearth.profile, operators)}


def last_told(profile: Profile) -> object:
    return accounts.last_told(profile)


def statement(
    profile: Profile, visibility: Visibility, *, engine: str, limit: Limit = 50
) -> object:
    return accounts.statement(profile, engine, limit, visibility)


def preview(hearth: Hearth, *, threshold: Threshold, engine: str | None = None) -> object:
    profile, operator = hearth.profile, pick(hearth.sources.all(), engine).operator
    return {
        "engine": accounts.accounts(profile, [operator])[0],
        "hints": accounts.prospects(profile, operator, threshold),
    }


def reset(profile: Profile, *, engine: str) -> object:
    return {"topics": accounts.reset(profile, engine)}


def empty_request_log(db: Database) -> None:
    ledger.expire_requests(db, time.time(), keep_recent=False)
    db.empty_log()  # the write-ahead log still holds the words
