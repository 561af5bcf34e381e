import io
import json
import os
import re
import subprocess
from importlib.metadata import version
from pathlib import Path
from posixpath import dirname, join, normpath
from zipfile import ZipFile

import pytest

from driving import program, run_hearth
from hearth.system.packing import BROWSERS, Package, addon_id

ROOT = Path(__file__).parents[2]
ADDRESS = "http://127.0.0.1:9000"
ID = "{5f0c4f0e-6a47-4c53-9d0b-1a5a4d1e7c11}"


@pytest.mark.parametrize(
    ("browser", "platform", "sets_engine", "has_icon"),
    [
        ("firefox", "linux", True, False),
        ("firefox", "win32", True, False),
        ("chromium", "linux", False, False),
        ("chromium", "darwin", True, True),
        ("chromium", "win32", True, True),
    ],
)
def test_the_search_engine_is_set_where_the_browser_allows(
    browser, platform, sets_engine, has_icon
):
    overrides = (
        Package(browser, ADDRESS, ID, platform).manifest().get("chrome_settings_overrides", {})
    )
    engine = overrides.get("search_provider", {})
    assert (
        engine.get("search_url") == "http://127.0.0.1:9000/search?q={searchTerms}"
    ) is sets_engine
    assert ("favicon_url" in engine) is has_icon


@pytest.mark.parametrize("browser", BROWSERS)
def test_it_stays_out_of_private_windows_and_reaches_only_hearth(browser):
    manifest = Package(browser, ADDRESS, ID).manifest()
    assert manifest["incognito"] == "not_allowed"
    assert manifest["content_security_policy"] == {
        "extension_pages": "default-src 'self'; connect-src http://127.0.0.1:9000"
    }
    assert manifest["version"] == version("hearth-search")


@pytest.mark.parametrize("browser", BROWSERS)
def test_the_manual_gives_a_reason_for_each_permission_and_no_other(browser):
    manifest = Package(browser, ADDRESS, ID, "win32").manifest()
    asked = {
        *manifest["permissions"],
        *manifest.get("optional_permissions", ()),
        *manifest["host_permissions"],
        *(pattern for script in manifest["content_scripts"] for pattern in script["matches"]),
        *manifest["chrome_settings_overrides"],
    }
    manual = (ROOT / "docs" / "browsers.md").read_text("utf-8")
    section = manual.split("## Permissions")[1].split("\n## ")[0]
    names = " ".join(re.findall(r"^\| (`.+?) \| \w.+ \|$", section, re.MULTILINE))
    assert set(re.findall("`(.+?)`", names)) == asked


def test_every_file_that_another_names_is_shipped():
    files = Package("chromium", ADDRESS, ID).files()
    named = {
        normpath(join(dirname(name), target))
        for name, content in files.items()
        if not name.endswith(".png")
        for target in re.findall(r'"([\w./]+\.(?:js|css|png|html))"', content.decode())
    }
    assert len(named) > 20 and named <= set(files)


def test_mozillas_linter_finds_no_fault(tmp_path):
    folder, _ = Package("firefox", ADDRESS, ID).write(tmp_path)
    linter = program(str(ROOT / "node_modules" / ".bin" / "web-ext"))  # from `npm install`
    options = "--self-hosted", "--output=json", "--no-config-discovery"
    done = subprocess.run(
        [linter, "lint", f"--source-dir={folder}", *options],
        env=os.environ | {"NO_UPDATE_NOTIFIER": "1"},
        capture_output=True,
    )
    report = json.loads(done.stdout)
    assert report["errors"] + report["warnings"] == []


def test_the_command_writes_both_for_the_configured_port(profile, tmp_path):
    profile.config.update({"network.port": 9123})
    for options, port in [((), 9123), (("--port", 9124), 9124)]:
        said = run_hearth("extension", tmp_path / "out", *options).stdout
        for browser in BROWSERS:
            folder = tmp_path / "out" / f"hearth-{browser}"
            assert str(folder) in said
            assert f":{port}" in (folder / "shared" / "address.js").read_text()
    assert "web-ext sign" in said
    with ZipFile(tmp_path / "out" / "hearth-firefox.zip") as archive:
        assert addon_id(profile.db) in archive.read("manifest.json").decode()


@pytest.mark.parametrize("browser", BROWSERS)
def test_the_download_is_for_the_servers_port(server, browser):
    path = f"/api/extension/{browser}.zip"
    with ZipFile(io.BytesIO(server.call("GET", path).body)) as archive:
        assert server.address in archive.read("shared/address.js").decode()
        assert ("service_worker" in archive.read("manifest.json").decode()) is (
            browser != "firefox"
        )
    assert server.fetch("GET", path).status == 401
    assert server.call("GET", "/api/extension/safari.zip").status == 400
