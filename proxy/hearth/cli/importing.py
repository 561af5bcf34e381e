"""Learning from history and bookmark files."""

from pathlib import Path

import click

from hearth.cli.common import json_option, open_profile, print_json


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@json_option
def import_history(paths: tuple[Path, ...], as_json: bool) -> None:
    """Learn from browser history, bookmarks or an export."""
    from hearth.learning.importing import import_file
    from hearth.learning.intake import Tally
    from hearth.learning.learner import Learner
    from hearth.ranking import Ranker

    profile, tally = open_profile(), Tally()
    for path in paths:
        import_file(profile, path, tally)
    Learner(profile, Ranker(profile)).drain()
    print_json(tally.totals())


commands = [import_history]
