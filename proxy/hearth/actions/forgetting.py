"""Forgetting at the user's request."""

import textwrap

from hearth.errors import HearthError
from hearth.learning import forgetting
from hearth.learning.forgetting import Target
from hearth.learning.learner import learn_batch
from hearth.privacy.visibility import PASSAGE_CHARACTERS
from hearth.profile import Profile
from hearth.store import filings, history, opinions
from hearth.store.erasure import Forgotten
from hearth.store.opinions import Opinion
from hearth.topics.model import ModelLoader
from hearth.topics.page_text import page_text


def forget(
    profile: Profile, models: ModelLoader, target: Target, *, dry_run: bool = False
) -> Forgotten:
    """Returns how much was deleted or, in a dry run, how much would be."""
    unread: list[Opinion] = []
    if target.topic is not None:
        unread = _read_all(profile, models, forgetting.known_topic(profile, target.topic))
    return forgetting.forget(profile, target, unread, dry_run=dry_run)


def _read_all(profile: Profile, models: ModelLoader, topic: str) -> list[Opinion]:
    """File every page and search that is not filed yet, as any of them might be on the topic.

    Returns the opinions on the topic whose sites or pages were never read.
    """
    db = profile.db
    unread = opinions.of_unread(db)
    if not (unread or history.has_unread(db)):
        return []
    if not (model := models.current() or models.fetch()):
        raise HearthError(
            "Nothing was forgotten, because some of your history has not been filed under a topic"
            f" yet. {models.problem}"
        )
    filings.queue_outdated(db, model.version)
    while learn_batch(profile, models):
        pass
    policy = profile.policy()

    def is_on_topic(text: str) -> bool:
        return f"{model.topic_of_query(text, policy)}/".startswith(f"{topic}/")

    return [opinion for opinion in unread if any(map(is_on_topic, _passages(opinion)))]


def _passages(opinion: Opinion) -> list[str]:
    address = page_text("", "", opinion.url or f"https://{opinion.site}/")
    return [text for text in (address, *textwrap.wrap(opinion.note, PASSAGE_CHARACTERS)) if text]
