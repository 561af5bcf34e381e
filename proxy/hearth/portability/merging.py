"""Merging the lines of an export into a profile.

Where the two disagree, the profile wins, unless the line seals more or was told to an engine.
"""

import json
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import singledispatchmethod
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from hearth.errors import HearthError, StorageError
from hearth.learning.intake import FORGOTTEN, Intake, draft
from hearth.learning.site_filing import set_site_topic
from hearth.portability import lines
from hearth.profile import Profile
from hearth.recommend.circles.following import MAX_CIRCLES
from hearth.rules import ublacklist
from hearth.rules.front_ends import parse_front_end
from hearth.rules.site_rules import hide_phrase
from hearth.store import (
    bangs,
    circles,
    corrections,
    dismissals,
    filings,
    front_ends,
    images,
    impressions,
    ledger,
    marks,
    opinions,
    queries,
    records,
    rules,
    site_topics,
)
from hearth.store.history import UNDATED, VisitRow
from hearth.store.skiplist import SKIP_LIST
from hearth.store.tombstones import Tombstones, page_keys
from hearth.text.terms import tidy
from hearth.text.urls import enclosing_sites, host_of, page_key, parse_site, site_of
from hearth.topics import Mark
from hearth.visit import Visit

INVALID = "records that are not valid in an export"
WOULD_UNSEAL = "that would unseal what is sealed here"


class _Refused(Exception):
    """Its message is the reason, worded to follow a count."""


def restore_records(profile: Profile, given: list[dict[str, Any]]) -> Counter[str]:
    """Merge records in one transaction. Returns how many were left out, by reason."""
    valid = list(filter(None, map(_parse, given)))
    return merge_lines(profile, valid) + Counter({INVALID: len(given) - len(valid)})


def merge_lines(profile: Profile, given: Iterable[lines.Line]) -> Counter[str]:
    skipped: Counter[str] = Counter()
    with profile.db.change():
        merger = _Merger(profile)
        for line in given:
            try:
                merger.merge(line)
            except _Refused as refusal:
                skipped[str(refusal)] += 1
            except StorageError:
                raise
            except HearthError:
                skipped[INVALID] += 1
    return skipped


def _parse(record: dict[str, Any]) -> lines.Line | None:
    try:
        # Going through JSON also rejects NaN and lone surrogates.
        line: lines.Line = msgspec.json.decode(json.dumps(record), type=lines.AnyLine)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return line


