from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.ranking import model
from hearth.ranking.model import Observations, fitted_model
from hearth.ranking.observations import title_match

VARIANTS = pytest.mark.parametrize("variant", get_args(model.Variant))


def observations(seed, results=6, pages=4):
    normal = np.random.default_rng(seed).normal
    return Observations(
        search=normal(size=len(model.SEARCH_FACTS)),
        results=normal(size=(results, len(model.RESULT_FEATURES))),
        unfitted=normal(size=(results, len(model.UNFITTED_FEATURES))),
        pages=normal(size=(pages, len(model.PAGE_FACTS))),
        page_priors=normal(size=pages),
        origins=np.eye(2)[np.arange(pages) % 2],
        likeness=normal(size=(len(model.LIKENESSES), results, pages)),
    )


@VARIANTS
@given(st.integers(0, 999), st.integers(0, 5))
def test_a_feature_only_pushes_its_own_way_and_certainty_stays_below_one(variant, seed, pages):
    seen = observations(seed, pages=pages)
    features, shares = fitted_model(variant).judge(seen)
    assert np.all(features[:, : len(model.RESULT_FEATURES)] * seen.results >= 0)
    assert np.all(features[:, len(model.RESULT_FEATURES) :] >= 0)
    assert np.all(shares >= 0) and np.all(shares.sum(axis=0) < 1)


@VARIANTS
def test_a_stack_of_searches_is_judged_as_each_is_alone(variant):
    each = [observations(seed) for seed in range(3)]
    together = fitted_model(variant).judge(Observations(*map(np.stack, zip(*each, strict=True))))
    assert np.allclose(together.features, [fitted_model(variant).judge(s).features for s in each])


@pytest.mark.parametrize(
    ("query", "title", "match"),
    [
        ("git rebase", "git-rebase(1)", 1),
        ("abc", "abc — Abstract Base Classes", 1),
        ("hot standby", "27.4. Hot Standby", 1),
        ("the who", "The Who | Official site", 1),
        ("jaguar", "Jaguar cars", 0.5),
        ("jaguar", "", 0),
    ],
)
def test_how_nearly_a_title_is_the_query(query, title, match):
    assert title_match(query, title) == match
