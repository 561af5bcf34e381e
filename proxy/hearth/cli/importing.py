"""Learning from browsers, and from history and bookmark files."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import open_profile
from hearth.cli.options import json_option
from hearth.cli.output import echo, note, print_json, printable
from hearth.errors import HearthError

if TYPE_CHECKING:
    from rich.progress import Progress

    from hearth.importers.browsers import BrowserProfile
    from hearth.importers.following import ListedBrowser
    from hearth.importers.importing import Report
    from hearth.profile import Profile

_BROWSER_LIMITS = "Browsers keep only the titles of pages, and Chrome only about 90 days of them."


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option("--all", "every", is_flag=True, help="Import every browser profile found.")
@click.option("--browser", "ids", metavar="ID", multiple=True, help="Import this browser profile.")
@click.option(
    "--follow/--unfollow",
    default=None,
    help="Keep reading the chosen browsers while Hearth runs, or stop that.",
)
@json_option
def import_history(
    paths: tuple[Path, ...], every: bool, ids: tuple[str, ...], follow: bool | None, as_json: bool
) -> None:
    """Learn from browser history, bookmarks or an export.

    With no path, lists the browser profiles on this computer and asks which.
    """
    from hearth.actions.importing import CUT_SHORT, was_cut_short
    from hearth.importers import following
    from hearth.importers.browsers import browsers_by_id

    if paths and follow is not None:
        raise click.UsageError("Only a browser can be followed, not a file; leave out the path.")
    profile = open_profile()
    if follow is False:
        _unfollow(profile, every, ids, as_json)
        return
    if was_cut_short(profile.folders):
        note(CUT_SHORT)
    if every or not (paths or ids):
        listed = [one for one in following.list_browsers(profile.db) if one.present]
        if not (listed or paths):
            raise HearthError("No browser profile was found; give the path of a history file.")
        ids += _choose(listed, "Import", every, as_json)
    browsers = browsers_by_id(ids)
    if follow:
        following.follow(profile.db, [one for one in browsers if not one.problem])
        note("While it runs, Hearth keeps reading these; `hearth import --unfollow` stops that.")
    if not as_json:
        note(_BROWSER_LIMITS)
    report = _import(profile, paths, browsers, as_json)
    if report.forgotten and _offer_lift(profile, report, may_ask=not as_json):
        report = _import(profile, paths, browsers, as_json)
    if report.failures:
        sys.exit(1)


def _unfollow(profile: "Profile", every: bool, ids: tuple[str, ...], as_json: bool) -> None:
    from hearth.importers.following import list_browsers, unfollow

    followed = {one.id: one for one in list_browsers(profile.db) if one.followed}
    if unknown := next((key for key in ids if key not in followed), None):
        raise HearthError(f"Hearth is not following {unknown[:80]!r}.")
    if not followed:
        note("Hearth is following no browser.")
        return
    ids = ids or _choose([*followed.values()], "Unfollow", every or len(followed) == 1, as_json)
    unfollow(profile.db, ids)
    for key in ids:
        name = f"{followed[key].browser} ({followed[key].name})"
        echo(f"No longer following {name}.", err=as_json)


def _choose(
    listed: Sequence["ListedBrowser"], verb: str, every: bool, as_json: bool
) -> tuple[str, ...]:
    if every:
        return tuple(one.id for one in listed)
    asking = sys.stdin.isatty()
    for number, one in enumerate(listed, 1):
        state = "  followed" * one.followed + (f"\n    {one.problem}" if one.problem else "")
        line = f"{number:>2}  {one.browser:<10} {one.name:<20} {one.id}{state}"
        echo(line, err=asking or as_json)
    if not asking:
        raise HearthError("There is no terminal to ask in; add --all, or --browser with an ID.")
    by_number = {str(number): one.id for number, one in enumerate(listed, 1)}

    def parse(answer: str) -> tuple[str, ...]:
        numbers = [*by_number] if answer.lower() == "all" else answer.replace(",", " ").split()
        if not numbers or not by_number.keys() >= set(numbers):
            raise click.BadParameter("Answer with numbers from the list, or all.")
        return tuple(by_number[number] for number in numbers)

    question, default = f"{verb} which? Numbers, or all", "1" if len(listed) == 1 else None
    return tuple(click.prompt(question, default, value_proc=parse, err=True))


def _import(
    profile: "Profile", paths: Sequence[Path], browsers: Sequence["BrowserProfile"], as_json: bool
) -> "Report":
    from hearth.cli.progress import learn, progress_bars

    try:
        with progress_bars() as bars:
            report = _read(profile, paths, browsers, bars)
            model_problem = learn(profile, bars)
    except KeyboardInterrupt:
        note("Stopped. What was stored is kept, and the same command goes on from there.")
        raise click.Abort from None
    if as_json:
        print_json(report.totals())
    elif report.records or not report.failures:
        echo(_summary(report))
    _explain(report, to_stderr=as_json)
    for notice in report.notices:
        note(notice)
    if model_problem:
        note(f"{model_problem} The pages will be filed once the model is there.")
    for failure in report.failures:
        note(f"hearth: {failure}")
    return report


def _read(
    profile: "Profile",
    paths: Sequence[Path],
    browsers: Sequence["BrowserProfile"],
    bars: "Progress",
) -> "Report":
    from hearth.actions import importing
    from hearth.importers.importing import Report

    report = Report()
    bar = bars.add_task("Reading", total=None)  # no format says how much is to come
    with closing(importing.import_history(profile, paths, browsers, report)) as batches:
        for file in batches:
            bars.update(
                bar, description=f"Reading {printable(file.name)}", completed=report.records
            )
    bars.update(bar, description="Read", total=report.records, completed=report.records)
    return report


def _offer_lift(profile: "Profile", report: "Report", *, may_ask: bool) -> bool:
    """Returns whether the user chose to let forgotten history come back."""
    from hearth.store import tombstones

    note("Hearth keeps what you asked it to forget from coming back with an import.")
    if may_ask and sys.stdin.isatty() and not (report.visits or report.bookmarks):
        question = "Lift that for all that you have forgotten, and import again?"
        if click.confirm(question, err=True):
            tombstones.lift(profile.db)
            return True
    else:
        note("To have it back, run `hearth forget --lift` and import again.")
    return False


def _summary(report: "Report") -> str:
    lines = [f"New visits: {report.visits:,}", f"New bookmarks: {report.bookmarks:,}"]
    if report.restored:
        lines.append(f"Other records of the export: {report.restored:,}")
    return "\n".join(lines)


def _explain(report: "Report", *, to_stderr: bool) -> None:
    if report.skipped:
        echo(f"Skipped: {report.skipped.total():,}", err=to_stderr)
    for reason, count, examples in report.reasons():
        echo(f"{count:>9,} {reason}", err=to_stderr)
        for example in examples:
            echo(f"{'':>11} {example}", err=to_stderr)
