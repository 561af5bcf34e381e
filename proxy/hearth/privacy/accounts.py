"""The ledger as the user reads it: what each engine knows, and what it could learn next."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from hearth.errors import HearthError
from hearth.privacy.ledger import budget_of
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.store import ledger
from hearth.topics import lineage
from hearth.visit import moment

UNLISTED_REQUESTS = (
    "Not listed: private searches, an engine’s test query, searches that you have had Hearth"
    " forget, and the requests behind an export or backup that was merged into this profile."
)


class Told(msgspec.Struct, frozen=True):
    engine: str
    topic: str
    hint: str | None  # None for a topic of a former taxonomy
    charge: float
    at: datetime
    sealed: bool  # sealed since; it was open when it was told


class Account(msgspec.Struct, frozen=True):
    name: str
    risk: float
    spent: float
    interests: int
    topics: list[str]
    told: list[Told]
    is_outdated: bool  # so much was forgotten or sealed since that `risk` is no share of the rest


class Branch(msgspec.Struct, frozen=True):
    """A row of the profile's tree, as one engine knows it."""

    path: str
    pages: int  # 0 unless it is an interest
    told: Told | None


class Prospect(msgspec.Struct, frozen=True):
    topic: str
    hint: str
    charge: float
    is_interest: bool
    told: bool


class Sent(msgspec.Struct, frozen=True):
    at: datetime
    text: str | None  # None while it is hidden
    page: int
    sealed: bool


class Statement(msgspec.Struct, frozen=True):
    tree: list[Branch]
    requests: list[Sent]


def accounts(profile: Profile, operators: Iterable[str]) -> list[Account]:
    """For these operators, then for any other that was told a topic or has requests in the log."""
    entries, found = _entries(profile), []
    logged = ledger.logged_operators(profile.db) if _keeps_log(profile) else []
    for name in dict.fromkeys([*operators, *(entry.engine for entry in entries), *logged]):
        budget = budget_of(profile, name)
        told = [entry for entry in entries if entry.engine == name]
        topics = [entry.topic for entry in told]
        interests = len(budget.interests)
        is_outdated = bool(told) and (not interests or budget.spent > interests)
        found.append(Account(name, budget.risk, budget.spent, interests, topics, told, is_outdated))
    return found


def percent(share: float) -> str:
    """A share that is small but not nothing must not read as 0%."""
    return "<1%" if 0 < share < 0.005 else f"{int(share * 100 + 0.5)}%"


def last_told(profile: Profile) -> Told | None:
    return next((entry for entry in reversed(_entries(profile)) if not entry.sealed), None)


def statement(profile: Profile, operator: str, limit: int, visibility: Visibility) -> Statement:
    """What one engine knows, against the whole profile, and its newest `limit` requests."""
    return Statement(
        _known_tree(profile, operator, visibility),
        _requests(profile, operator, limit, visibility),
    )


def prospects(profile: Profile, operator: str, threshold: float) -> list[Prospect]:
    """Each hint that could be the next one at this threshold. Nothing is sent or spent."""
    budget, told = budget_of(profile, operator), ledger.told(profile.db, operator)
    topics = profile.taxonomy.topics
    return [
        Prospect(topic, topics[topic].hint, charge, topic in budget.interests, topic in told)
        for topic, charge in budget.affordable(threshold)
    ]


def reset(profile: Profile, operator: str) -> int:
    """Gives the engine a fresh budget, and returns how many topics it had been told."""
    if not (dropped := ledger.reset(profile.db, operator)):
        raise HearthError(f"Nothing was told to {operator[:80]!r}, so there is nothing to reset.")
    return dropped


def _known_tree(profile: Profile, operator: str, visibility: Visibility) -> list[Branch]:
    """The interests and the topics told, with all above them, each parent before its children."""
    interests = budget_of(profile, operator).interests
    entries = (entry for entry in _entries(profile) if entry.engine == operator)
    told = {entry.topic: entry for entry in entries if not visibility.hides_topic(entry.topic)}
    paths = {step for topic in (*interests, *told) for step in lineage(topic)}
    return [Branch(p, interests.get(p, 0), told.get(p)) for p in sorted(paths, key=lineage)]


def _requests(profile: Profile, operator: str, limit: int, visibility: Visibility) -> list[Sent]:
    if not _keeps_log(profile):
        return []
    policy, found = profile.policy(), []
    for request in ledger.recent_requests(profile.db, operator, limit):
        topics = request.query_topic, request.hint_topic
        sealed = any(map(policy.is_sealed, topics))
        text = None if any(map(visibility.hides_topic, topics)) else request.sent
        found.append(Sent(moment(request.at), text, request.page, sealed))
    return found


def _keeps_log(profile: Profile) -> bool:
    return profile.config.read().privacy.request_log


def _entries(profile: Profile) -> list[Told]:
    policy = profile.policy()
    hints = {path: topic.hint for path, topic in profile.taxonomy.topics.items()}
    return [
        Told(operator, topic, hints.get(topic), charge, moment(at), policy.is_sealed(topic))
        for operator, topic, charge, at in ledger.disclosures(profile.db)
    ]
