"""The lines of an export that are not visits. Each is a JSON object with a "kind"."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from hearth.recommend.circles.file import MAX_NAME_LENGTH, MAX_OPINIONS, SharedOpinion
from hearth.store import bangs
from hearth.store.impressions import Impression
from hearth.store.opinions import MAX_NOTE_LENGTH
from hearth.store.rules import MAX_LIST_BYTES, Rule, RuleList
from hearth.text.urls import MAX_URL_LENGTH
from hearth.visit import MAX_QUERY_LENGTH, Moment

Name = Annotated[str, Meta(min_length=1, max_length=500)]
Words = Annotated[str, Meta(min_length=1, max_length=MAX_QUERY_LENGTH)]
Address = Annotated[str, Meta(pattern=r"(?i)^https?://", max_length=MAX_URL_LENGTH)]


class Line(Struct, tag_field="kind", omit_defaults=True):
    pass


class HeaderLine(Line, tag="hearth"):
    format: Literal[1]


class MarkLine(Line, tag="mark"):
    topic: Name
    sealed: bool | None = None
    sensitivity: float | None = None
    muted: bool = False


class LedgerLine(Line, tag="ledger"):
    operator: Name
    topic: Name
    charge: Annotated[float, Meta(ge=0, le=1e9)]
    at: Moment


class SkipListLine(Line, tag="skip_list"):
    sites: list[Name]


class PageTopicLine(Line):
    """The times tell a profile that has forgotten a span whether any of the page is left."""

    url: Address
    topic: Name
    at: Moment  # of the page's latest visit
    first_at: Moment | None = None
    bookmarked_at: Moment | None = None


class MovedPageLine(PageTopicLine, tag="moved"):
    """The user chose this topic."""


class SealedPageLine(PageTopicLine, tag="sealed"):
    """A page stays sealed when its title changes, so its visits alone cannot show that it is."""


class SiteTopicLine(Line, tag="site_topic"):
    site: Name
    topic: Name
    at: Moment


class SiteRuleLine(Line, tag="rule"):
    site: Name
    rule: Rule
    at: Moment | None = None


class FrontEndLine(Line, tag="front_end"):
    site: Name
    address: Address
    at: Moment


class PhraseLine(Line, tag="phrase"):
    text: Name


class RuleListLine(Line, tag="rule_list"):
    about: RuleList
    text: Annotated[str, Meta(max_length=MAX_LIST_BYTES)]


class BangLine(bangs.Bang, Line, tag="bang"):
    imported: bool = False


class OpinionLine(Line, tag="opinion"):
    site: Name
    at: Moment
    url: Address | None = None
    rating: Annotated[int, Meta(ge=1, le=5)] | None = None
    note: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)] = ""
    withheld: bool = False


class SearchLine(Line, tag="query"):
    text: Words
    at: Moment
    dismissed: bool = False


class DismissedSiteLine(Line, tag="dismissed_site"):
    site: Name
    at: Moment


class ImageLine(Line, tag="image"):
    image: Address
    page: Annotated[str, Meta(max_length=MAX_URL_LENGTH)]  # its address, without the scheme
    site: Name
    title: Annotated[str, Meta(max_length=1000)]
    query: Words
    verdict: Literal[1, -1]
    at: Moment


class ClickLine(Line, tag="click"):
    url: Address
    query: Words
    at: Moment
    view: Name
    impression: Impression


class ResultSiteLine(Line, tag="result_site"):
    site: Name
    query: Words
    prominence: Annotated[float, Meta(ge=0, le=1)]
    at: Moment


class CircleLine(Line, tag="circle"):
    fingerprint: Name
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
    trust: Annotated[float, Meta(ge=0, le=1)]
    issued_at: Moment
    opinions: Annotated[list[SharedOpinion], Meta(max_length=MAX_OPINIONS)]
    url: Address | None = None


AnyLine = (
    HeaderLine
    | MarkLine
    | LedgerLine
    | SkipListLine
    | MovedPageLine
    | SealedPageLine
    | SiteTopicLine
    | SiteRuleLine
    | FrontEndLine
    | PhraseLine
    | RuleListLine
    | BangLine
    | OpinionLine
    | SearchLine
    | DismissedSiteLine
    | ImageLine
    | ClickLine
    | ResultSiteLine
    | CircleLine
)
