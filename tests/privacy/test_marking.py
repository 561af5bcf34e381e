from math import inf, nan

import pytest

from hearth.errors import HearthError
from hearth.privacy.marking import state_of
from hearth.topics import Mark
from privacy.world import WILDLIFE, mark


def test_a_change_keeps_the_other_fields_and_covers_the_branch(profile):
    mark(profile, "science/biology/", sensitivity=2)
    mark(profile, "Science/Biology", muted=True)
    state = state_of(profile, WILDLIFE)
    assert (state.sensitivity, state.muted, state.mark) == (2, True, None)
    assert profile.policy().marks == {"Science/Biology": Mark(None, 2, True)}


def test_sealing_a_branch_seals_what_was_opened_under_it(profile):
    mark(profile, WILDLIFE, sealed=False, sensitivity=3)
    mark(profile, "Health", sealed=False)
    mark(profile, "Science", sealed=True)
    assert profile.policy().marks == {
        WILDLIFE: Mark(sensitivity=3),
        "Health": Mark(sealed=False),
        "Science": Mark(sealed=True),
    }


def test_none_restores_the_default(profile):
    mark(profile, "Health", sealed=False)
    assert not state_of(profile, "Health").sealed
    mark(profile, "Health", sealed=None)
    assert (state_of(profile, "Health").sealed, profile.policy().marks) == (True, {})


@pytest.mark.parametrize("sensitivity", [-1, 101, nan, inf])
def test_a_bad_sensitivity_changes_nothing(profile, sensitivity):
    mark(profile, WILDLIFE, sealed=False)
    with pytest.raises(HearthError, match="from 0 to 100"):
        mark(profile, "Science", sealed=True, sensitivity=sensitivity)
    assert profile.policy().marks == {WILDLIFE: Mark(sealed=False)}
