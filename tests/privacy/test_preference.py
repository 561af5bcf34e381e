import pytest

from hearth.privacy.preference import PhraseIndex
from hearth.topics import Topic

CATS = Topic("Cats", "Cats", "Pets that purr.", "cat kitten", ("Lions are big cats", "Milk"), False)


@pytest.mark.parametrize(
    ("hint", "share"), [("cat", 0.75), ("lion milk", 0.5), ("big are", 0.25), ("dog", 0)]
)
def test_reach_is_the_share_of_phrases_that_the_hint_finds(hint, share):
    assert PhraseIndex([CATS]).reach(hint).tolist() == [share]
