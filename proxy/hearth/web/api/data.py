"""Forgetting, and taking one's data away."""

from hearth.app import Hearth
from hearth.learning.forgetting import Target, forget
from hearth.web.routing import Routes

routes = Routes()


@routes("POST", "/api/forget")
def forget_target(hearth: Hearth, target: Target) -> object:
    forgotten = forget(hearth.profile, target)
    hearth.background.wake()
    return forgotten
