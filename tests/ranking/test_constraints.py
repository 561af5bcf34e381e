"""The query's own words, look-alikes and fresh news hold against any score."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from hearth.store import skiplist
from readers import CAT_RESULTS, JAGUAR, engine_ranks, listed, sites

BANK = listed(
    "riverbank.example/login|Riverbank|Sign in.",
    "riverbank.example/|Riverbank: accounts and cards|Open an account.",
    *(f"news{n}.example/|Riverbank outage, report {n}|Customers complain." for n in range(4)),
)


@pytest.mark.parametrize("method", ["hearth", "classic"])
@pytest.mark.parametrize(
    ("query", "held"),
    [
        ('jaguar "Sports Car"', "motoring"),
        ("jaguar site:team.example", "team"),
        ("jaguar -rainforest", "retro"),
        ("jaguar -site:zoo.example -site:www.wild.example", "retro"),
    ],
)
def test_a_result_that_obeys_an_operator_is_not_passed_by_one_that_does_not(
    naturalist, query, held, method
):
    naturalist.profile.config.update({"ranking.method": method})
    order = sites(naturalist.searches(query=query))
    assert order.index(held) < min(map(order.index, CAT_RESULTS))


def test_results_that_obey_alike_are_still_reordered(naturalist):
    assert set(sites(naturalist.searches(query='"jaguar" -zeppelin site:/'))[:2]) == CAT_RESULTS


def test_a_named_site_stays_first_when_the_query_says_more_or_the_site_is_skipped(naturalist):
    def first(query):
        return sites(naturalist.searches(JAGUAR[2:], query=query))[0]

    assert first("jaguar") in CAT_RESULTS
    assert first("jaguar facts") == "jaguar"
    skiplist.add(naturalist.profile.db, "jaguar.example")
    assert first("jaguar") == "jaguar"


@pytest.mark.parametrize(
    "imitator",
    [
        "riverbank-online.example/|Log in to online banking - Riverbank|Log in to online banking.",
        "cheap.example/|Savings rates and mortgage offers - Riverbank|Savings and mortgages.",
        "townbank-secure.example/|Online banking|Savings rates, mortgages and online banking.",
        "townbamk.example/|Online banking|Savings rates, mortgages and online banking.",
        "townbank.example.evil.example/|Online banking|Savings rates and mortgages.",
    ],
)
def test_a_lookalike_never_rises(person, imitator):
    for _ in range(6):
        person.visits("https://townbank.example/login", "Log in to online banking | Townbank")
        person.visits("https://townbank.example/rates", "Savings rates and mortgage offers")
    person.learns()
    last = person.searches(BANK + listed(imitator), query="riverbank")[-1]
    assert (last.engine_rank, last.heat, last.why) == (7, 0, [])


def test_a_copy_of_a_page_read_once_does_not_rise_either(person):
    title = "Download Conecast media player, the best free player"
    person.reads([(title, "It plays most video files.")], site="conecast")
    results = listed(*(f"site{n}.example/|Players, part {n}|Football transfers." for n in range(5)))
    copy = listed(f"get-it-now.example/|{title}|It plays most video files.")
    assert engine_ranks(person.searches(results + copy, query="player"))[-1] == 6


def test_the_users_own_sign_in_page_is_no_lookalike(person):
    for _ in range(6):
        person.visits("https://townbank.example/", "Online banking | Townbank")
    person.learns()
    own = listed("login.townbank.example/|Log in to online banking: Townbank")
    assert engine_ranks(person.searches(BANK + own, query="online banking")).index(7) < 3


@pytest.mark.parametrize("address", ["sparbank-{}.example/", "{}.sparbank.example/"])
def test_among_a_banks_branches_the_users_own_comes_first(person, address):
    towns = "koeln", "essen", "hanau", "ulm", "bremen"
    for _ in range(2):
        person.visits(f"https://{address.format('bremen')}", "Startseite")
    person.learns()
    results = listed(*(f"{address.format(town)}|Sparbank|Konten und Karten." for town in towns))
    assert engine_ranks(person.searches(results, query="sparbank")) == [5, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("hours", "words", "first"), [(2, "", 1), (None, "2 hours ago - ", 1), (900, "", 6)]
)
def test_fresh_news_is_not_passed_by_a_familiar_old_story(person, hours, words, first):
    person.reads(
        [("Acme recalls its rocket skates after injuries", "Coyotes sue over skates.")] * 3
    )
    results = listed(
        f"wire.example/|Acme chief resigns|{words}The board has accepted it.",
        *(f"paper{n}.example/|Acme shares, day {n}|Investors sell stock." for n in range(4)),
        "read.example/2019|Acme skates recall widens|More rocket skates injure coyotes.",
    )
    published = hours and datetime.now(UTC) - timedelta(hours=hours)
    results[0] = msgspec.structs.replace(results[0], published=published)
    assert engine_ranks(person.searches(results, query="acme"))[0] == first
