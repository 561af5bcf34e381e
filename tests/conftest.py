from pathlib import Path

import pytest
from hypothesis import settings

from hearth.config import Ranking
from hearth.profile import load_reader
from hearth.topics import Taxonomy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Public test data, which may not be distributed with the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def reader():
    return load_reader(Ranking().model)


@pytest.fixture(scope="session")
def encoder(reader):
    return reader.encoder


@pytest.fixture(scope="session")
def classifier(reader):
    return reader.classifier


@pytest.fixture(scope="session")
def taxonomy():
    return Taxonomy.load()
