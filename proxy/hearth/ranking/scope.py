"""Which of the user's pages count in one search, and which a reason may mention."""

from dataclasses import dataclass

from hearth.privacy.visibility import Visibility


@dataclass(frozen=True)
class Scope:
    visibility: Visibility
    only: str | None = None
    without: str | None = None

    @property
    def admits_all(self) -> bool:
        is_muting = any(mark.muted for mark in self.visibility.policy.marks.values())
        return not (self.only or self.without or is_muting)

    def admits(self, topic: str | None) -> bool:
        if self.visibility.policy.is_muted(topic) or (
            self.without and _is_under(topic, self.without)
        ):
            return False
        return not self.only or _is_under(topic, self.only)


def _is_under(topic: str | None, branch: str) -> bool:
    return f"{topic or ''}/".startswith(f"{branch}/")
