"""The user's own sites on the subject of a query, as shown beside the results."""

from typing import NamedTuple

from hearth.ranking.context import Context
from hearth.ranking.site_heat import heat_at
from hearth.store import visits
from hearth.text.languages import noise_margin

HOTTEST_SITES = 20
FAINTEST = 0.05  # of the hottest site's heat; less is a trickle from far across the graph


class SiteHeat(NamedTuple):
    site: str
    heat: float


def hottest_sites(context: Context) -> list[SiteHeat]:
    """Hottest first. Ratings only reorder them."""
    heat = context.usual_sites.on_the_subject(noise_margin(context.language))
    rated = [
        SiteHeat(site, amount * (1 + heat_at(site, context.rating_heat)))
        for site, amount in heat.items()
    ]
    rated.sort(key=lambda one: (-one.heat, one.site))
    hot = (one for one in rated[:HOTTEST_SITES] if one.heat > FAINTEST * rated[0].heat)
    return [one for one in hot if _may_show(context, one.site)]


def _may_show(context: Context, site: str) -> bool:
    visibility, topics = context.scope.visibility, visits.topics_of_site(context.db, site)
    was_chosen = site in context.choices.named_sites and not visibility.hides_site(topics)
    return was_chosen or visibility.may_suggest_site(site, topics, context.query.text)
