import numpy as np
import pytest

from hearth.engines import Result
from hearth.ranking.result_encoder import ALWAYS_EXACT, RESULT_TOKENS, ResultEncoder
from hearth.ranking.scoring import EXACT_BARE, EXACT_HINTED
from readers import CAT_RESULTS, CATS, JAGUAR, WILDLIFE, sites

TOWNS = "Leeds York Bath Derby Dover Hull Luton Perth Ripon Truro Wells Ely Rye".split()  # noqa: SIM905
OTHERS = [one for one in JAGUAR if one.url.split("/")[2].split(".")[0] not in CAT_RESULTS]
LONG_LIST = [
    Result(f"{one.url}{town}", f"{one.title} in {town}", one.content)
    for town in TOWNS[:6]
    for one in OTHERS
] + [one for one in JAGUAR if one not in OTHERS]


@pytest.fixture
def encoded(model, monkeypatch):
    """The texts of the results that were encoded exactly."""
    texts, encode_one = [], model.encoder.encode_one

    def counting(text, max_tokens=128):
        texts.extend([text] * (max_tokens == RESULT_TOKENS))
        return encode_one(text, max_tokens)

    monkeypatch.setattr(model.encoder, "encode_one", counting)
    return texts


def test_the_last_of_fifty_results_are_encoded_if_they_could_reach_the_top(person, encoded):
    person.reads(CATS, WILDLIFE)
    ranked = person.searches(LONG_LIST)
    assert set(sites(ranked)[:3]) >= CAT_RESULTS
    assert len(encoded) == ALWAYS_EXACT + EXACT_BARE
    assert {f"{one.title} {one.content}" for one in LONG_LIST[-2:]} <= set(encoded)


def test_working_ahead_changes_neither_the_order_nor_the_scores(person, model, encoded):
    person.reads(CATS, WILDLIFE)
    ranked = []
    for works_ahead in False, True:
        scoring, encoder = person.begins(), ResultEncoder(model)
        for start in range(0, 50, 10):
            scoring.add(LONG_LIST[start : start + 10], encoder, hinted=start == 40)
            if works_ahead:
                scoring.observations()
        ranked.append(scoring.finish())
        assert works_ahead or len(encoded) == ALWAYS_EXACT + EXACT_BARE + EXACT_HINTED
    assert ranked[0] == ranked[1]


def test_what_the_gate_sees_does_not_depend_on_what_ranking_had_encoded(model, encoded):
    used = ResultEncoder(model)
    used.encode(LONG_LIST, also_exact=[20, 49])
    again = used.encode(LONG_LIST)
    assert len(encoded) == ALWAYS_EXACT + 2
    assert np.array_equal(again, ResultEncoder(model).encode(LONG_LIST))


def test_an_estimate_learns_from_the_exact_vectors_of_similar_results(model):
    texts = [f"{one.title} {one.content}" for one in LONG_LIST[ALWAYS_EXACT:]]
    exact, alone = model.encoder.encode(texts), model.static_encoder.encode(texts)
    corrected = ResultEncoder(model).encode(LONG_LIST)[ALWAYS_EXACT:]
    assert np.vecdot(corrected, exact).mean() > np.vecdot(alone, exact).mean() + 0.05
