"""Reading and changing what the user has said about each topic."""

import msgspec
from msgspec import UNSET, UnsetType

from hearth.profile import Profile
from hearth.store import marks
from hearth.topics import Mark, lineage


class TopicState(msgspec.Struct, frozen=True):
    """A topic as it stands, with all that it inherits."""

    path: str
    description: str
    hint: str
    pages: int  # filed at this very topic
    sealed: bool
    sensitivity: float
    muted: bool
    mark: Mark | None  # what was chosen at this very topic


class MarkChange(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A field that is left out stays as it is. None hands the question back to the topics above."""

    topic: str
    sealed: bool | UnsetType | None = UNSET
    sensitivity: float | UnsetType | None = UNSET
    muted: bool | UnsetType = UNSET


def topic_states(profile: Profile) -> list[TopicState]:
    """The whole taxonomy, each parent before its children."""
    policy, pages = profile.policy(), profile.pages_by_topic()
    return [
        TopicState(
            path=path,
            description=topic.description,
            hint=topic.hint,
            pages=pages.get(path, 0),
            sealed=policy.is_sealed(path),
            sensitivity=policy.sensitivity(path),
            muted=policy.is_muted(path),
            mark=policy.marks.get(path),
        )
        for path, topic in profile.taxonomy.topics.items()
    ]


def state_of(profile: Profile, path: str) -> TopicState:
    return next(state for state in topic_states(profile) if state.path == path)


def change_mark(profile: Profile, change: MarkChange) -> str:
    """Returns the topic's path. Sealing a branch seals all of it, also what had been opened."""
    db, topic = profile.db, profile.require_topic(change.topic)
    fields = {name: v for name, v in msgspec.to_builtins(change).items() if name != "topic"}
    with db.transaction():
        before = marks.read(db)
        if change.sealed is True:
            for path, mark in before.items():
                if topic in lineage(path) and mark.sealed is False:
                    marks.write(db, path, msgspec.structs.replace(mark, sealed=None))
        marks.write(db, topic, msgspec.structs.replace(before.get(topic, Mark()), **fields))
    return topic
