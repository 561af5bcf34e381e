import numpy as np
import pytest

from hearth.topics import Taxonomy, Topic
from hearth.topics.exemplars import Exemplars

CATS = Topic("Cats", "Cats", "Pet cats.", "cats", ("Feeding a kitten",), False)
FLU = Topic("Flu", "Flu", "Influenza.", "flu", ("Fever and a cough",), True)
GOLF = Topic("Golf", "Golf", "The sport.", "golf", ("Putting tips",), False)


def exemplars(encode, cache, topics=(CATS, FLU)):
    return Exemplars(Taxonomy(topics), ["Sign in"], encode, cache)


def test_a_second_start_needs_no_encoder(encoder, tmp_path):
    first = exemplars(encoder.encode, tmp_path / "model")
    second = exemplars(None, tmp_path / "model")
    assert np.array_equal(first.centroids, second.centroids)
    assert second.suspicion(second.phrase_cosines(encoder.encode_one("influenza"))).narrow > 0
    assert second.suspicion(second.phrase_cosines(encoder.encode_one("kittens"))).narrow < 0


def test_another_taxonomy_replaces_the_cache_of_that_model_alone(encoder, tmp_path):
    exemplars(encoder.encode, tmp_path / "other")
    exemplars(encoder.encode, tmp_path / "model")
    other = exemplars(encoder.encode, tmp_path / "model", (GOLF, FLU))
    assert other.nearest(encoder.encode_one("golf"), ~other.is_sealed)[1] > 0.4
    assert sorted(file.name[:5] for file in tmp_path.iterdir()) == ["model", "other"]


@pytest.mark.parametrize("damage", ["emptied", "cut", "one bit"])
def test_a_damaged_cache_is_rebuilt(encoder, tmp_path, damage):
    whole = exemplars(encoder.encode, tmp_path / "model")
    [file] = tmp_path.iterdir()
    content = bytearray(file.read_bytes())
    content[2000] ^= 64
    file.write_bytes({"emptied": b"", "cut": content[:2000], "one bit": content}[damage])
    exemplars(encoder.encode, tmp_path / "model")
    assert np.array_equal(exemplars(None, tmp_path / "model").centroids, whole.centroids)


def test_a_cache_that_cannot_be_written_is_done_without(encoder, tmp_path):
    (tmp_path / "file").touch()
    assert len(exemplars(encoder.encode, tmp_path / "file" / "model").centroids) == 2
