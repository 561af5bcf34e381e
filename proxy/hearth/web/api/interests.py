"""The profile as topics and as groups of words, the pages behind each, and corrections."""

from typing import Annotated

from msgspec import Meta, Struct

from hearth.actions import corrections
from hearth.actions.corrections import Correction
from hearth.actions.interests import (
    InterestTree,
    find_pages,
    overview,
    pages_at,
    pages_leaving_seal,
    topics_under,
    unfiled_topics,
)
from hearth.actions.word_groups import pages_of_group, showable, word_groups
from hearth.app import Hearth
from hearth.text.urls import MAX_URL_LENGTH
from hearth.topics.taxonomy import ROOT
from hearth.uih.hierarchy import Cluster
from hearth.web.api.common import ViewOptions, WhichSite

Addresses = Annotated[list[str], Meta(max_length=10_000)]


class Listing(ViewOptions):
    offset: Annotated[int, Meta(ge=0, le=100_000_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class TopicListing(Listing):
    topic: str = ROOT
    exact: bool = False  # leave out what is filed below it


class GroupListing(Listing, kw_only=True):
    id: str


class SearchListing(Listing, kw_only=True):
    q: Annotated[str, Meta(max_length=MAX_URL_LENGTH)]


class Move(Struct):
    topic: str
    url: str | None = None
    urls: Addresses = []


class SiteMove(WhichSite):
    topic: str
    unseal: bool = False


class OfferAnswer(Struct):
    urls: Addresses
    unseal: bool


class Undo(Struct):
    id: int | None = None


def interests(hearth: Hearth, view: ViewOptions) -> InterestTree:
    return overview(hearth.profile, hearth.visibility(asked=view.sealed))


def topic_pages(hearth: Hearth, asked: TopicListing) -> object:
    topics = topics_under(
        hearth.profile, asked.topic, hearth.visibility(asked=asked.sealed), exact=asked.exact
    )
    return {"pages": pages_at(hearth.profile, topics, asked.part)}


def unfiled_pages(hearth: Hearth, asked: Listing) -> object:
    topics = unfiled_topics(hearth.visibility(asked=asked.sealed))
    return {"pages": pages_at(hearth.profile, topics, asked.part)}


def search_pages(hearth: Hearth, asked: SearchListing) -> object:
    visibility = hearth.visibility(asked=asked.sealed)
    return {"pages": find_pages(hearth.profile, asked.q, visibility, asked.part)}


def leaving_pages(hearth: Hearth, asked: Listing) -> object:
    visibility = hearth.visibility(asked=asked.sealed)
    return {"pages": pages_leaving_seal(hearth.profile, visibility, asked.part)}


def groups(hearth: Hearth, view: ViewOptions) -> object:
    return {"groups": word_groups(_clusters(hearth, view), hearth.profile.policy())}


def group_pages(hearth: Hearth, asked: GroupListing) -> object:
    return {"pages": pages_of_group(hearth.profile, _clusters(hearth, asked), asked.id, asked.part)}


def move(hearth: Hearth, wish: Move) -> Correction:
    urls = wish.urls if wish.url is None else [wish.url, *wish.urls]
    return _applied(hearth, corrections.move_pages(hearth.profile, urls, wish.topic))


def sites(hearth: Hearth, view: ViewOptions) -> object:
    visibility = hearth.visibility(asked=view.sealed)
    return {
        "sites": [
            {"site": site, "topic": topic, "sealed": visibility.policy.is_sealed(topic)}
            for site, topic, _ in corrections.filed_sites(hearth.profile.db, visibility)
        ]
    }


def file_site(hearth: Hearth, wish: SiteMove) -> Correction:
    done = corrections.file_site(hearth.profile, wish.site, wish.topic, unseal=wish.unseal)
    return _applied(hearth, done)


def release_site(hearth: Hearth, named: WhichSite) -> Correction:
    return _applied(hearth, corrections.release_site(hearth.profile, named.site))


def answer_offer(hearth: Hearth, answer: OfferAnswer) -> Correction:
    done = corrections.answer_offer(hearth.profile.db, answer.urls, unseal=answer.unseal)
    return _applied(hearth, done)


def undo(hearth: Hearth, wish: Undo) -> None:
    corrections.undo(hearth.profile, wish.id)
    hearth.background.wake()


def _applied(hearth: Hearth, correction: Correction) -> Correction:
    hearth.background.wake()
    return correction


def _clusters(hearth: Hearth, view: ViewOptions) -> list[Cluster]:
    return showable(hearth.ranker.clusters(), hearth.visibility(asked=view.sealed))
