import tomllib

import pytest

from hearth.folders import bundled
from hearth.topics.known import MANY_SUBJECTS, NO_SUBJECT, KnownNames

KNOWN = KnownNames()


def table(name):
    return tomllib.loads((bundled("taxonomy") / "known" / f"{name}.toml").read_text("utf-8"))


@pytest.mark.parametrize("name", ["sites", "subreddits", "sections"])
def test_every_entry_has_one_real_topic(taxonomy, name):
    assert set(table(name)) <= {*taxonomy.topics, NO_SUBJECT, MANY_SUBJECTS}
    entries = [entry for listed in table(name).values() for entry in listed]
    assert len(entries) == len(set(entries))


def test_names_only_seal(taxonomy):
    assert all(taxonomy.topics[topic].sealed for topic in table("names"))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://mail.google.com/mail/", NO_SUBJECT),
        ("https://www.google.com/search?q=a", NO_SUBJECT),
        ("https://www.google.com/searching", MANY_SUBJECTS),
        ("https://de.m.wikipedia.org/wiki/Otter", MANY_SUBJECTS),
        ("https://www.reddit.com/r/not_in_the_table/", MANY_SUBJECTS),
        ("https://notwikipedia.org/", None),
        ("https://wikipedia.org.example/", None),
        ("no address", None),
    ],
)
def test_the_most_specific_entry_counts(url, expected):
    assert KNOWN.site(url) == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [("NARATRIPTAN 2.5", 1), ("Same-sex couples", 1), ("Migräne", 1), ("Spartan gayle", 0)],
)
def test_names_match_whole_words_pairs_and_endings(text, count):
    assert len(list(KNOWN.sealed_names(text))) == count
