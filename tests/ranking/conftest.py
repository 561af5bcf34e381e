import pytest

from readers import CATS, WILDLIFE, Person


@pytest.fixture
def person(profile):
    return Person(profile)


@pytest.fixture
def naturalist(person):
    person.reads(CATS, WILDLIFE)
    return person
