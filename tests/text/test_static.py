import numpy as np

from readers import BREAD, CARS, CATS


def test_an_estimate_is_nearest_to_the_exact_vector_of_its_own_text(model):
    texts = [" ".join(page) for page in (*CATS, *CARS, *BREAD)]
    cosines = model.static_encoder.encode(texts) @ model.encoder.encode(texts).T
    assert cosines.argmax(axis=1).tolist() == list(range(len(texts)))
    assert cosines.diagonal().mean() > 0.7


def test_an_estimate_knows_related_words(model):
    estimate = model.static_encoder.encode(["A leopard stalks an antelope"])
    others = model.encoder.encode(["Sourdough bread", "Wild big cats", "Used cars", "Tax returns"])
    assert (estimate @ others.T).argmax() == 1


def test_a_text_without_words_is_like_nothing(model):
    assert not model.static_encoder.encode([""]).any()
    empty, signs, word = model.static_encoder.encode(["", "?!", "jaguar"])
    assert not empty.any() and not signs.any()
    assert np.isclose(np.linalg.norm(word), 1)
