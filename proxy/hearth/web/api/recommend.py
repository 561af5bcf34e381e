"""Similar sites, sites to discover, images, dismissals and insights."""

from typing import Annotated, Literal

from msgspec import Meta

from hearth.app import Hearth
from hearth.engines import Result
from hearth.privacy.visibility import Visibility
from hearth.ranking.adaptation import TUNING
from hearth.recommend import dismissals, images
from hearth.recommend.discovery import USUAL_SURPRISE
from hearth.recommend.dismissals import Dismissal
from hearth.recommend.insights import insights as current_insights
from hearth.search.request import query_text
from hearth.store import Database
from hearth.text.urls import parse_site

Surprise = Annotated[float, Meta(ge=0, le=1)]


def similar(hearth: Hearth, *, site: str) -> object:
    return {"sites": hearth.advisor.similar_sites(parse_site(site), hearth.visibility())}


def discover(
    hearth: Hearth, visibility: Visibility, *, surprise: Surprise = USUAL_SURPRISE
) -> object:
    return {"sites": hearth.advisor.discover(surprise, visibility)}


def dismissed(db: Database, visibility: Visibility) -> object:
    return {"dismissals": dismissals.dismissed(db, visibility)}


def dismiss(db: Database, one: Dismissal) -> None:
    dismissals.set_dismissed(db, one.kind, one.name, dismissed=True)


def undismiss(db: Database, one: Dismissal) -> None:
    dismissals.set_dismissed(db, one.kind, one.name, dismissed=False)


def judge_image(
    db: Database, *, image: str, url: str, query: str, verdict: Literal[1, -1, 0], title: str = ""
) -> None:
    images.judge(db, Result(url, title, image=image), query_text(query), verdict)


def insights(hearth: Hearth) -> object:
    return current_insights(hearth.profile.db, hearth.personaliser.adaptation)


def set_tuning(hearth: Hearth, *, tuning: bool) -> object:
    TUNING.set(hearth.profile.db, tuning)
    return insights(hearth)
