import numpy as np
from scipy import sparse

from hearth.recommend.blend import DEFAULT_WEIGHTS, learn_weights

POPULARITY = [5, 11]


def test_a_few_sittings_keep_the_defaults():
    assert learn_weights(sparse.csr_array(np.tri(8))).tolist() == DEFAULT_WEIGHTS.tolist()


def test_popularity_gains_weight_where_nothing_else_explains_the_choices():
    chosen = np.random.default_rng(0).random((200, 60)) < 0.8 / np.arange(1, 61) ** 0.6
    weights = learn_weights(sparse.csr_array(chosen.astype(float)))
    assert weights[POPULARITY].sum() > DEFAULT_WEIGHTS[POPULARITY].sum() + 0.2
