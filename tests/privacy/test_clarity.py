import pytest

from hearth.engines import Result
from hearth.privacy.clarity import is_clear


def page(*titles, site=None):
    return [Result(f"https://{site or f's{n}'}.example/{n}", t, "") for n, t in enumerate(titles)]


JAGUAR = page("Jaguar cars", "The jaguar, a big cat", "Fender Jaguar", "Jaguars tickets")


@pytest.mark.parametrize(
    ("query", "results", "clear"),
    [
        pytest.param("jaguar", JAGUAR, False, id="a name that many sites use"),
        pytest.param("jaguar", [], False, id="no results"),
        pytest.param("the who", page("The Who"), False, id="no terms"),
        pytest.param("jaguar", page("Big cats", "Fast cars"), False, id="no result is on it"),
        pytest.param("jaguar habitat diet range", JAGUAR, True, id="long"),
        pytest.param('"jaguar"', JAGUAR, True, id="quoted"),
        pytest.param("jaguar -car", JAGUAR, True, id="excluding"),
        pytest.param("jaguar site:zoo.example", JAGUAR, True, id="on one site"),
        pytest.param("b-52", page("B-52", "The B-52s", "B-52 shot", "B-52 jet"), False, id="dash"),
        pytest.param("git worktree", page("git-worktree(1)", "git-branch(1)"), True, id="by name"),
        pytest.param("jaguar", page(*["Jaguar"] * 7, site="cars") + JAGUAR, True, id="one site"),
    ],
)
def test_clarity(query, results, clear):
    assert is_clear(query, results) is clear
