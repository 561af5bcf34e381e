"""Reading back the lines of an export that are not visits."""

from collections import Counter
from typing import Any

from hearth.profile import Profile


def restore_records(profile: Profile, records: list[dict[str, Any]]) -> Counter[str]:
    """Merge records into the profile. Returns how many were left out, by reason."""
    return Counter("of a kind that this version does not know" for _ in records)
