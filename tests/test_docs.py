"""The manual names every command and route, and its links lead somewhere."""

import re
import tomllib
from pathlib import Path

import pytest
from scipy import sparse

from hearth.cli import hearth
from hearth.web.routes import ROUTES

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
API = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def test_every_command_is_documented():
    assert [name for name in hearth.commands if not re.search(rf"hearth {name}\b", MANUAL)] == []


def test_every_route_is_documented():
    paths = {route.path for route in ROUTES}
    patterns = {path: re.sub(r"\{.*?\}", "[A-Z]+", path) + r"(?![\w/])" for path in paths}
    missing = [path for path, pattern in patterns.items() if not re.search(pattern, API)]
    assert [path for path in missing if path.startswith("/api/")] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if page.name not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_source_files_that_are_named_exist():
    named = set(re.findall(r"(?<![\w/.-])(?:\w+/)*\w+\.(?:py|sql)\b", MANUAL))
    folders = [ROOT / name for name in ("proxy", "tests", "benchmarks", "docs")]
    files = [path.as_posix() for folder in folders for path in folder.rglob("*.*")]
    missing = [name for name in named if not any(file.endswith(f"/{name}") for file in files)]
    assert [name for name in missing if not re.search(r"\b[A-Z]+\.", name)] == []  # as in NAME.py


def test_the_architecture_lists_the_layers_that_are_enforced():
    tool = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]
    enforced = [layer.split(" | ") for layer in tool["importlinter"]["contracts"][0]["layers"]]
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    table = page.partition("## Layers")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    assert [re.findall(r"`(\w+)", row) for row in rows] == enforced


def test_the_python_example_runs():
    section = (ROOT / "docs" / "api.md").read_text("utf-8").partition("## Python")[2]
    names = {"edges": sparse.csr_array([[0.0, 1.0], [1.0, 0.0]])}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)
    model = names["Recommender"]().fit([("a", "x"), ("b", "x"), ("b", "y")])
    assert list(model.recommend("a", 10)) == ["y"]
