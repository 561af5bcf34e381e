import pytest

from hearth.topics import Mark, Policy, Taxonomy, Topic

SEALED_BY_DEFAULT = {"A": False, "A/x": False, "A/s": True, "A/s/1": True, "S": True, "S/x": True}
TAXONOMY = Taxonomy(Topic(p, p, "", p, (), sealed) for p, sealed in SEALED_BY_DEFAULT.items())


@pytest.mark.parametrize(
    ("marks", "sealed"),
    [
        ({}, "A/s A/s/1 S S/x"),
        ({"S": Mark(sensitivity=0, muted=True)}, "A/s A/s/1 S S/x"),
        ({"S": Mark(sealed=False)}, "A/s A/s/1"),
        ({"S/x": Mark(sealed=False)}, "A/s A/s/1 S"),
        ({"A": Mark(sealed=True)}, "A A/x A/s A/s/1 S S/x"),
        ({"A": Mark(sealed=True), "A/x": Mark(sealed=False)}, "A A/s A/s/1 S S/x"),
        ({"A": Mark(sealed=False)}, "A/s A/s/1 S S/x"),  # the default on A/s is nearer
    ],
)
def test_the_nearest_mark_or_default_decides_a_seal(marks, sealed):
    assert list(filter(Policy(TAXONOMY, marks).is_sealed, TAXONOMY.topics)) == sealed.split()


def test_unfiled_is_not_sealed_but_an_unknown_topic_is():
    policy = Policy(TAXONOMY, {"A": Mark(sealed=False), "A/gone": Mark(sealed=False)})
    assert not policy.is_sealed(None)
    assert policy.is_sealed("A/gone")


def test_the_nearest_sensitivity_holds():
    marks = {"A": Mark(sensitivity=3), "A/s": Mark(sensitivity=0), "A/x": Mark(muted=True)}
    assert list(map(Policy(TAXONOMY, marks).sensitivity, TAXONOMY.topics)) == [3, 3, 0, 0, 1, 1]


def test_muting_covers_a_subtree():
    policy = Policy(TAXONOMY, {"A/s": Mark(muted=True), "A/s/1": Mark(sensitivity=2)})
    assert list(filter(policy.is_muted, [None, *TAXONOMY.topics])) == ["A/s", "A/s/1"]
