"""A personal order for images, by diffusion on the graph of images and their tags."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from hearth.engines import Result
from hearth.errors import HearthError
from hearth.heat.kernel import diffuse_bipartite
from hearth.privacy.visibility import Visibility
from hearth.ranking.scoring import Ranked
from hearth.store import Database, images
from hearth.store.images import Verdict
from hearth.text.terms import FUNCTION_WORDS, stem, terms, tidy, words
from hearth.text.urls import host_of, page_key, site_of

REMEMBERED = 200  # how many of the newest likes and dislikes are used
TAGS_NAMED = 3
FAINT = 0.002  # this much heat moves an image half of the way through the list

Tags = dict[str, str]  # from a tag (a stem or a site) to the word that a reason shows for it


def judge(db: Database, picture: Result, query: str, verdict: int) -> None:
    """Record a like (1) or a dislike (-1), or take either back (0)."""
    if not (picture.image and host_of(picture.image) and host_of(picture.url)):
        raise HearthError("An image and its page each need an http(s) address.")
    key, site, title = page_key(picture.url), site_of(picture.url), tidy(picture.title[:300])
    judged = Verdict(picture.image, key=key, site=site, title=title, query=query, verdict=verdict)
    images.write(db, judged)


def images_in_order(
    db: Database, visibility: Visibility, query: str, ranked: Sequence[Ranked], like: str | None
) -> list[Ranked]:
    """Order by likeness to the image `like` if it is in the list, and otherwise by taste."""
    if like and any(item.result.image == like for item in ranked):
        return more_like(like, query, ranked)
    return personal_order(db, visibility, query, ranked)


def personal_order(
    db: Database, visibility: Visibility, query: str, ranked: Sequence[Ranked]
) -> list[Ranked]:
    """Likes warm and dislikes cool the images that share their tags; the rest keep their order."""
    shown = _tags_shown(query, ranked)
    given = images.verdicts(db, shown)
    past = [verdict for verdict in _remembered(db, visibility, query) if verdict.image not in shown]
    tags = shown | {v.image: _tags(f"{v.title} {v.query}", v.site) for v in past}
    sources = given | {verdict.image: verdict.verdict for verdict in past}
    heat = _diffuse(tags, sources)
    tags_of = {
        sign: {tag for image in sources if sources[image] == sign for tag in tags[image]}
        for sign in (1, -1)
    }
    placed = []
    for place, item in enumerate(ranked):
        image = _address(item)
        warmth = heat.get(image, 0.0) / (abs(heat.get(image, 0.0)) + FAINT)
        if image in given:
            warmth = 2 * given[image]
            why = ["You liked this image" if warmth > 0 else "You disliked this image"]
        elif warmth > 0:
            why = _sharing("Like images that you liked", shown[image], tags_of[1])
        else:
            why = _sharing("Like images that you disliked", shown[image], tags_of[-1])
        placed.append((place / len(ranked) - warmth, _explained(item, why)))
    return [item for _, item in sorted(placed, key=lambda entry: entry[0])]


def more_like(image: str, query: str, ranked: Sequence[Ranked]) -> list[Ranked]:
    """The image itself, then the others by the heat that reaches them from it."""
    shown = _tags_shown(query, ranked)
    heat = _diffuse(shown, {image: 1})

    def why(other: str) -> list[str]:
        if other == image:
            return ["The image that you chose"]
        return _sharing("Like the image that you chose", shown[other], shown[image])

    hottest = sorted(ranked, key=lambda item: -heat.get(_address(item), 0))
    return [_explained(item, why(_address(item))) for item in hottest]


def _remembered(db: Database, visibility: Visibility, query: str) -> list[Verdict]:
    """Verdicts from hidden searches do not count, since the reasons would name their tags."""
    return [
        verdict
        for verdict in images.newest(db, REMEMBERED)
        if verdict.is_filed and visibility.may_suggest(verdict.topic, verdict.query, query)
    ]


def _address(item: Ranked) -> str:
    return item.result.image or item.result.url


def _tags_shown(query: str, ranked: Sequence[Ranked]) -> dict[str, Tags]:
    """The query's own words are left out: every result has them."""
    asked, shown = set(terms(query)), {}
    for item in ranked:
        tags = _tags(item.result.title, site_of(item.result.url))
        shown[_address(item)] = {tag: word for tag, word in tags.items() if tag not in asked}
    return shown


def _tags(text: str, site: str) -> Tags:
    return {stem(word): word for word in words(text) if word not in FUNCTION_WORDS} | {site: site}


def _diffuse(tags: Mapping[str, Tags], sources: Mapping[str, float]) -> dict[str, float]:
    return diffuse_bipartite(((image, tag, 1) for image in tags for tag in tags[image]), sources)


def _sharing(reason: str, tags: Tags, others: Iterable[str]) -> list[str]:
    common = tags.keys() & others
    named = [word for tag, word in tags.items() if tag in common][:TAGS_NAMED]
    return [f"{reason}: {', '.join(named)}"] if named else []


def _explained(item: Ranked, why: list[str]) -> Ranked:
    return msgspec.structs.replace(item, why=[*why, *item.why])
