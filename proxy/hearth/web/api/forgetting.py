"""What is stored, forgetting some of it, and how long the rest is kept."""

from msgspec import Struct

from hearth.actions.forgetting import forget
from hearth.app import Hearth
from hearth.learning.forgetting import Target, expire
from hearth.store import history
from hearth.store.keys import describe_key


class Retention(Struct):
    days: int | None  # None keeps everything


def overview(hearth: Hearth) -> object:
    profile = hearth.profile
    status = history.status(profile.db)
    return {
        "pages": status.pages,
        "visits": status.visits,
        "file": str(profile.folders.database),
        "key": describe_key(profile.folders),
        "retention_days": profile.config.read().privacy.retention_days,
    }


def forget_target(hearth: Hearth, target: Target) -> object:
    forgotten = forget(hearth.profile, hearth.models, target)
    hearth.background.wake()
    return forgotten


def preview(hearth: Hearth, target: Target) -> object:
    return forget(hearth.profile, hearth.models, target, dry_run=True)


def set_retention(hearth: Hearth, retention: Retention) -> object:
    """This takes effect at once, whereas an edit of config.toml waits for the hourly run."""
    hearth.profile.config.update({"privacy.retention_days": retention.days})
    expire(hearth.profile)
    return overview(hearth)
