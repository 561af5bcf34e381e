import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.config import SETTINGS, Config, EngineSettings, value_from_text, value_of
from hearth.config_file import ConfigFile
from hearth.errors import HearthError

COMMENTED = """\
# My settings.

[privacy]
threshold = 0.2  # low on purpose

[[engines]]
# At home.
kind = "searxng"  # on the shelf
url = "http://127.0.0.1:8888"

[[engines]]
# For facts.
kind = "wikipedia"

[network]
# Tor.
socks = "socks5://127.0.0.1:9050"
"""
SEARXNG = {"kind": "searxng", "url": "http://127.0.0.1:8888"}
ENGINES = [SEARXNG, {"kind": "wikipedia"}, {"kind": "brave"}, {"kind": "marginalia"}]


def written(folder, content):
    path = folder / "config.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return ConfigFile(path)


def test_without_a_file_all_is_default(tmp_path):
    assert ConfigFile(tmp_path / "config.toml").read() == Config()


@pytest.mark.parametrize(
    "saved",
    [
        COMMENTED.replace("\n", "\r\n"),
        COMMENTED.replace("\n", "\r"),
        "\ufeff" + COMMENTED,
        COMMENTED.rstrip(),
        COMMENTED.replace("\n", "\n\t"),
    ],
    ids=["crlf", "cr", "bom", "no last line end", "indented"],
)
def test_a_file_reads_and_edits_the_same_however_it_was_saved(tmp_path, saved):
    changes = {"engines": ENGINES[::-1], "network.port": 9000}
    plain = written(tmp_path, COMMENTED)
    before, after = plain.read(), plain.update(changes)
    file = written(tmp_path, saved)
    assert (file.read(), file.update(changes)) == (before, after)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (COMMENTED.encode("utf-16"), "must be saved as UTF-8"),
        ("[privacy]\ntreshold = 0.1", "'privacy.treshold'; did you mean `privacy.threshold`"),
        ("threshold = 0.1", "'threshold'; did you mean `privacy.threshold`"),
        ("[Privacy]\nthreshold = 0.1", "'Privacy'; did you mean `privacy`"),
        ("[privacy]\nthreshold = 0,1", "not valid TOML: .*line 2"),
        ("[privacy]\nthreshold = 10", "`privacy.threshold` must be a number from 0 to 1"),
        ("[privacy]\nthreshold = nan", "`privacy.threshold` must be"),
        ('[privacy]\nthreshold = "0.1"', "`privacy.threshold` must be"),
        ("privacy = 1", r"must be a section headed \[privacy\]"),
        ('[search]\nlanguage = "EN_gb"', '"en-GB"'),
        ('[network]\nsocks = "127.0.0.1:9050"', "socks5://"),
        ('[network]\nsocks = "socks5://127.0.0.1:99999"', "socks5://"),
        ('[engines]\nkind = "brave"', r"headed \[\[engines\]\]"),
        ('[[engines]]\nkind = "Brave"', '`engines.kind` must be .*"brave"'),
        ('[[engines]]\nkind = "searxng"', "needs the address"),
        ('[[engines]]\nurl = "http://127.0.0.1:1"', "needs a `kind`"),
        ('[[engines]]\nkind = "brave"\nkey = "abc"', "'engines.key'"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 200_000, "longer than 100,000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_file_is_refused_with_the_cause_and_left_alone(tmp_path, content, cause):
    file = written(tmp_path, content)
    before = file.path.read_bytes()
    with pytest.raises(HearthError, match=f"config.toml.*{cause}"):
        file.read()
    with pytest.raises(HearthError, match=f"config.toml.*{cause}"):
        file.update({"ranking.method": "classic"})
    assert file.path.read_bytes() == before


@pytest.mark.parametrize(
    "spoil",
    [Path.unlink, lambda path: path.write_text(""), lambda path: path.write_text("[network")],
    ids=["gone", "empty", "broken"],
)
def test_a_file_that_spoils_never_yields_the_defaults(tmp_path, spoil):
    file = written(tmp_path, COMMENTED)
    good = file.read()
    spoil(file.path)
    with pytest.raises(HearthError, match=r"config\.toml"):
        file.read()
    with pytest.raises(HearthError, match=r"config\.toml"):
        ConfigFile(file.path).read()  # as a new process would
    file.path.write_text(COMMENTED)
    assert file.read() == good


def test_the_copy_that_the_error_names_brings_the_settings_back_or_gives_them_up(tmp_path):
    path, copy = tmp_path / "config.toml", tmp_path / "config.last.toml"
    good = ConfigFile(path).update({"network.socks": "socks5://127.0.0.1:9050"})
    path.write_text("\n")
    with pytest.raises(HearthError, match=re.escape(str(copy))):
        ConfigFile(path).update({"search.language": "de"})
    assert ConfigFile(copy).read() == good
    copy.unlink()
    assert ConfigFile(path).read() == Config()


def test_unsetting_the_last_setting_is_no_spoiling(tmp_path):
    file = written(tmp_path, '[[engines]]\nkind = "brave"\n')
    file.read()
    file.update({"engines": None})
    assert file.read() == Config()


def test_a_change_touches_only_its_own_value(tmp_path):
    file = written(tmp_path, COMMENTED)
    file.update({"privacy.threshold": 0.5, "search.language": None})
    assert file.path.read_text() == COMMENTED.replace("0.2", "0.5")


def test_comments_move_with_their_engine(tmp_path):
    file = written(tmp_path, COMMENTED)
    file.update({"engines": [{"kind": "wikipedia", "url": None}, {"kind": "brave"}, SEARXNG]})
    top, privacy, searxng, wikipedia, network = COMMENTED.split("\n\n")
    brave = '[[engines]]\nkind = "brave"'
    assert file.path.read_text() == "\n\n".join([top, privacy, wikipedia, brave, searxng, network])


@pytest.mark.parametrize(
    "start",
    [
        "",
        COMMENTED,
        'engines = [\n  {kind = "brave"},\n]\nprivacy = {threshold = 1}\n',
        'privacy.threshold = 1\nnetwork.socks = "socks5://127.0.0.1:9050"',
    ],
    ids=["empty", "commented", "inline", "dotted"],
)
@given(
    edits=st.lists(
        st.tuples(st.just("engines"), st.lists(st.sampled_from(ENGINES), min_size=1, max_size=3))
        | st.tuples(st.just("privacy.threshold"), st.none() | st.floats(0, 1))
        | st.tuples(st.just("privacy.request_log"), st.booleans())
        | st.tuples(st.just("network.port"), st.integers(1, 65_535))
        | st.tuples(st.just("ranking.model"), st.text('a"\\\n[#]é', min_size=1)),
        max_size=4,
    )
)
def test_edits_set_what_they_name_and_nothing_else(tmp_path_factory, start, edits):
    file = written(tmp_path_factory.mktemp("edits"), start)
    expected = {name: value_of(file.read(), name) for name in SETTINGS}
    for name, value in edits:
        file.update({name: value})
        expected[name] = tuple(value) if name == "engines" else value
    assert {name: value_of(ConfigFile(file.path).read(), name) for name in SETTINGS} == expected


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network.port": 9000, "privacy.threshold": 2}, "`privacy.threshold` must be"),
        ({"privacy.colour": None}, "no setting 'privacy.colour'"),
        ({"privacy": {"threshold": 1}}, "no setting 'privacy'"),
        ({"engines": []}, "1 to 20"),
        ({"engines": [{"kind": "searxng", "url": "http://[1"}]}, "`engines.url` must be"),
    ],
)
def test_a_bad_change_changes_nothing(tmp_path, changes, cause):
    file = written(tmp_path, COMMENTED)
    with pytest.raises(HearthError, match=cause):
        file.update(changes)
    assert file.path.read_text() == COMMENTED


