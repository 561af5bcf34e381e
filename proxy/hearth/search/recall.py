"""A list that is shown again keeps its order, but not the state of its buttons."""

from msgspec.structs import replace

from hearth.recommend.dismissals import not_dismissed
from hearth.search.outcome import Outcome
from hearth.store import Database, dismissals, images


def with_later_choices(outcome: Outcome, db: Database) -> Outcome:
    """Bring in the likes, dislikes and dismissals made since the outcome was ranked."""
    if outcome.request.private:
        return outcome
    own = outcome.local_results
    verdicts = images.verdicts(db, [hit.result.image for hit in outcome.hits if hit.result.image])
    wanted_sites = not_dismissed(db, (one.site for one in own.sites))
    unwanted_queries = {query.text for query in dismissals.queries(db)}
    return replace(
        outcome,
        hits=[
            replace(hit, verdict=verdicts.get(hit.result.image or "", 0)) for hit in outcome.hits
        ],
        local_results=replace(
            own,
            sites=[one for one in own.sites if one.site in wanted_sites],
            related=[one for one in own.related if one.query not in unwanted_queries],
        ),
    )
