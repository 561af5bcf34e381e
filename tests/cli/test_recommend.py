import json

import pytest
from click.testing import CliRunner

from circle_files import circle_file
from driving import results
from hearth.cli import hearth as command
from hearth.errors import HearthError


@pytest.fixture
def run(folders):
    def run(*arguments, home=None):
        env = {"HEARTH_HOME": str(home)} if home else {}
        words = list(map(str, arguments))
        return CliRunner().invoke(command, words, env=env, catch_exceptions=False).stdout

    return run


@pytest.fixture
def history(run, tmp_path):
    page = {"url": "https://birds.example/heron", "title": "Herons and other wading birds"}
    page |= {"links": ["https://songs.example/"], "rank": 1, "engine_rank": 7}
    visits = [
        page | {"query": query, "visited_at": f"2024-01-0{day}T09:00:00Z"}
        for day, query in [(1, "tall birds"), (2, "egret")]
    ]
    (tmp_path / "visits.jsonl").write_text("\n".join(map(json.dumps, visits)))
    run("import", tmp_path / "visits.jsonl")


def test_recommendations_say_why_and_can_be_dismissed(run, history):
    assert "same page on birds.example" in run("related", "egret")
    assert "This site links to it" in run("similar", "birds.example")
    assert "songs.example\n  Linked from" in run("discover")
    assert "too early to tell" in run("insights")
    assert "Position itself draws clicks" in run("insights")
    assert json.loads(run("insights", "--no-tuning", "--json"))["strength"] == 1
    run("dismiss", "site", "songs.example")
    run("dismiss", "query", "tall", "birds")
    assert run("discover") == run("related", "egret") == ""
    run("dismiss", "query", "--undo", "tall birds")
    assert json.loads(run("dismiss", "--json"))["dismissals"] == [
        {"kind": "site", "name": "songs.example"}
    ]


def test_discover_draws_on_a_search_from_the_terminal(run, engine):
    found = [{"url": "https://marsh.example/herons", "title": "Herons of the marsh"}]
    engine.answer = lambda query, page: found * (page == 1)
    run("search", "grey heron habitat", "--private")
    assert run("discover") == ""
    run("search", "grey heron habitat")
    assert "marsh.example\n  Came up when you searched for “grey heron habitat”" in run("discover")


def test_a_circles_note_is_printed_with_the_result(run, engine, tmp_path):
    engine.answer = lambda query, page: results("Maps of the marsh") * (page == 1)
    (tmp_path / "club.json").write_bytes(circle_file({"site0.example": (4, "Good contours")}))
    run("circle", "follow", tmp_path / "club.json")
    assert "Field club: 4 of 5 · Good contours" in run("search", "walking maps")


def test_top_sites_can_be_dismissed(run, history):
    assert "birds.example" in run("sites", "wading", "birds")
    assert len(json.loads(run("sites", "heron", "-n", 1, "--json"))["sites"]) == 1
    run("dismiss", "site", "birds.example")
    assert "birds.example" not in run("sites", "wading", "birds")


def test_a_circle_goes_from_one_profile_to_another(run, history, tmp_path):
    path, friend = tmp_path / "circle.json", tmp_path / "friend"
    for site in ("birds.example", "maps.example", "trains.example"):
        run("rate", site, 5)
    export = "circle", "export", path, "--name", "Field club", "--add", "maps.example"
    with pytest.raises(HearthError, match="--yes"):
        run(*export)
    assert not path.exists()
    run(*export, "--yes")
    run("circle", "follow", path, home=friend)
    run("circle", "trust", "field club", 0.8, home=friend)
    assert "0.8" in run("circle", home=friend)
    assert "maps.example" in run("circle", "show", "field club", home=friend)
    finds = json.loads(run("discover", "--json", home=friend))["sites"]
    assert {find["site"] for find in finds} == {"birds.example", "maps.example"}
    run("circle", "unfollow", "field club", home=friend)
    assert run("discover", home=friend) == ""


def test_a_liked_image_comes_first(run, engine):
    found = [
        {
            "url": f"https://{name}.example/",
            "title": name,
            "img_src": f"https://{name}.example/1.jpg",
        }
        for name in ("car", "cat")
    ]
    engine.answer = lambda query, page: found * (page == 1)
    assert run("images", "jaguar").startswith("car")
    assert run("images", "jaguar", "--like", "https://cat.example/1.jpg").startswith("cat")
    assert "cat" not in run("images", "jaguar", "--private", "-n", 1)
    with pytest.raises(HearthError, match="not among"):
        run("images", "jaguar", "--more-like", "https://dog.example/1.jpg")
