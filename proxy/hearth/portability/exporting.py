"""A profile as readable JSON Lines. No key, token or other secret is among them."""

from collections.abc import Callable, Iterator

import msgspec
from msgspec.structs import asdict

from hearth.portability import lines
from hearth.portability.lines import Line
from hearth.recommend.circles.file import SharedOpinion
from hearth.store import (
    Database,
    bangs,
    circles,
    dismissals,
    front_ends,
    images,
    impressions,
    ledger,
    marks,
    opinions,
    pages,
    records,
    rules,
    site_topics,
)
from hearth.store.records import StoredPage
from hearth.store.skiplist import SKIP_LIST
from hearth.topics import Policy
from hearth.topics.taxonomy import bundled_taxonomy
from hearth.visit import Visit, moment


def export(db: Database) -> Iterator[bytes]:
    """Yield the export in pieces. Each piece may be requested from a different thread."""
    encode = msgspec.json.Encoder().encode_lines
    yield encode([lines.HeaderLine(format=1)])
    for part in PARTS.values():
        yield encode(list(part(db)))
    for ids in records.page_ranges(db):
        yield encode(visits_in(db, ids))


def visits_in(db: Database, ids: range) -> list[Visit]:
    return [visit for page in records.pages_in(db, ids) for visit in _visits(page)]


def _visits(page: StoredPage) -> list[Visit]:
    visits = [
        Visit(
            url=page.url,
            title=page.title or None,
            visited_at=moment(visit.at) if visit.at else None,
            referrer=visit.referrer_site and _front_page(visit.referrer_site),
            query=visit.query,
            seconds=visit.seconds,
            rank=visit.rank,
            engine_rank=visit.engine_rank,
            source=visit.source,
        )
        for visit in page.visits
    ]
    if visits:  # the text is long, so only the last visit carries it
        visits[-1].text = page.text or None
    if page.bookmarked_at is not None:
        when = moment(page.bookmarked_at) if page.bookmarked_at else None
        note = page.note if visits else f"{page.note} {page.text}".strip()
        visits.append(Visit(page.url, page.title or None, note or None, when, bookmark=True))
    if visits:
        visits[-1].links = tuple(map(_front_page, page.linked_sites))
    return visits


def _front_page(site: str) -> str:
    return f"https://[{site}]/" if ":" in site else f"https://{site}/"


def _marks(db: Database) -> Iterator[Line]:
    for topic, mark in marks.read(db).items():
        yield lines.MarkLine(topic, mark.sealed, mark.sensitivity, mark.muted)


def _ledger(db: Database) -> Iterator[Line]:
    for told in ledger.disclosures(db):
        yield lines.LedgerLine(told.operator, told.topic, told.charge, moment(told.at))


def _skip_list(db: Database) -> Iterator[Line]:
    if (sites := SKIP_LIST.get(db)) != SKIP_LIST.default:
        yield lines.SkipListLine(sorted(sites))


def _moves(db: Database) -> Iterator[Line]:
    # Subdomains come first, or an open one would seem to unseal a part of the site above it.
    for site, topic, at in sorted(site_topics.read(db), key=lambda entry: -len(entry.site)):
        yield lines.SiteTopicLine(site, topic, moment(at))
    yield from (_page_line(lines.MovedPageLine, page) for page in records.moves(db))


def _sealed_pages(db: Database) -> Iterator[Line]:
    """A doubt is left out, since it is no seal: each profile reads the page for itself."""
    policy = Policy(bundled_taxonomy(), marks.read(db))
    sealed = list(filter(policy.names_sealed, pages.count_by_topic(db)))
    return (_page_line(lines.SealedPageLine, page) for page in records.filed_under(db, sealed))


def _page_line(kind: type[lines.PageTopicLine], page: records.PageTopic) -> Line:
    others = (None if at is None else moment(at) for at in (page.first_at, page.bookmarked_at))
    return kind(page.url, page.topic, moment(page.last_at), *others)


def _rules(db: Database) -> Iterator[Line]:
    for site, rule, at in rules.dated(db):
        yield lines.SiteRuleLine(site, rule, moment(at) if at else None)
    for site, address, at in front_ends.read(db):
        yield lines.FrontEndLine(site, address, moment(at))
    yield from map(lines.PhraseLine, rules.PHRASES.get(db))
    for about in rules.LISTS.get(db).values():
        yield lines.RuleListLine(about, rules.list_text(db, about.id))


def _bangs(db: Database) -> Iterator[Line]:
    for bang_map in (bangs.OWN, bangs.IMPORTED):
        for bang in bang_map.values(db):
            yield lines.BangLine(**asdict(bang), imported=bang_map is bangs.IMPORTED)


def _opinions(db: Database) -> Iterator[Line]:
    for one in opinions.read(db):
        yield lines.OpinionLine(
            one.site, moment(one.at), one.url, one.rating, one.note, bool(one.withheld)
        )
    for site, at in dismissals.sites(db).items():
        yield lines.DismissedSiteLine(site, moment(at))


def _searches(db: Database) -> Iterator[Line]:
    for text, at, dismissed in records.searches(db):
        yield lines.SearchLine(text, moment(at), bool(dismissed))
    for judged in sorted(images.newest(db), key=lambda judged: judged.at):
        yield lines.ImageLine(
            judged.image,
            judged.key,
            judged.site,
            judged.title,
            judged.query,
            verdict=1 if judged.verdict > 0 else -1,
            at=moment(judged.at),
        )


def _impressions(db: Database) -> Iterator[Line]:
    for url, query, at, view, impression in impressions.clicks(db):
        yield lines.ClickLine(url, query, moment(at), view, impression)
    for one in impressions.result_sites(db):
        yield lines.ResultSiteLine(one.site, one.query, one.prominence, moment(one.at))


def _circles(db: Database) -> Iterator[Line]:
    for one in circles.read(db):
        shared = [SharedOpinion(*voice[1:]) for voice in circles.voices(db, one.fingerprint)]
        issued_at = moment(one.issued_at)
        yield lines.CircleLine(one.fingerprint, one.name, one.trust, issued_at, shared, one.url)


# All of these come before any visit, so a page is sealed before it can count towards a hint.
PARTS: dict[str, Callable[[Database], Iterator[Line]]] = {
    "the topics that you sealed, muted or weighed": _marks,
    "the ledger": _ledger,
    "the skip list": _skip_list,
    "the pages and sites that you moved or sealed": _moves,
    "which pages were sealed": _sealed_pages,
    "rules": _rules,
    "bangs": _bangs,
    "ratings and notes": _opinions,
    "searches": _searches,
    "result lists": _impressions,
    "circles": _circles,
}