def test_changes_made_at_once_are_all_kept(tmp_path):
    changes = {"network.port": 1, "privacy.threshold": 1, "search.language": "de"}
    changes |= {"ranking.method": "classic", "engines": (SEARXNG,)}
    path = tmp_path / "new" / "config.toml"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda change: ConfigFile(path).update(dict([change])), changes.items()))
    config = ConfigFile(path).read()
    assert {name: value_of(config, name) for name in changes} == changes
    assert config.engines == (EngineSettings(**SEARXNG),)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("privacy.threshold", "0.25", 0.25),
        ("privacy.request_log", "False", False),
        ("network.port", "9000", 9000),
        ("search.language", "no", "no"),
        ("ranking.model", "123", "123"),
    ],
)
def test_typed_text_takes_the_type_of_its_setting(name, text, value):
    assert value_from_text(name, text) == value


def test_every_setting_is_documented_with_its_default():
    defaults = {
        f"{section}.{key}": value
        for section, fields in msgspec.to_builtins(Config()).items()
        if section != "engines"
        for key, value in fields.items()
    }
    assert set(SETTINGS) == {*defaults, "engines"}
    manual = (Path(__file__).parents[1] / "docs" / "configuration.md").read_text(encoding="utf-8")
    documented = dict(re.findall(r"^\| `(\w+\.\w+)` \| (.+?) \|", manual, re.MULTILINE))
    assert documented == {
        name: "unset" if value is None else f"`{msgspec.json.encode(value).decode()}`"
        for name, value in defaults.items()
    }
