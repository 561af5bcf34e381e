"""The `forget` command."""

import sys
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import learn_pending, open_profile
from hearth.cli.options import json_option, yes_option
from hearth.cli.output import confirm, echo, note, print_json
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.store.erasure import Forgotten


@click.command()
@click.option("--url", metavar="ADDRESS", help="Forget one page.")
@click.option("--site", metavar="SITE", help="Forget a site, its subdomains and searches for it.")
@click.option("--query", metavar="WORDS", help="Forget one search.")
@click.option("--topic", metavar="PATH", help="Forget a topic and its subtopics.")
@click.option(
    "--since", metavar="WHEN", help="Forget all since a date, or of the last 30m, 2h, 7d or 4w."
)
@click.option("--everything", is_flag=True, help="Forget all history, searches, ratings and notes.")
@click.option("--lift", is_flag=True, help="Let imports bring back what was forgotten.")
@yes_option
@json_option
def forget(lift: bool, yes: bool, as_json: bool, **wanted: object) -> None:
    """Forget something, and all that was learned from it."""
    import msgspec

    from hearth.actions import forgetting as actions
    from hearth.learning import forgetting
    from hearth.store import tombstones
    from hearth.topics import DOUBTFUL
    from hearth.topics.model import ModelLoader

    if sum(map(bool, [lift, *wanted.values()])) != 1:
        raise click.UsageError(
            "Give one of --url, --site, --query, --topic, --since, --everything."
        )
    profile = open_profile()
    if lift:
        tombstones.lift(profile.db)
        note("An import or a restore may now bring back what was forgotten.")
        return
    try:
        target = msgspec.convert(wanted, forgetting.Target)
    except msgspec.ValidationError:
        raise HearthError("A query has from 1 to 1,000 characters.") from None
    models = ModelLoader(profile.config)
    is_broad = target.topic or target.since or target.everything
    if not yes and (is_broad or (target.site and sys.stdin.isatty())):
        for kind, count in _counts(actions.forget(profile, models, target, dry_run=True)):
            note(f"{kind} to forget: {count:,}")
        confirm("Forget these? This cannot be undone.", yes=False)
    gone = actions.forget(profile, models, target)
    if as_json:
        print_json(gone)
    else:
        for kind, count in _counts(gone):
            echo(f"{kind} forgotten: {count:,}")
    if target.topic and (doubtful := profile.pages_by_topic().get(DOUBTFUL)):
        note(
            f"Pages that stay because Hearth cannot tell their topic: {doubtful:,}. "
            f'`hearth forget --topic "{DOUBTFUL}"` forgets them all.'
        )
    learn_pending(profile)


def _counts(gone: "Forgotten") -> list[tuple[str, int]]:
    usual = [("Pages", gone.pages), ("Visits", gone.visits), ("Searches", gone.queries)]
    rarer = [
        ("Bookmarks", gone.bookmarks),
        ("Ratings, notes and rules", gone.decisions),
        ("Logged requests", gone.requests),
    ]
    return usual + [(kind, count) for kind, count in rarer if count]
