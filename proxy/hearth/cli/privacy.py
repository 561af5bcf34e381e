"""What engines know, and the marks on topics."""

from typing import TYPE_CHECKING, Any

import click

from hearth.cli.opening import open_profile, visibility
from hearth.cli.options import json_option, listing_group, sealed_option, yes_option
from hearth.cli.output import confirm, echo, print_json, print_table, styled

if TYPE_CHECKING:
    from hearth.privacy.accounts import Account, Branch, Sent
    from hearth.privacy.marking import TopicState


@click.command()
@click.option(
    "--requests",
    "limit",
    type=click.IntRange(0, 1000),
    default=10,
    show_default=True,
    help="How many recent requests to show per engine.",
)
@sealed_option
@json_option
@click.option("--reset", metavar="ENGINE", help="Give this engine a fresh budget.")
@yes_option
def ledger(limit: int, sealed: bool, as_json: bool, reset: str | None, yes: bool) -> None:
    """Show what each engine knows about you, and what was sent."""
    from msgspec.structs import asdict

    from hearth.privacy import accounts
    from hearth.search.sources import OutsideEngines

    if reset is not None:
        _reset(reset, yes=yes)
        return
    profile = open_profile()
    visible, engines = visibility(profile, asked=sealed), []
    operators = [engine.operator for engine in OutsideEngines(profile).all()]
    for account in accounts.accounts(profile, operators):
        statement = accounts.statement(profile, account.name, limit, visible)
        if as_json:
            told = [one for one in account.told if not visible.hides_topic(one.topic)]
            shown = {"told": told, "topics": [one.topic for one in told]}
            engines.append(asdict(account) | shown | asdict(statement))
        else:
            _print_budget(account, profile.config.read().privacy.threshold or 0)
            _print_tree(statement.tree, account)
            _print_requests(statement.requests)
    if as_json:
        print_json({"engines": engines})
    else:
        echo(styled(accounts.UNLISTED_REQUESTS, dim=True))


def _reset(engine: str, *, yes: bool) -> None:
    from hearth.privacy import accounts

    confirm(
        f"A reset does not make {engine} forget. If it can still recognise you, it may come to "
        "know more than your threshold allows. Reset?",
        yes=yes,
    )
    accounts.reset(open_profile(), engine)
    echo(f"The ledger of {engine} is empty.")


def _print_budget(account: "Account", threshold: float) -> None:
    from hearth.privacy.accounts import percent

    if not account.told:
        known = "knows only your queries"
    elif account.is_outdated:
        known = "knows topics that it was told when you had more interests"
    else:
        known = f"knows {percent(account.risk)} of your interests"
    budget = threshold * account.interests
    if not budget or account.spent > budget + 1e-9:
        standing = "no budget is left"
    else:
        standing = f"budget spent: {account.spent:.2f} of {budget:.2f}"
    echo(styled(account.name, bold=True), f" {known}; {standing}")


def _print_tree(tree: list["Branch"], account: "Account") -> None:
    if not account.told:
        return
    for branch in tree:
        *above, name = branch.path.split("/")
        line = "  " * (len(above) + 1) + name + f" ({branch.pages:,} pages)" * bool(branch.pages)
        if told := branch.told:
            telling = f'told "{told.hint or name}" on {told.at.date()}, cost {told.charge:.2f}'
            echo(line, "  ", styled(telling, fg="yellow"))
        else:
            echo(line)
    if hidden := len(account.told) - sum(branch.told is not None for branch in tree):
        echo(f"  Topics that you sealed after they were told: {hidden}; --sealed shows them.")


def _print_requests(requests: list["Sent"]) -> None:
    if requests:
        echo("\n  Recent requests")
    for sent in requests:
        text = sent.text or "(may be on a sealed subject; --sealed shows it)"
        page = f"  (page {sent.page})" * (sent.page > 1)
        echo(f"  {sent.at.astimezone():%Y-%m-%d %H:%M}  {text}{page}")
    echo()


@listing_group
def topics() -> None:
    """List, seal and open topics, and set their sensitivity."""
    click.get_current_context().invoke(list_topics)


@topics.command("list")
@click.argument("words", nargs=-1)
@sealed_option
@json_option
def list_topics(words: tuple[str, ...], sealed: bool, as_json: bool) -> None:
    """List topics that match WORDS.

    With none, lists the top branches and your changes.
    """
    from msgspec.structs import asdict

    from hearth.privacy.marking import topic_states

    def is_listed(state: "TopicState") -> bool:
        if not words:
            return "/" not in state.path or state.mark is not None
        text = f"{state.path} {state.description} {state.hint}".casefold()
        return all(word.casefold() in text for word in words)

    profile = open_profile()
    listed = list(filter(is_listed, topic_states(profile)))
    hides = visibility(profile, asked=sealed).hides_topic
    if as_json:
        shown = [asdict(s) | {"pages": None if hides(s.path) else s.pages} for s in listed]
        print_json({"topics": shown})
    else:
        rows = [(s.path, _standing(s), "-" if hides(s.path) else s.pages, s.hint) for s in listed]
        print_table(["Topic", "State", "Pages", "Hint"], rows)


@topics.command()
@click.argument("topic")
def seal(topic: str) -> None:
    """Seal TOPIC and its subtopics.

    A sealed topic influences nothing that is sent, and its pages are hidden until you ask.
    """
    _mark(topic, sealed=True)


@topics.command("open")
@click.argument("topic")
def open_topic(topic: str) -> None:
    """Unseal TOPIC, so that it may be sent as a hint."""
    _mark(topic, sealed=False)


@topics.command(context_settings={"ignore_unknown_options": True})  # so that -1 is a bad VALUE
@click.argument("topic")
@click.argument("value", type=float)
def sensitivity(topic: str, value: float) -> None:
    """Set how much budget a hint about an interest under TOPIC costs.

    It is 1 by default, and 0 makes it free.
    """
    _mark(topic, sensitivity=value)


@topics.command("reset")
@click.argument("topic")
def reset_topic(topic: str) -> None:
    """Reset TOPIC's seal and sensitivity.

    It inherits them from its parent, or gets its defaults.
    """
    _mark(topic, sealed=None, sensitivity=None)


def _mark(topic: str, **fields: Any) -> None:
    from hearth.privacy.marking import MarkChange, change_mark, state_of

    profile = open_profile()
    path = change_mark(profile, MarkChange(topic=topic, **fields))
    echo(f"{path}: {_standing(state_of(profile, path))}")


def _standing(state: "TopicState") -> str:
    if state.sealed:
        return "sealed"
    return f"open, sensitivity {state.sensitivity:g}" + ", muted" * state.muted
