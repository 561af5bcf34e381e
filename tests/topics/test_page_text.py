import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.topics.page_text import (
    OPENING_CHARACTERS,
    PASSAGE_CHARACTERS,
    page_text,
    passages,
    without_site_name,
)


@pytest.mark.parametrize(
    ("title", "text", "url", "expected"),
    [
        ("Otters", "They live\n in rivers.", "https://a.org/x", "Otters They live in rivers."),
        ("Sea otters", "Sea otters float.", "https://a.org/x", "Sea otters float."),
        ("Home", "", "https://www.otters.org/sea%20life/2024", "otters sea life"),
        ("", "", "", ""),
    ],
)
def test_page_text(title, text, url, expected):
    assert page_text(title, text, url) == expected


@pytest.mark.parametrize(
    ("title", "url", "expected"),
    [
        ("Otters - YouTube", "https://www.youtube.com/watch?v=1", "Otters"),
        ("Amazon.com: Tent pegs", "https://www.amazon.com/dp/1", "Tent pegs"),
        ("How YouTube picks its videos", "https://youtube.com/", "How YouTube picks its videos"),
    ],
)
def test_a_sites_name_is_taken_out_of_a_title(title, url, expected):
    assert without_site_name(title, url)[0] == expected


@given(st.lists(st.text("ab語 \n", max_size=9)), st.integers(1, 90))
def test_passages_are_short_and_leave_nothing_out(pieces, repeats):
    text = "x" * (OPENING_CHARACTERS + 1) + "".join(piece * repeats for piece in pieces)
    found = passages(text)
    assert all(len(passage) <= PASSAGE_CHARACTERS + 1 for passage in found)
    assert "".join("".join(found).split()) == "".join(text.split())
