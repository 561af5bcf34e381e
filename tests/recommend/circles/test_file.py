import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from circle_files import circle_file
from hearth.errors import HearthError
from hearth.recommend.circles.file import (
    MAX_BYTES,
    Circle,
    SharedOpinion,
    fingerprint_of,
    sign,
    verify,
)
from hearth.visit import moment

GOOD = circle_file({"maps.example": (5, "Good <b>contours</b>")})


def with_page(url):
    return sign(Circle("Club", moment(0), [SharedOpinion("maps.example", url, 5)]), bytes(32))


def test_a_signed_file_reads_back():
    fingerprint, circle = verify(GOOD + b"\r\n")
    assert fingerprint == fingerprint_of(bytes([1]) * 32)
    assert [len(group) for group in fingerprint.split("-")] == [4] * 8
    assert circle.opinions == [SharedOpinion("maps.example", None, 5, "Good <b>contours</b>")]


def test_text_loses_what_a_terminal_would_obey():
    _, circle = verify(circle_file({"a.example": (5, "one\x1b[2J\ntwo")}, "Cl\u200bub\u202e"))
    assert (circle.name, circle.opinions[0].note) == ("Club", "one [2J two")


REFUSED = {
    "tampered": (GOOD.replace(b'"rating":5', b'"rating":1'), "changed after"),
    "another key": (
        GOOD.replace(*(json.loads(f)["key"].encode() for f in (GOOD, circle_file({}, key=2)))),
        "changed after",
    ),
    "oversized": (GOOD + b" " * MAX_BYTES, "larger than"),
    "cut short": (GOOD[:-5], "not a circle file"),
    "empty": (b"", "not a circle file"),
    "nested": (b'{"circle":' + b"[" * 100_000, "not a circle file"),
    "newer format": (GOOD.replace(b"circle-1", b"circle-2"), "format"),
    "off the scale": (circle_file({"a.example": 6}), "rating"),
    "too many": (circle_file({f"s{n}.example": 5 for n in range(2001)}), "2000"),
    "from the future": (circle_file({}, issued=9e9), "future"),
    "nameless": (circle_file({}, " \u200b"), "needs a name"),
    "not a site": (circle_file({"a.example/<b>": 5}), "public site"),
    "private": (circle_file({"printer.local": 5}), "public site"),
    "script": (with_page("javascript:alert(1)"), "public site"),
    "leads elsewhere": (with_page("https://other.example/"), "public site"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_the_reason(case):
    content, reason = REFUSED[case]
    with pytest.raises(HearthError, match=reason):
        verify(content)


@given(st.integers(GOOD.index(b'{"name"'), len(GOOD) - 1), st.integers(1, 255))
def test_no_byte_of_the_circle_can_change(place, flip):
    changed = bytearray(GOOD)
    changed[place] ^= flip
    with pytest.raises(HearthError):
        verify(bytes(changed))
