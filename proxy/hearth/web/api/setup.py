"""What the Setup page offers: the doctor, the login service, other languages and the demo."""

import asyncio

from hearth.actions.devices import Invitation
from hearth.app import Hearth
from hearth.config import PROPOSED_THRESHOLD
from hearth.engines import KINDS
from hearth.errors import HearthError
from hearth.net.model import PINNED
from hearth.profile import Profile
from hearth.store import pages, pairings
from hearth.system import doctor, service
from hearth.topics import DOUBTFUL
from hearth.topics.descriptions import MULTILINGUAL_MODEL
from hearth.web.arrivals import Arrival
from hearth.web.routing import ServerState

_SAMPLED_PAGES = 200


def overview(profile: Profile) -> object:
    """What the page says before anything is sent."""
    kinds = [KINDS[engine.kind] for engine in profile.config.read().engines]
    return {
        "engines": [{"label": kind.label, "note": kind.note} for kind in kinds],
        "test_query": doctor.TEST_QUERY,
        "proposed_threshold": PROPOSED_THRESHOLD,
    }


async def examine(hearth: Hearth) -> object:
    """This is a POST, because it sends a query to each engine."""
    return {"checks": await doctor.examine(hearth.profile, hearth.sources)}


def service_status() -> object:
    return service.status()


def install_service() -> object:
    service.install()
    return service.status()


def uninstall_service() -> object:
    service.uninstall(stop=False)  # the service could be this very server
    return service.status()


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
    """About how many pages are kept private only because the multilingual model is off."""
    db, model = hearth.profile.db, hearth.models.current()
    sample = pages.by_id(db, pages.newest_at_topics(db, [DOUBTFUL], _SAMPLED_PAGES, 0))
    if model is None or model.is_multilingual or not sample:
        return 0
    found = [model.encoder.language_of(page.title) for page in sample]
    share = sum(language in MULTILINGUAL_MODEL.languages for language in found) / len(sample)
    return round(share * hearth.profile.pages_by_topic().get(DOUBTFUL, 0))


async def open_demo(server: ServerState, arrival: Arrival) -> object:
    if arrival.is_remote:
        raise HearthError("The demo opens only on the computer that runs Hearth.")
    if server.demo_beside is None:
        config = server.hearth.profile.config.read()
        server.demo_beside = await server.children.enter_async_context(server.open_demo(0, config))
    code = await asyncio.to_thread(pairings.new_code, server.demo_beside.pairings)
    return {"link": Invitation(server.demo_beside.address, code).link}


async def switch_reader(server: ServerState, *, reader: str) -> None:
    if server.demo is None or reader not in server.demo.hearths:
        raise HearthError("There is no such sample reader here.")
    server.hearth = server.demo.hearths[reader]
