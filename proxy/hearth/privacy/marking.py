"""Reading and changing the user's marks on topics: sealed, sensitivity and muted."""

import msgspec
from msgspec import UNSET, UnsetType

from hearth.profile import Profile
from hearth.store import marks
from hearth.topics import Mark, lineage


class TopicState(msgspec.Struct, frozen=True):
    """A topic's effective state, including what it inherits from its ancestors."""

    path: str
    description: str
    hint: str
    pages: int  # filed directly at this topic
    sealed: bool
    sensitivity: float
    muted: bool
    mark: Mark | None  # the user's own mark on this topic, without inheritance


class MarkChange(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A field that is left out is unchanged. None makes the topic inherit that field again."""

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
    """Returns the topic's path. Sealing a branch also seals the subtopics that had been opened."""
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
