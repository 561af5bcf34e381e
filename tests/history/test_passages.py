from hypothesis import given
from hypothesis import strategies as st

from hearth.history.passages import LENGTH, best_passage, marked
from hearth.text.terms import terms


def test_the_stretch_with_most_terms_wins():
    text = f"Cherry trees. {'And so on. ' * 60}Cherry pies need sour cherries. {'More. ' * 60}"
    assert "Cherry pies need sour" in best_passage(text, terms("sour cherry pie"))
    assert best_passage(text, ["plum"]).startswith("Cherry trees.")


def test_whole_words_are_marked():
    pieces = marked("Crème, cherries and a party", terms("creme cherry art"))
    assert [piece for piece, matches in pieces if matches] == ["Crème", "cherries"]


@given(st.text(max_size=600), st.lists(st.text(min_size=1, max_size=3), max_size=3))
def test_a_passage_is_a_short_part_of_the_text(text, sought):
    passage = best_passage(text, sought)
    assert len(passage) <= LENGTH + 4
    assert passage.removeprefix("… ").removesuffix(" …") in text
    assert "".join(piece for piece, _ in marked(passage, sought)) == passage
