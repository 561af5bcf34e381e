import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.importers import formats
from hearth.importers.formats import SkippedRecord, archive, read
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
<DD>A note
</DL></DL>"""
CHROMIUM_LEAF = {"url": A, "name": VISIT.title, "date_added": str(USEC + 11_644_473_600 * 10**6)}
CHROMIUM = json.dumps({"roots": {"bar": {"children": [{"children": [CHROMIUM_LEAF]}]}, "v": "1"}})
FIREFOX_LEAF = {"uri": A, "title": VISIT.title, "dateAdded": USEC}
FIREFOX = json.dumps({"type": "text/x-moz-place-container", "children": [FIREFOX_LEAF]})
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


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    path = tmp_path_factory.mktemp("documents") / "export.txt"

    def read_content(content, since=None):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(path, since))

    return read_content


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
    ],
)
def test_bookmarks_read_the_same_however_saved(entries, text):
    assert entries(text) == [BOOKMARK]


def test_thousands_of_unclosed_tags_lose_no_bookmark(entries):
    assert entries(HTML + f'<DL><p><DT><A HREF="{B}">B</A><DD>note' * 3000).count(BOOKMARK) == 1
    assert len(entries(HTML.replace("</DL>", "") * 3000)) == 3000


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


def test_a_zip_yields_its_history_and_bookmarks_alone(entries):
    others = ("Title,URL,Password\n", '{"payment_cards": []}', '{"url": "https://c.example/"}')
    assert entries(zipped(*others, TAKEOUT, HTML)) == [SkippedRecord("reloads"), VISIT, BOOKMARK]


REFUSED = {
    "is empty": b"",
    "is not browser history": b"%PDF-1.7",
    "is UTF-16": HTML.encode("utf-16"),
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
        (formats, "MAX_DOCUMENT_BYTES", HTML, "larger than the limit"),
        (formats, "MAX_STREAMED_BYTES", '{"url": "u"}', "larger than the limit"),
        (archive, "MAX_DOCUMENT_BYTES", zipped(HTML), "more than the limit"),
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


@given(st.sampled_from([*SAMPLES, zipped(SAFARI)]), st.integers(0, 300), st.binary(max_size=4))
def test_damage_gives_sound_entries_or_a_refusal(entries, sample, place, noise):
    try:
        found = entries(sample[:place] + noise + sample[place + len(noise) :])
    except HearthError as error:
        assert "export.txt" in str(error)
    else:
        assert all(isinstance(one, SkippedRecord) or one.url for one in found)


def test_files_that_real_browsers_wrote(shared_data):
    folder = shared_data / "browsers"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        found = [one for one in read(folder / name) if isinstance(one, Visit)]
        web = [one for one in found if one.url.startswith("http")]
        visits = [one for one in web if not one.bookmark]
        assert len(visits) == expected.get("visits", 0), name
        assert len({one.url for one in web if one.bookmark}) == expected.get("bookmarks", 0), name
        assert all(2005 < one.visited_at.year < 2027 for one in visits), name
