"""Topics and their marks, the ledger, and a preview of what a threshold would let out."""

import time
from typing import Annotated

from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.privacy import accounts
from hearth.privacy.marking import MarkChange, change_mark, state_of, topic_states
from hearth.search.sources import pick
from hearth.store import ledger


class Operator(Struct):
    engine: str


class Inquiry(Operator):
    sealed: bool = False  # whether to show what is on a sealed subject
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class Trial(Struct):
    threshold: Annotated[float, Meta(ge=0, le=1)]
    engine: str | None = None


def topics(hearth: Hearth) -> object:
    return {"topics": topic_states(hearth.profile)}


def mark_topic(hearth: Hearth, change: MarkChange) -> object:
    return state_of(hearth.profile, change_mark(hearth.profile, change))


def engines(hearth: Hearth) -> object:
    operators = [source.operator for source in hearth.sources.all()]
    return {"engines": accounts.accounts(hearth.profile, operators)}


def last_told(hearth: Hearth) -> object:
    return accounts.last_told(hearth.profile)


def statement(hearth: Hearth, asked: Inquiry) -> object:
    return accounts.statement(
        hearth.profile, asked.engine, asked.limit, hearth.visibility(asked=asked.sealed)
    )


def preview(hearth: Hearth, trial: Trial) -> object:
    profile, operator = hearth.profile, pick(hearth.sources.all(), trial.engine).operator
    return {
        "engine": accounts.accounts(profile, [operator])[0],
        "hints": accounts.prospects(profile, operator, trial.threshold),
    }


def reset(hearth: Hearth, operator: Operator) -> object:
    return {"topics": accounts.reset(hearth.profile, operator.engine)}


def empty_request_log(hearth: Hearth) -> None:
    ledger.expire_requests(hearth.profile.db, time.time(), keep_recent=False)
    hearth.profile.db.empty_log()  # the write-ahead log still holds the words
