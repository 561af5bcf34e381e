import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.topics import Taxonomy, lineage, parent


def table(path, hint=None, extra=""):
    return f'["{path}"]\ndescription = "d"\nhint = "{hint or path}"\nexamples = ["e"]\n{extra}\n'


def load(folder, *files):
    for number, content in enumerate(files):
        (folder / f"{number}.toml").write_text(content, encoding="utf-8")
    return Taxonomy.load(folder)


@given(st.lists(st.text("ab ", min_size=1), min_size=1))
def test_a_lineage_is_a_chain_of_parents(names):
    chain = lineage("/".join(names))
    assert chain[-1] == "/".join(names)
    assert [parent(path) for path in chain] == ["", *chain[:-1]]


def test_topics_come_in_tree_order(tmp_path):
    taxonomy = load(tmp_path, table("A") + table("A/x") + table("A/y") + table("A/x/1"), table("B"))
    assert list(taxonomy.topics) == ["A", "A/x", "A/x/1", "A/y", "B"]
    assert taxonomy.children("") == ["A", "B"]
    assert taxonomy.children("A") == ["A/x", "A/y"]
    assert taxonomy.children("B") == []


def test_a_seal_is_inherited_even_across_files(tmp_path):
    taxonomy = load(tmp_path, table("A") + table("A/x", extra="sealed = true"), table("A/x/1"))
    assert [topic.sealed for topic in taxonomy.topics.values()] == [False, True, True]


def test_the_digest_follows_content_and_not_layout(tmp_path):
    digest = load(tmp_path, table("A")).digest
    assert load(tmp_path, "# note\n" + table("A")).digest == digest
    assert load(tmp_path, table("A", extra="sealed = true")).digest != digest


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ([], "no taxonomy"),
        (["[broken"], "0.toml cannot be read"),
        ([table("A/x")], "needs its parent A"),
        ([table("A"), table("A", "other")], "A is defined twice"),
        ([table("A", "same") + table("B", "same")], "A and B share a hint"),
        ([table("A", extra="seeled = true")], "A in 0.toml .*seeled"),
        (['["A"]\nhint = "a"'], "A in 0.toml .*description"),
    ],
)
def test_a_faulty_taxonomy_is_refused(tmp_path, files, complaint):
    with pytest.raises(HearthError, match=complaint):
        load(tmp_path, *files)


def test_the_bundled_taxonomy_has_its_stated_shape(taxonomy):
    assert 600 <= len(taxonomy.topics) <= 1000
    for path, topic in taxonomy.topics.items():
        assert len(lineage(path)) <= 4
        assert len(topic.examples) >= (3 if taxonomy.children(path) else 7), path
        assert topic.hint.islower() and len(topic.hint.split()) <= 3, path


def test_nine_branches_start_sealed(taxonomy):
    assert {lineage(path)[0] for path, topic in taxonomy.topics.items() if topic.sealed} == {
        *("Health", "Sexuality", "Religion", "Politics", "Ethnicity", "Unions"),
        *("Money trouble", "Legal trouble", "Adult"),
    }
