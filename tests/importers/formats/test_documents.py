import io
import json
import tarfile
import zipfile
from datetime import UTC, datetime, timedelta

import lz4.block
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.importers import formats
from hearth.importers.formats import Notice, SkippedRecord, archive, bookmarks, read
from hearth.visit import Visit

TIME = datetime(2026, 12, 1, tzinfo=UTC)
UNIX = int(TIME.timestamp())
USEC = UNIX * 10**6
A, B = "https://a.example/?x=1&copy=2", "https://b.example/"
SEARCH = "https://www.google.com/search?q=otters"
CLICK = f"https://www.google.com/url?q={B}"
VISIT = Visit(A, "Café & co", visited_at=TIME)
BOOKMARK = Visit(A, "Café & co", visited_at=TIME, bookmark=True)

HTML = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p><DT><H3>Folder</H3><DL><p>
<DT><A HREF="{A}" ADD_DATE="{UNIX}">Café &amp; co</A>
<DD>
</DL></DL>"""
CHROMIUM_LEAF = {"url": A, "name": VISIT.title, "date_added": str(USEC + 11_644_473_600 * 10**6)}
CHROMIUM = json.dumps({"roots": {"bar": {"children": [{"children": [CHROMIUM_LEAF]}]}, "v": "1"}})
FIREFOX_LEAF = {"uri": A, "title": VISIT.title, "dateAdded": USEC}
FIREFOX = json.dumps({"type": "text/x-moz-place-container", "children": [FIREFOX_LEAF]})
MOZLZ4 = b"mozLz40\0" + lz4.block.compress(FIREFOX.encode())
ROW = {"url": A, "title": VISIT.title, "time_usec": USEC}
TAKEOUT = json.dumps({"Browser History": [ROW, ROW | {"page_transition": "RELOAD"}]})
SAFARI = json.dumps({"metadata": {}, "history": [ROW | {"destination_url": B}, ROW]})
ACTIVITY = json.dumps(
    [
        {"title": "Visited B", "titleUrl": CLICK, "time": "2026-12-01T05:00:00Z"},
        {"title": "Visited B", "titleUrl": CLICK, "time": "2026-12-01T00:01:00Z"},
        {"title": "Gesucht nach: otters", "titleUrl": SEARCH, "time": "2026-12-01T00:00:00Z"},
        {"title": "Used Search"},
    ]
)


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as file:
        for number, content in enumerate(members):
            file.writestr(zipfile.ZipInfo(f"Export/Verlauf {number}"), content, method)
    return buffer.getvalue()


def tarred(*members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as file:
        for number, content in enumerate(members):
            member = tarfile.TarInfo(f"Export/Verlauf {number}")
            member.size = len(content.encode())
            file.addfile(member, io.BytesIO(content.encode()))
    return buffer.getvalue()


def card(link, date="Dec 1, 2026, 1:00:00\u202fAM CET", verb="Visited", details=""):
    """One record of My Activity in HTML."""
    return (
        '<div class="outer-cell mdl-cell"><div class="mdl-grid">'
        '<div class="header-cell"><p>Search<br></p></div>'
        f'<div class="content-cell">{verb}&nbsp;{link}<br>{date}<br></div>'
        f'<div class="content-cell"></div><div class="content-cell">{details}</div></div></div>'
    )


def activity_page(*cards):
    return f"<html><head><style>{'p {} ' * 30_000}</style></head><body>{''.join(cards)}</html>"


@pytest.mark.parametrize(
    "text",
    [
        HTML,
        "\ufeff\r\n" + HTML.replace("\n", "\r\n\r\n"),
        HTML.replace("<A HREF", "<a href").replace("ADD_DATE", "add_date").replace("</A>", ""),
        HTML.partition("\n")[2],
        HTML.replace(str(UNIX), str(USEC)),
        HTML.replace(str(UNIX), "2026-12-01"),
        HTML.replace("<DL>", '<META CHARSET="latin1"><DL>', 1),
        CHROMIUM,
        "\ufeff" + CHROMIUM.replace("roots", "Roots").replace('"url"', '"URL"'),
        FIREFOX,
        MOZLZ4,
        HTML.encode("utf-16"),
        HTML.replace("<DL>", '<META CHARSET="ISO-8859-1"><DL>', 1).encode("cp1252"),
        HTML.partition("\n")[2].replace("DT>", "LI>").replace("ADD_DATE", "time_added")
        + "<title>Pocket Export</title>",
    ],
)
def test_bookmarks_read_the_same_however_saved(entries, text):
    assert entries(text) == [BOOKMARK]


def test_thousands_of_unclosed_tags_lose_no_bookmark(entries):
    assert entries(HTML + f'<DL><p><DT><A HREF="{B}">B</A><DD>note' * 3000).count(BOOKMARK) == 1
    assert len(entries(HTML.replace("</DL>", "") * 3000)) == 3000


@pytest.mark.parametrize(("charset", "title"), [("windows-1251", "Выдры"), ("gb2312", "水獺")])
def test_bookmarks_in_the_charset_that_they_declare(entries, charset, title):
    meta = f'<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset={charset}">'
    text = HTML.replace("<DL>", f"{meta}<DL>", 1).replace("Café &amp; co", title)
    assert entries(text.encode(charset.replace("gb2312", "gbk")))[0].title == title


def test_a_bookmark_keeps_its_own_note_and_tags(entries):
    text = HTML.replace("<DD>", "<DD>For the <b>mast</b><DT><H3>Next</H3><DD>The folder's note")
    [found] = entries(text.replace("ADD_DATE", 'TAGS="knots,boats" ADD_DATE'))
    assert (found.title, found.text) == (BOOKMARK.title, "For the mast knots,boats")


def test_an_ambiguous_bookmark_date_is_named(entries):
    [skipped] = entries(HTML.replace(str(UNIX), "01/02/2026"))
    assert skipped.detail.startswith("bookmark 1: '01/02/2026' is ambiguous")


@pytest.mark.parametrize(
    ("text", "reason"), [(TAKEOUT, "reloads"), (SAFARI, "redirects and frames")]
)
def test_exported_history(entries, text, reason):
    assert entries(text) == [SkippedRecord(reason), VISIT]
    assert entries(text, since=TIME + timedelta(seconds=1)) == [SkippedRecord(reason)]


def test_activity_ties_a_click_to_the_search_shortly_before(entries):
    skipped, search, soon, late = entries(ACTIVITY)
    assert (skipped, search.url) == (SkippedRecord("records without an address"), SEARCH)
    assert (soon.url, soon.title, soon.referrer, soon.query) == (B, "B", SEARCH, "otters")
    assert (late.url, late.referrer, late.query) == (B, None, None)


def test_activity_reads_the_same_in_html_as_in_json(entries):
    cards = [
        card(f'<a href="{CLICK}">B</a>', "1 Dec 2026, 10:30:00 GMT+05:30"),
        card(f'<a href="{CLICK}">B</a>', "01.12.2026, 01:01:00 MEZ"),
        card(f'<a href="{SEARCH}">Gesucht nach: otters</a>', "Nov 30, 2026, 4:00:00 PM PST"),
        card("Search", verb="Used"),
    ]
    assert entries(activity_page(*cards)) == entries(ACTIVITY)


def test_activity_with_dates_in_another_language_says_how_to_export_json(entries):
    page = activity_page(card(f'<a href="{B}">B</a>', "1 déc. 2026, 01:00:00 CET"))
    skipped, notice = entries(zipped(page, method=zipfile.ZIP_STORED))
    assert "date that cannot be read" in skipped.reason
    assert notice.text.startswith("holds 'Export/Verlauf 0', which has dates in a language")
    assert "as JSON" in notice.text


@pytest.mark.parametrize(
    ("verb", "path", "details", "is_visit"),
    [
        ("Watched", "watch?v=abcdefghijk", "", True),
        ("Watched", "watch?v=abcdefghijk", "From Google Ads", False),
        ("Disliked", "watch?v=abcdefghijk", "", False),
        ("Subscribed to", "channel/UC1", "", False),
        ("Abonniert:", "channel/UC1", "", False),
    ],
)
def test_only_what_was_watched_on_youtube_is_a_visit(entries, verb, path, details, is_visit):
    url = f"https://www.youtube.com/{path}"
    record = {"title": f"{verb} Liked it", "titleUrl": url, "time": UNIX, "details": [details]}
    link = f'<a href="{url}">Liked it</a><br><a href="https://www.youtube.com/channel/UC2">Ada</a>'
    found = entries(json.dumps([record]))
    assert found == entries(activity_page(card(link, verb=verb, details=details)))
    assert (found == [Visit(url, "Liked it", visited_at=TIME, source="activity")]) is is_visit


def test_a_zipped_csv_is_read(entries):
    table = f"title,url,time_added,tags,status\n{VISIT.title},{A},{UNIX},,unread\n"
    assert entries(zipped(table, "[]")) == [BOOKMARK]


@pytest.mark.parametrize("packed", [zipped, tarred])
def test_an_archive_yields_its_history_and_bookmarks_alone(entries, packed):
    others = (
        "Title,URL,Password\n",
        '{"payment_cards": []}',
        '{"url": "https://c.example/"}',
        '{\n "url": "https://photos.example/"\n}',
    )
    skipped, notice, *found = entries(packed(*others, TAKEOUT, HTML))
    assert (skipped, found) == (SkippedRecord("reloads"), [VISIT, BOOKMARK])
    assert notice.text.startswith("holds 'Export/Verlauf 2', which was left out")


REFUSED = {
    "is empty": b"",
    "is not browser history": b"%PDF-1.7",
    "is not browser history, bookmarks": f'<html><dl><dt><a href="{B}">A saved page</a>',
    "is a damaged or incomplete .tgz": tarred(TAKEOUT)[:-30],
    "is a damaged or incomplete Firefox backup": MOZLZ4[:-9],
    "holds no export that Hearth knows; unpack 'Export/Verlauf 0'": zipped(MOZLZ4),
    "unpacks to over 100 times its size": tarred(" " * 10**6),
    "holds more than 10,000 empty records": json.dumps({"Browser History": [{}] * 10_001}),
    "is not UTF-8 at line 3": HTML.encode("cp1252"),
    "is damaged: its JSON breaks at line 1": CHROMIUM[:-9],
    "is JSON, but not laid out": '{"a": {"roots": {}}}',
    "is a damaged or incomplete zip": zipped(TAKEOUT)[:-30],
    "holds no history": zipped("notes"),
    "holds 'Export/Verlauf 1', which is damaged": zipped(HTML, TAKEOUT[:-9]),
    "unpacks to over 100 times": zipped(TAKEOUT + " " * 10**6),
    "is compressed in an unusual way": zipped(TAKEOUT, method=zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(entries, cause):
    with pytest.raises(HearthError, match=f"export.txt {cause}"):
        entries(REFUSED[cause])


@pytest.mark.parametrize(
    ("module", "limit", "content", "cause"),
    [
        (bookmarks, "MAX_TREE_LENGTH", CHROMIUM, "larger than the limit"),
        (formats, "MAX_FILE_BYTES", '{"url": "u"}', "larger than the limit"),
        (archive, "MAX_UNPACKED_BYTES", zipped(HTML), "more than the limit"),
        (archive, "MAX_MEMBERS", zipped(HTML, HTML), "more than 1 files"),
    ],
    ids=["document", "lines", "unpacked", "members"],
)
def test_limits(entries, monkeypatch, module, limit, content, cause):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(HearthError, match=cause):
        entries(content)


@pytest.mark.parametrize(("name", "cause"), [("gone", "gone cannot be read"), ("", "is a folder")])
def test_what_is_no_file(tmp_path, name, cause):
    with pytest.raises(HearthError, match=cause):
        next(read(tmp_path / name))


SAMPLES = [text.encode() for text in (HTML, CHROMIUM, FIREFOX, TAKEOUT, SAFARI, ACTIVITY)]


SAMPLES += [MOZLZ4, zipped(SAFARI), tarred(SAFARI), card(f'<a href="{B}">B</a>').encode()]
SAMPLES += [f'url,title,date\n{A},"Rope, tarred",13/12/2026\n'.encode()]


@given(st.sampled_from(SAMPLES), st.integers(0, 300), st.binary(max_size=4))
def test_damage_gives_sound_entries_or_a_refusal(entries, sample, place, noise):
    try:
        found = entries(sample[:place] + noise + sample[place + len(noise) :])
    except HearthError as error:
        assert "export.txt" in str(error)
    else:
        assert all(isinstance(one, SkippedRecord | Notice) or one.url for one in found)


def test_files_that_real_browsers_wrote(shared_data):
    folder = shared_data / "browsers"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        found = [one for one in read(folder / name) if isinstance(one, Visit)]
        web = [one for one in found if one.url.startswith("http")]
        visits = [one for one in web if not one.bookmark]
        assert len(visits) == expected.get("visits", 0), name
        assert len({one.url for one in web if one.bookmark}) == expected.get("bookmarks", 0), name
        assert all(2005 < one.visited_at.year < 2027 for one in visits), name
