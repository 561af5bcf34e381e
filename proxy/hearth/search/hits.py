"""Ranked results with the user's rules, ratings and front ends applied, ready to show."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from hearth.engines import Result
from hearth.ranking.model import Signal
from hearth.ranking.scoring import Ranked
from hearth.recommend.remarks import Remark
from hearth.rules.front_ends import links_for
from hearth.rules.site_rules import Rules
from hearth.store import Database, opinions
from hearth.store.opinions import Opinion
from hearth.store.rules import Rule
from hearth.text.urls import enclosing_sites, page_key, site_of, without_secrets

# A rule multiplies the rank that Hearth would have given; a pin goes above all.
_RANK_FACTOR: dict[Rule, float] = {"pin": 1e-6, "raise": 0.15, "normal": 1, "lower": 1e6}
_BECAUSE: dict[Rule, str] = {
    "pin": "You pinned this site",
    "raise": "Raised by your rules",
    "lower": "You lowered this site",
}


class Hit(msgspec.Struct, frozen=True):
    result: Result
    site: str
    rank: int
    engine_rank: int
    hinted: bool = False
    heat: float = 0.0
    why: Sequence[str] = ()
    like_url: str | None = None  # the read page that `why` names
    visited: bool = False
    sense: int = 0
    rule: Rule = "normal"
    opinion: Opinion | None = None
    verdict: int = 0  # on an image: 1 liked, -1 disliked
    opens_at: str | None = None  # the address on the front end that the user chose for the site
    circles: Sequence[Remark] = ()
    contributions: Mapping[Signal, float] = {}  # kept for learning from a click, and never shown

    def as_json(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self)
        result, opinion = fields.pop("result"), fields.pop("opinion")
        del fields["contributions"]
        return {
            "url": result.url,
            "title": result.title,
            "content": result.content,
            **fields,
            "rating": opinion.rating if opinion else None,
            "note": opinion.note if opinion else "",
        }


def as_given(results: Sequence[Result], before: int) -> list[Hit]:
    """The engine's order. `before` counts the results on earlier pages."""
    return [Hit(r, site_of(r.url), rank, rank) for rank, r in enumerate(results, before + 1)]


def arranged(
    ranked: Sequence[Ranked], rules: Rules, verdicts: Mapping[str, int], db: Database, before: int
) -> list[Hit]:
    rulings = rules.judge([(item.result.url, item.result.title) for item in ranked])
    kept = [
        (place * _RANK_FACTOR[rule], item, rule)
        for place, (item, rule) in enumerate(zip(ranked, rulings, strict=True), 1)
        if rule != "block"
    ]
    kept.sort(key=lambda entry: entry[0])
    held = {("" if one.key else one.site, one.key): one for one in opinions.read(db)}
    links = links_for(db, [item.result.url for _, item, _ in kept])
    return [
        Hit(
            result=item.result,
            site=site_of(item.result.url),
            rank=rank,
            engine_rank=before + item.engine_rank,
            hinted=item.hinted,
            heat=item.heat,
            why=[_BECAUSE[rule], *item.why] if rule in _BECAUSE else item.why,
            like_url=item.like_url,
            visited=item.visited,
            sense=item.sense,
            rule=rule,
            opinion=_opinion_of(item.result.url, held) if held else None,
            verdict=verdicts.get(item.result.image or "", 0),
            opens_at=link,
            contributions=item.contributions,
        )
        for rank, ((_, item, rule), link) in enumerate(zip(kept, links, strict=True), before + 1)
    ]


def _opinion_of(url: str, held: dict[tuple[str, str], Opinion]) -> Opinion | None:
    site = site_of(url)
    nearest_first = [
        ("", page_key(without_secrets(url))),
        *((name, "") for name in enclosing_sites(site)),
    ]
    return next((held[target] for target in nearest_first if target in held), None)
