"""The `forget` command."""

import click

from hearth.cli.common import (
    confirm,
    echo,
    json_option,
    learn_pending,
    note,
    open_profile,
    print_json,
    yes_option,
)
from hearth.errors import HearthError


@click.command()
@click.option("--url", metavar="ADDRESS", help="One page.")
@click.option("--site", metavar="SITE", help="A site, with its subdomains.")
@click.option("--query", metavar="WORDS", help="A search.")
@click.option("--topic", metavar="PATH", help="A topic, with all below it.")
@click.option("--since", metavar="WHEN", help="All since a date, or in the last 30m, 2h, 7d or 4w.")
@click.option("--everything", is_flag=True, help="All history, searches, ratings and notes.")
@click.option("--lift", is_flag=True, help="Instead, let imports bring back what was forgotten.")
@yes_option
@json_option
def forget(lift: bool, yes: bool, as_json: bool, **wanted: object) -> None:
    """Forget something, and all that was learned from it."""
    import msgspec
    from msgspec.structs import astuple

    from hearth.actions import forgetting as actions
    from hearth.learning import forgetting
    from hearth.store import tombstones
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
    if wanted["topic"] or wanted["since"] or wanted["everything"]:
        what = f"all on {wanted['topic']}" if wanted["topic"] else "everything"
        since = f" since {wanted['since']}" if wanted["since"] else ""
        confirm(f"Forget {what}{since}? This cannot be undone.", yes=yes)
    try:
        gone = actions.forget(
            profile, ModelLoader(profile.config), msgspec.convert(wanted, forgetting.Target)
        )
    except msgspec.ValidationError:
        raise HearthError("A query has from 1 to 1,000 characters.") from None
    if as_json:
        print_json(gone)
    else:
        for kind, count in zip(("Pages", "Visits", "Searches"), astuple(gone), strict=True):
            echo(f"{kind} forgotten: {count:,}")
    learn_pending(profile)
