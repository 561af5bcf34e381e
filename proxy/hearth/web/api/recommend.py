"""Related searches, sites to discover, images, dismissals and insights."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.engines import Result
from hearth.ranking.adaptation import TUNING
from hearth.recommend import dismissals, images
from hearth.recommend.discovery import USUAL_SURPRISE
from hearth.recommend.insights import insights as current_insights
from hearth.search.request import query_text
from hearth.store.pairings import Pairing
from hearth.text.urls import parse_site
from hearth.visit import MAX_QUERY_LENGTH
from hearth.web.api.common import Asked, ViewOptions, WhichSite


class Taste(ViewOptions):
    surprise: Annotated[float, Meta(ge=0, le=1)] = USUAL_SURPRISE


class Dismissal(Struct):
    kind: dismissals.Kind
    name: Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]


class Judged(Struct):
    image: str
    url: str
    query: str
    verdict: Literal[1, -1, 0]
    title: str = ""


class Tuning(Struct):
    tuning: bool


def related(hearth: Hearth, device: Pairing, asked: Asked) -> object:
    text = query_text(asked.q)
    visibility = hearth.visibility(asked=asked.sealed_for(device)).beside_query(text)
    found = hearth.advisor.related_queries(text, visibility)
    return {"queries": [one._asdict() for one in found]}


def similar(hearth: Hearth, which: WhichSite) -> object:
    return {"sites": hearth.advisor.similar_sites(parse_site(which.site), hearth.visibility())}


def discover(hearth: Hearth, taste: Taste) -> object:
    return {"sites": hearth.advisor.discover(taste.surprise, hearth.visibility(asked=taste.sealed))}


def dismissed(hearth: Hearth, view: ViewOptions) -> object:
    found = dismissals.dismissed(hearth.profile.db, hearth.visibility(asked=view.sealed))
    return {"dismissals": [Dismissal(*one) for one in found]}


def dismiss(hearth: Hearth, one: Dismissal) -> None:
    dismissals.set_dismissed(hearth.profile.db, one.kind, one.name, dismissed=True)


def restore(hearth: Hearth, one: Dismissal) -> None:
    dismissals.set_dismissed(hearth.profile.db, one.kind, one.name, dismissed=False)


def judge_image(hearth: Hearth, judged: Judged) -> None:
    picture = Result(judged.url, judged.title, image=judged.image)
    images.judge(hearth.profile.db, picture, query_text(judged.query), judged.verdict)
    hearth.background.wake()


def insights(hearth: Hearth) -> object:
    return current_insights(hearth.profile.db, hearth.personaliser.adaptation)


def set_tuning(hearth: Hearth, wish: Tuning) -> object:
    TUNING.set(hearth.profile.db, wish.tuning)
    return insights(hearth)
