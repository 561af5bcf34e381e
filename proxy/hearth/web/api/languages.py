"""What Setup needs to offer the model for other languages."""

from hearth.app import Hearth
from hearth.net.model import PINNED
from hearth.store import pages
from hearth.topics import DOUBTFUL
from hearth.topics.descriptions import MULTILINGUAL_MODEL

_SAMPLE = 200


def languages(hearth: Hearth) -> object:
    models, model = hearth.models, hearth.models.current()
    return {
        "enabled": hearth.profile.config.read().ranking.multilingual,
        "ready": model is not None and model.is_multilingual,
        "preparation": models.preparation,
        "problem": models.languages_problem,
        "download_bytes": PINNED[MULTILINGUAL_MODEL.name].size,
        "languages": sorted(MULTILINGUAL_MODEL.languages),
        "unread_pages": _unread_pages(hearth),
    }


def _unread_pages(hearth: Hearth) -> int:
    """About how many pages are kept private for being in one of those languages."""
    db, model = hearth.profile.db, hearth.models.current()
    sample = pages.by_id(db, pages.newest_at_topics(db, [DOUBTFUL], _SAMPLE, 0))
    if model is None or model.is_multilingual or not sample:
        return 0
    found = [model.encoder.language_of(page.title) for page in sample]
    share = sum(language in MULTILINGUAL_MODEL.languages for language in found) / len(sample)
    return round(share * hearth.profile.pages_by_topic().get(DOUBTFUL, 0))
