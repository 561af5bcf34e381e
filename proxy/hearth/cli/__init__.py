"""The `hearth` command. Heavy imports wait inside the commands, so `--help` is instant."""

import io
import logging
import os
import sys

import click

from hearth.cli import (
    access,
    bangs,
    circles,
    data,
    forgetting,
    history,
    importing,
    interests,
    privacy,
    recommend,
    rules,
    search,
    serve,
    settings,
    system,
)
from hearth.cli.output import echo
from hearth.drafts import sweep
from hearth.errors import HearthError
from hearth.folders import Folders

COMMANDS: dict[str, list[click.Command]] = {
    "Start": [
        serve.serve,
        serve.stop,
        serve.demo,
        access.open_in_browser,
        importing.import_history,
    ],
    "Search": [search.search, search.images, history.history, bangs.bangs],
    "Recommendations": [
        recommend.sites,
        recommend.related,
        recommend.similar,
        recommend.discover,
        recommend.dismiss,
        circles.circle,
    ],
    "Ranking": [rules.rules, rules.rate, interests.interests, recommend.insights],
    "Privacy and data": [
        privacy.ledger,
        privacy.topics,
        forgetting.forget,
        data.export,
        data.backup,
        data.restore,
        data.salvage,
        data.rekey,
    ],
    "Browsers and scripts": [access.extension, access.pair, access.token, access.list_pairings],
    "This computer": [
        settings.config,
        system.doctor,
        system.service_group,
        system.completion,
        data.uninstall,
    ],
}


class _GroupWithSections(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{one.name:{width}}", one.get_short_help_str(limit=200)) for one in commands]
                )


@click.group(
    cls=_GroupWithSections,
    commands=[command for commands in COMMANDS.values() for command in commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="hearth-search", message="hearth %(version)s")
@click.pass_context
def hearth(context: click.Context) -> None:
    """Web search that knows you, without the search engine knowing you.

    With no command, serves Hearth and opens it in your browser.
    """
    sweep(Folders.of_user().data)
    if context.invoked_subcommand is None:
        context.invoke(serve.serve)


def main() -> None:
    # The matrices are small, and idle BLAS threads would spin on the encoder's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # titles come in every script, whatever the locale
    logging.basicConfig(format="%(message)s")
    try:
        sys.exit(hearth(prog_name="hearth", standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except HearthError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename or 'The system'}: {error.strerror or error}")


def _fail(message: str, status: int = 1) -> None:
    echo(f"hearth: {message}", err=True)
    sys.exit(status)