class _Merger:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._db = profile, profile.db
        self._policy = profile.policy()  # as it was before any line
        self._tombstones = Tombstones(profile.db, from_file=True)
        self._intake = Intake(profile, live=False, restoring=True)

    @singledispatchmethod
    def merge(self, line: lines.Line) -> None:
        """The heading has nothing to merge."""

    @merge.register
    def _mark(self, line: lines.MarkLine) -> None:
        own = self._policy.marks.get(line.topic, Mark())
        unseals = line.sealed is False and self._policy.is_sealed(line.topic)
        sealed = own.sealed if unseals or line.sealed is None else line.sealed
        sensitivity = line.sensitivity if own.sensitivity is None else own.sensitivity
        marks.write(self._db, line.topic, Mark(sealed, sensitivity, own.muted or line.muted))
        if unseals:
            raise _Refused(WOULD_UNSEAL)

    @merge.register
    def _told(self, line: lines.LedgerLine) -> None:
        entry = ledger.LedgerEntry(line.operator, line.topic, line.charge, _seconds(line.at))
        ledger.unite(self._db, [entry])

    @merge.register
    def _skip_list(self, line: lines.SkipListLine) -> None:
        sites = frozenset(map(parse_site, line.sites))
        SKIP_LIST.update(self._db, lambda own: sites if own == SKIP_LIST.default else own | sites)

    @merge.register
    def _moved(self, line: lines.MovedPageLine) -> None:
        entry = self._admitted_page(line)
        chosen, filed = self._place_of(entry.key)
        was_sealed, seals = map(self._policy.names_sealed, (chosen or filed, line.topic))
        if was_sealed and not seals:
            raise _Refused(WOULD_UNSEAL)
        if not entry.is_results_page and (chosen is None or (seals and not was_sealed)):
            records.reserve_page(self._db, entry)
            filings.move(self._db, entry.key, line.topic)

    @merge.register
    def _sealed(self, line: lines.SealedPageLine) -> None:
        try:
            entry = self._admitted_page(line)
        except _Refused:
            return  # its visits are refused too, and counted there
        chosen, filed = self._place_of(entry.key)
        is_open = chosen is None and not self._policy.names_sealed(filed)
        if is_open and self._policy.names_sealed(line.topic) and not entry.is_results_page:
            records.reserve_page(self._db, entry)
            records.file_provisionally(self._db, entry.key, line.topic)

    @merge.register
    def _site_topic(self, line: lines.SiteTopicLine) -> None:
        site, at = self._liked(line.site, line.at)
        own = site_topics.topic_of(self._db, site)
        was_sealed, seals = self._policy.is_sealed(own), self._policy.is_sealed(line.topic)
        if was_sealed and not seals:
            raise _Refused(WOULD_UNSEAL)
        if not site_topics.find(self._db, site) or (seals and not was_sealed):
            set_site_topic(self._db, self._policy, site, line.topic, at)

    @merge.register
    def _rule(self, line: lines.SiteRuleLine) -> None:
        site, at = parse_site(line.site), _seconds(line.at) if line.at else UNDATED
        if line.rule in ("raise", "pin"):
            self._require_remembered(at, site=enclosing_sites(site), liking=[site])
        if not rules.among(self._db, {site}):
            rules.write(self._db, site, line.rule, at)

    @merge.register
    def _front_end(self, line: lines.FrontEndLine) -> None:
        site, at = self._liked(line.site, line.at)
        if not front_ends.among(self._db, {site}):
            front_ends.write(self._db, site, parse_front_end(line.address), at)

    @merge.register
    def _phrase(self, line: lines.PhraseLine) -> None:
        hide_phrase(self._db, line.text)

    @merge.register
    def _rule_list(self, line: lines.RuleListLine) -> None:
        about = line.about
        if about.id in rules.LISTS.get(self._db):
            return
        if not about.id.isalnum() or (about.url and not host_of(about.url)):
            raise _Refused(INVALID)
        updated_at = min(max(about.updated_at, 0), time.time())
        found = ublacklist.parse(line.text)  # the limits must not rest on the file's own counts
        about = replace(about, regexes=len(found.regexes), broad_steps=found.broad_steps)
        rules.write_list(self._db, replace(about, updated_at=updated_at), line.text)

    @merge.register
    def _bang(self, line: lines.BangLine) -> None:
        if not (host_of(line.template) and host_of(line.home)):
            raise _Refused(INVALID)
        bang = msgspec.convert(line, bangs.Bang, from_attributes=True)
        if (bangs.IMPORTED if line.imported else bangs.OWN).get(self._db, bang.trigger):
            return
        if line.imported:
            bangs.IMPORTED.put(self._db, {bang.trigger: bang})
        else:
            bangs.add_own(self._db, bang)

    @merge.register
    def _opinion(self, line: lines.OpinionLine) -> None:
        site, at = parse_site(line.site), _seconds(line.at)
        if line.url and site_of(line.url) != site:
            raise _Refused(INVALID)
        key = page_key(line.url) if line.url else ""
        forgettable = list(page_keys(line.url)) if line.url else []
        self._require_remembered(at, site=enclosing_sites(site), liking=[site], page=forgettable)
        own = opinions.find(self._db, site, key)
        if own is None or own.at < at:
            new = opinions.Opinion(key, site, line.url, line.rating, tidy(line.note), at)
            opinions.write(self._db, new._replace(withheld=bool(own and own.withheld)))
        if line.withheld:  # what either side keeps out of the circle stays out
            opinions.set_withheld(self._db, site, key, True)

    @merge.register
    def _search(self, line: lines.SearchLine) -> None:
        text, at = self._query(line.text, line.at), _seconds(line.at)
        queries.add(self._db, text, at)
        if line.dismissed:
            dismissals.set_query(self._db, text, dismissed=True)

    @merge.register
    def _dismissed_site(self, line: lines.DismissedSiteLine) -> None:
        dismissals.add_site(self._db, *self._liked(line.site, line.at))

    @merge.register
    def _image(self, line: lines.ImageLine) -> None:
        site, at = parse_site(line.site), _seconds(line.at)
        url = f"https://{line.page}"
        key = page_key(url) if host_of(url) else line.page  # release 0.1 kept twins apart
        self._require_remembered(at, site=enclosing_sites(site), page=[key, line.page])
        query = self._query(line.query, line.at)
        verdict = images.Verdict(
            line.image, key, site, tidy(line.title), query, line.verdict, at=at
        )
        images.add(self._db, verdict)

    @merge.register
    def _click(self, line: lines.ClickLine) -> None:
        try:
            entry, query = self._admitted(line.url, line.at), self._query(line.query, line.at)
        except _Refused:
            return  # its visit or its search is refused too, and counted there
        if not entry.is_results_page:
            records.reserve_page(self._db, entry)
            queries.add(self._db, query, entry.at)
            click = impressions.Click(line.url, query, entry.at, line.view, line.impression)
            impressions.add_click(self._db, entry.key, click)

    @merge.register
    def _result_site(self, line: lines.ResultSiteLine) -> None:
        site, at = parse_site(line.site), _seconds(line.at)
        self._require_remembered(at, site=enclosing_sites(site))
        query = self._query(line.query, line.at)
        queries.add(self._db, query, at)
        impressions.add_result_sites(self._db, query, {site: line.prominence}, at)

    @merge.register
    def _circle(self, line: lines.CircleLine) -> None:
        followed = circles.read(self._db)
        if any(own.fingerprint == line.fingerprint for own in followed):
            return
        taken = line.url and any(own.url == line.url for own in followed)
        if taken or len(followed) >= MAX_CIRCLES or not all(one.is_public for one in line.opinions):
            raise _Refused(INVALID)
        circle = circles.FollowedCircle(
            fingerprint=line.fingerprint,
            name=tidy(line.name),
            trust=line.trust,
            url=line.url,
            issued_at=_seconds(line.issued_at),
            checked_at=0,
        )
        voices = [circles.Voice(line.fingerprint, *astuple(one)) for one in line.opinions]
        circles.replace(self._db, circle, voices)

    def _admitted_page(self, line: lines.PageTopicLine) -> VisitRow:
        """A page whose latest visit is forgotten or too old may still arrive by another."""
        for at, bookmark in ((line.bookmarked_at, True), (line.first_at, False)):
            with suppress(_Refused):
                if at:
                    return self._admitted(line.url, at, bookmark=bookmark)
        return self._admitted(line.url, line.at)

    def _admitted(self, url: str, at: datetime, *, bookmark: bool = False) -> VisitRow:
        entry = self._intake.admit(draft(Visit(url, visited_at=at, bookmark=bookmark), live=False))
        if isinstance(entry, str):
            raise _Refused(entry)
        return entry

    def _place_of(self, key: str) -> tuple[str | None, str | None]:
        """Where the user moved a page, and where it is filed."""
        pages = corrections.of_pages(self._db, [key])
        return (pages[0].chosen, pages[0].topic) if pages else (None, None)

    def _liked(self, typed: str, when: datetime) -> tuple[str, float]:
        """The site and time of something that the user said of a site."""
        site, at = parse_site(typed), _seconds(when)
        self._require_remembered(at, site=enclosing_sites(site), liking=[site])
        return site, at

    def _query(self, typed: str, at: datetime) -> str:
        if not (text := tidy(typed)):
            raise _Refused(INVALID)
        self._require_remembered(_seconds(at), query=[queries.key_of(text)])
        return text

    def _require_remembered(self, at: float, **names: list[str]) -> None:
        if self._tombstones.cover_any(at, **names):
            raise _Refused(FORGOTTEN)


def _seconds(when: datetime) -> float:
    return min(max(when.timestamp(), UNDATED), time.time())
