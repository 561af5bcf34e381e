"""The `hearth` command. Heavy imports wait inside the commands, so `--help` is instant."""

import io
import logging
import os
import sys

import click

from hearth.cli import (
    access,
    data,
    extension,
    importing,
    privacy,
    recommend,
    rules,
    search,
    serve,
    settings,
    system,
)
from hearth.errors import HearthError

SECTIONS = (
    *(serve, search, importing, extension, access, settings),
    *(privacy, rules, recommend, data, system),
)


@click.group(
    commands=[command for section in SECTIONS for command in section.commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="hearth-search", message="hearth %(version)s")
@click.pass_context
def hearth(context: click.Context) -> None:
    """Web search that knows you, without the search engine knowing you.

    With no command, serves Hearth and opens it in your browser.
    """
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
    click.echo(f"hearth: {message}", err=True)
    sys.exit(status)
