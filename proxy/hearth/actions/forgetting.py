"""Forgetting at the user's request."""

from hearth.learning import forgetting
from hearth.learning.forgetting import Forgotten, Target
from hearth.learning.learner import learn_batch
from hearth.profile import Profile
from hearth.topics.model import ModelLoader


def forget(profile: Profile, models: ModelLoader, target: Target) -> Forgotten:
    # Any page that is still waiting to be learned might belong to the topic.
    while target.topic is not None and learn_batch(profile, models):
        pass
    return forgetting.forget(profile, target)
