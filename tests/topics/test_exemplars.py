import numpy as np
import pytest

from hearth.topics import Classifier, Taxonomy, Topic

CATS = Topic("Cats", "Cats", "Pet cats.", "cats", ("Feeding a kitten",), False)
FLU = Topic("Flu", "Flu", "Influenza.", "flu", ("Fever and a cough",), True)
GOLF = Topic("Golf", "Golf", "The sport.", "golf", ("Putting tips",), False)
TAXONOMY = Taxonomy([CATS, FLU])


def test_a_second_start_needs_no_encoder(encoder, tmp_path):
    first = Classifier(TAXONOMY, encoder, tmp_path / "model")
    second = Classifier(TAXONOMY, None, tmp_path / "model")
    assert np.array_equal(first.centroids, second.centroids)
    assert second.is_readable("feeding pet cats with a fever")
    assert second.file_page("influenza", encoder.encode_one("influenza")) == "Flu"


def test_a_new_taxonomy_replaces_the_cache_of_that_model_alone(encoder, tmp_path):
    classifiers = [
        Classifier(TAXONOMY, encoder, tmp_path / "other"),
        Classifier(TAXONOMY, encoder, tmp_path / "model"),
        Classifier(Taxonomy([CATS, FLU, GOLF]), encoder, tmp_path / "model"),
    ]
    assert len({classifier.version for classifier in classifiers}) == 3
    assert sorted(file.name[:5] for file in tmp_path.iterdir()) == ["model", "other"]


@pytest.mark.parametrize("kept", [0, 3, 2000])
def test_a_damaged_cache_is_rebuilt(encoder, tmp_path, kept):
    whole = Classifier(TAXONOMY, encoder, tmp_path / "model")
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    Classifier(TAXONOMY, encoder, tmp_path / "model")
    assert np.array_equal(Classifier(TAXONOMY, None, tmp_path / "model").centroids, whole.centroids)


def test_a_cache_that_cannot_be_written_is_done_without(encoder, tmp_path):
    (tmp_path / "file").touch()
    assert Classifier(TAXONOMY, encoder, tmp_path / "file" / "model").centroids.shape[0] == 2
