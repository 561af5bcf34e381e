"""Starting at login, and the doctor's checks."""

from hearth.config import PROPOSED_THRESHOLD
from hearth.engines import KINDS
from hearth.system import doctor, service
from hearth.web.api.common import not_in_demo
from hearth.web.routing import ServerState


def setup(server: ServerState) -> object:
    """What the first-run page says before anything is tried."""
    kinds = [KINDS[engine.kind] for engine in not_in_demo(server).profile.config.read().engines]
    return {
        "engines": [{"label": kind.label, "note": kind.note} for kind in kinds],
        "test_query": doctor.TEST_QUERY,
        "proposed_threshold": PROPOSED_THRESHOLD,
    }


async def examine(server: ServerState) -> object:
    """A POST, because it sends a query to each engine."""
    hearth = not_in_demo(server)
    return {"checks": await doctor.examine(hearth.profile, hearth.sources)}


def service_status(server: ServerState) -> object:
    not_in_demo(server)
    return service.status()


def install_service(server: ServerState) -> object:
    not_in_demo(server)
    service.install()
    return service.status()


def uninstall_service(server: ServerState) -> object:
    not_in_demo(server)
    service.uninstall(stop=False)  # that could be this very server
    return service.status()
