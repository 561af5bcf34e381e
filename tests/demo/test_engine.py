import pytest

from hearth.demo.engine import EmbeddedEngine
from hearth.demo.samples import sample_cast, sample_web
from hearth.engines import Query
from hearth.text.urls import site_of


@pytest.fixture(scope="module")
def embedded(model):
    return EmbeddedEngine(sample_web(), model)


async def titles(engine, text, profile=()):
    pages = engine.search_with_profile(Query(text), dict(profile)).pages()
    return [result.title async for page in pages for result in page]


async def test_a_profile_lifts_its_topic_and_keeps_the_same_results(embedded):
    bare = await titles(embedded, "jaguar")
    told = await titles(embedded, "jaguar", {"Science/Biology": 1.0})
    assert sorted(told) == sorted(bare)
    assert told.index("How the jaguar hunts") < bare.index("How the jaguar hunts")


@pytest.mark.parametrize("text", ["zzyzx", '" OR * (', "the"])
async def test_nothing_matches(embedded, text):
    assert await titles(embedded, text) == []


def test_every_sample_is_on_an_example_host():
    read = [visit for reader in sample_cast().readers for visit in reader.history]
    assert all(site_of(page.url).endswith(".example") for page in [*sample_web(), *read])
