import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hearth.ranking.affinity import diffusion_among


def test_a_score_spreads_to_its_own_kind_only():
    likeness = np.kron(np.eye(2), np.ones((2, 2)))
    source, kin, *strangers = diffusion_among(likeness) @ [1, 0, 0, 0]
    assert source > kin > 0
    assert strangers == [0, 0]


@given(st.integers(1, 20), st.integers(0, 99))
def test_each_column_stays_within_its_own_range(size, seed):
    generator = np.random.default_rng(seed)
    points = generator.normal(size=(size, 4))
    scores = generator.normal([0, 9, -9], size=(size, 3))
    smoothed = diffusion_among(points @ points.T) @ scores
    assert np.all(smoothed <= scores.max(axis=0) + 1e-3)
    assert np.all(smoothed >= scores.min(axis=0) - 1e-3)
