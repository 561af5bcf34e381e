"""The profile as topics and as groups of words, the pages behind each, and corrections."""

from typing import Annotated

from msgspec import Meta, Struct

from hearth.actions import corrections, interests
from hearth.actions.word_groups import pages_of_group, visible_clusters, word_groups
from hearth.app import Hearth
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.store import Database
from hearth.text.urls import MAX_URL_LENGTH
from hearth.topics.taxonomy import ROOT

Addresses = Annotated[tuple[str, ...], Meta(max_length=10_000)]
AddressOrWords = Annotated[str, Meta(max_length=MAX_URL_LENGTH)]


class Pagination(Struct):
    offset: Annotated[int, Meta(ge=0, le=100_000_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


def tree(profile: Profile, visibility: Visibility) -> object:
    return interests.overview(profile, visibility)


def topic_pages(
    profile: Profile,
    visibility: Visibility,
    page: Pagination,
    *,
    topic: str = ROOT,
    exact: bool = False,
) -> object:
    topics = interests.topics_under(profile, topic, visibility, exact=exact)
    return {"pages": interests.pages_at(profile, topics, page.part)}


def unfiled_pages(profile: Profile, visibility: Visibility, page: Pagination) -> object:
    return {"pages": interests.pages_at(profile, interests.unfiled_topics(visibility), page.part)}


def search_pages(
    profile: Profile, visibility: Visibility, page: Pagination, *, q: AddressOrWords
) -> object:
    return {"pages": interests.find_pages(profile, q, visibility, page.part)}


def leaving_pages(profile: Profile, visibility: Visibility, page: Pagination) -> object:
    return {"pages": interests.pages_leaving_seal(profile, visibility, page.part)}


def groups(hearth: Hearth, visibility: Visibility) -> object:
    clusters = visible_clusters(hearth.ranker, visibility)
    return {"groups": word_groups(clusters, visibility.policy)}


def group_pages(hearth: Hearth, visibility: Visibility, page: Pagination, *, id: str) -> object:
    clusters = visible_clusters(hearth.ranker, visibility)
    return {"pages": pages_of_group(hearth.profile, clusters, id, page.part)}


def move(profile: Profile, *, topic: str, url: str | None = None, urls: Addresses = ()) -> object:
    return corrections.move_pages(profile, urls if url is None else [url, *urls], topic)


def sites(db: Database, visibility: Visibility) -> object:
    return {
        "sites": [
            {"site": site, "topic": topic, "sealed": visibility.policy.is_sealed(topic)}
            for site, topic, _ in corrections.filed_sites(db, visibility)
        ]
    }


def file_site(profile: Profile, *, site: str, topic: str, unseal: bool = False) -> object:
    return corrections.file_site(profile, site, topic, unseal=unseal)


def release_site(profile: Profile, *, site: str) -> object:
    return corrections.release_site(profile, site)


def answer_offer(db: Database, *, urls: Addresses, unseal: bool) -> object:
    return corrections.answer_offer(db, urls, unseal=unseal)


def undo(profile: Profile, *, id: int | None = None) -> None:
    corrections.undo(profile, id)
