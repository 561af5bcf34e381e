"""The profile as topics and as groups of words, and the pages behind each."""

from typing import Annotated

from msgspec import Meta, Struct

from hearth.actions.interests import InterestTree, move_page, overview, pages_at, topics_under
from hearth.actions.word_groups import pages_of_group, showable, word_groups
from hearth.app import Hearth
from hearth.topics.taxonomy import ROOT
from hearth.uih.hierarchy import Cluster
from hearth.web.api.common import ViewOptions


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


class Move(Struct):
    url: str
    topic: str


def interests(hearth: Hearth, view: ViewOptions) -> InterestTree:
    return overview(hearth.profile, hearth.visibility(asked=view.sealed))


def topic_pages(hearth: Hearth, asked: TopicListing) -> object:
    topics = topics_under(
        hearth.profile, asked.topic, hearth.visibility(asked=asked.sealed), exact=asked.exact
    )
    return {"pages": pages_at(hearth.profile, topics, asked.part)}


def unfiled_pages(hearth: Hearth, asked: Listing) -> object:
    return {"pages": pages_at(hearth.profile, [None], asked.part)}


def groups(hearth: Hearth, view: ViewOptions) -> object:
    return {"groups": word_groups(_clusters(hearth, view), hearth.profile.policy())}


def group_pages(hearth: Hearth, asked: GroupListing) -> object:
    return {"pages": pages_of_group(hearth.profile, _clusters(hearth, asked), asked.id, asked.part)}


def move(hearth: Hearth, wish: Move) -> object:
    topic = move_page(hearth.profile, wish.url, wish.topic)
    hearth.background.wake()
    return {"topic": topic}


def _clusters(hearth: Hearth, view: ViewOptions) -> list[Cluster]:
    return showable(hearth.ranker.clusters(), hearth.visibility(asked=view.sealed))
