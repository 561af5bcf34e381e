import pytest

from readers import BREAD, CATS, engine_ranks, listed

NAMES = "groupby", "pivot_table", "read_csv", "fillna", "concat", "apply", "dropna"
FARMS = listed(
    *(f"farm{n}.example/|Frames merge() examples, part {n}|Merge tables." for n in range(9))
)


def with_sixth(row):
    return FARMS[:5] + listed(row) + FARMS[5:]


@pytest.mark.parametrize(("has_model", "place"), [(True, 2), (False, 3)])
def test_the_manual_that_the_user_reads_rises_without_a_click(person, has_model, place):
    person.models.problem = None if has_model else "There is no model."
    person.reads(CATS)
    person.reads([(f"frames.{name} - frames documentation", "") for name in NAMES], site="manual")
    results = with_sixth("manual.example/merge|frames.merge|Merge objects with a join.")
    ranked = person.searches(results, query="frames merge")
    assert engine_ranks(ranked).index(6) < place
    assert (
        "You have read other pages on manual.example" in ranked[engine_ranks(ranked).index(6)].why
    )
    without = person.searches(results, {"site heat": 0}, query="frames merge")
    assert engine_ranks(without).index(6) > engine_ranks(ranked).index(6)


def test_a_site_is_hotter_for_the_kind_of_query_that_it_was_read_for(person):
    person.reads(BREAD, site="bakery")
    person.waits(days=1)
    person.reads(CATS[:2], site="zoo")

    def hotter(query):
        ranked = person.searches(listed("bakery.example/|A|", "zoo.example/|B|"), query=query)
        return max(ranked, key=lambda one: one.contributions["site heat"]).result.title

    assert (hotter("baking bread"), hotter("leopards")) == ("A", "B")
    assert [one.site for one in person.top_sites("sourdough bread")] == ["bakery.example"]
    assert person.top_sites("mortgage rates") == []


def test_one_author_on_a_shared_site_counts_for_more_than_the_rest_of_it(person):
    for name in NAMES[:3]:
        person.visits(f"https://forge.example/ada/{name}", name)
    person.learns()
    results = listed("forge.example/bob/merge|merge tool|", "forge.example/ada/merge|merge tool|")
    bob, ada = sorted(person.searches(results, query="merge"), key=lambda one: one.engine_rank)
    assert ada.contributions["site heat"] > bob.contributions["site heat"] > 0


def test_heat_passes_to_a_site_that_is_read_in_the_same_sittings(person):
    person.reads([(f"frames.{name}", "") for name in NAMES], site="manual")
    person.reads([("Hello", "")], site="along")
    person.waits(days=1)
    person.reads([("Hello", "")], site="apart")
    results = listed("apart.example/x|Tables|", "along.example/x|Tables|")
    apart, along = sorted(person.searches(results, query="frames"), key=lambda one: one.engine_rank)
    assert along.contributions["site heat"] > 1.2 * apart.contributions["site heat"]


def test_top_sites_count_only_the_pages_on_the_subject(person):
    person.reads([(f"{part} in Rust", "") for part in ("Errors", "Traits")], site="manual")
    tools = [f"{name}: a command-line tool" for name in NAMES]
    person.reads([(title, "") for title in [*tools, "A text editor in Rust"]], site="forge")
    person.reads([(f"{dish} with a crisp brown crust", "") for dish in ("Pie", "Loaf", "Tart")])
    assert [one.site for one in person.top_sites("rust")] == ["manual.example", "forge.example"]
