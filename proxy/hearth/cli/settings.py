"""`hearth config`: config.toml, and the settings that are kept encrypted."""

import json
import sys
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import open_profile
from hearth.cli.options import json_option, listing_group
from hearth.cli.output import echo, note, print_json, print_table
from hearth.folders import Folders

if TYPE_CHECKING:
    from hearth.config import Config
    from hearth.config_file import ConfigFile


@listing_group
@json_option
def config(as_json: bool) -> None:
    """List or change settings, engines, API keys and the skip list."""
    click.get_current_context().invoke(show, as_json=as_json)


@config.command()
@json_option
def show(as_json: bool) -> None:
    """Print every setting, defaults included."""
    from hearth.config import SETTINGS

    settings = _file().read()
    if as_json:
        print_json(settings)
    else:
        for name in SETTINGS:
            _print_setting(settings, name)


@config.command()
@click.argument("name")
def get(name: str) -> None:
    """Print one setting, or nothing if it is unset."""
    from hearth.config import value_of

    if (value := value_of(_file().read(), name)) is not None:
        echo(_spelt(value))


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("value")
def set_value(name: str, value: str) -> None:
    """Change a setting.

    For example: hearth config set privacy.threshold 0.2
    """
    from hearth.config import value_from_text

    if name.partition(".")[0] == "engines":
        raise click.UsageError("Change engines with `hearth config engines add|remove|default`.")
    _change(name, value_from_text(name, value))


@config.command()
@click.argument("name")
def unset(name: str) -> None:
    """Return a setting to its default."""
    _change(name, None)


@config.command()
def path() -> None:
    """Print where config.toml is."""
    echo(str(_file().path))


@listing_group
@json_option
def engines(as_json: bool) -> None:
    """List or change your engines. The first is asked, and the next if it fails."""
    if as_json:
        print_json({"engines": _file().read().engines})
    else:
        _print_engines()


@engines.command("add")
@click.argument("kind")
@click.argument("url", required=False)
def add_engine(kind: str, url: str | None) -> None:
    """Add an engine of a KIND. A searxng engine needs its URL."""
    from hearth.actions import settings
    from hearth.config import engine_from

    settings.add_engine(_file(), engine_from(kind=kind.lower(), url=url))
    _print_engines()


@engines.command("remove")
@click.argument("engine")
def remove_engine(engine: str) -> None:
    """Remove an ENGINE, named by its kind or its number."""
    from hearth.actions import settings

    settings.remove_engine(_file(), settings.engine_called(_file(), engine.lower()))
    _print_engines()


@engines.command("default")
@click.argument("engine")
def default_engine(engine: str) -> None:
    """Put an ENGINE first, named by its kind or its number."""
    from hearth.actions import settings

    settings.move_engine(_file(), settings.engine_called(_file(), engine.lower()), 0)
    _print_engines()


@config.command()
@click.argument("kind")
@click.option("--remove", is_flag=True, help="Delete the saved key.")
def key(kind: str, remove: bool) -> None:
    """Save an engine's API key, from a prompt or standard input."""
    from hearth.actions.settings import MAX_KEY_LENGTH, delete_key, save_key

    db, kind = open_profile().db, kind.lower()
    if remove:
        delete_key(db, kind)
    elif sys.stdin.isatty():
        save_key(db, kind, click.prompt("API key", hide_input=True, err=True))
    else:
        piped = sys.stdin.buffer.read(2 * MAX_KEY_LENGTH)
        save_key(db, kind, piped.decode("utf-8-sig", errors="replace"))
    echo("The key is deleted." if remove else "The key is saved in the encrypted profile.")


@listing_group
@json_option
def skip(as_json: bool) -> None:
    """List or change the sites that are never recorded."""
    from hearth.store import skiplist

    sites = skiplist.read(open_profile().db)
    if as_json:
        print_json({"sites": sites})
    else:
        for site in sites:
            echo(site)


@skip.command("add")
@click.argument("site")
def add_skipped(site: str) -> None:
    """Stop recording SITE and its subdomains."""
    from hearth.store import skiplist

    site = skiplist.add(open_profile().db, site)
    echo(f"{site} is no longer recorded.")
    note(f"What was recorded earlier stays; `hearth forget --site {site}` removes it.")


@skip.command("remove")
@click.argument("site")
def remove_skipped(site: str) -> None:
    """Learn from a SITE again."""
    from hearth.store import skiplist

    echo(f"{skiplist.remove(open_profile().db, site)} may be recorded again.")


config.add_command(engines)
config.add_command(skip)


def _file() -> "ConfigFile":
    """Needs no key, so the settings of a locked profile can still be changed."""
    from hearth.config_file import ConfigFile

    return ConfigFile(Folders.of_user().config)


def _change(name: str, value: object) -> None:
    from hearth.actions.settings import update_settings
    from hearth.config import NEEDS_RESTART

    _print_setting(update_settings(_file(), {name: value}), name)
    if name in NEEDS_RESTART:
        note("This applies when Hearth is next started.")


def _print_setting(settings: "Config", name: str) -> None:
    from hearth.config import value_of

    value = value_of(settings, name)
    echo(f"{name} = {'(unset)' if value is None else _spelt(value)}")


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _print_engines() -> None:
    from hearth.engines.engine import names_of

    listed = _file().read().engines
    rows = [
        (place + 1, called.name, listed[place].url, "" if place else "default")
        for place, called in enumerate(names_of(listed))
    ]
    print_table(["", "Engine", "Address", ""], rows)
