"""Learning in the foreground, with progress bars on a terminal."""

import sys

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from hearth.learning.learner import Learner
from hearth.profile import Profile
from hearth.ranking.ranker import Ranker
from hearth.store import history
from hearth.topics.model import ModelLoader


def progress_bars() -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )


def learn(profile: Profile, bars: Progress) -> str | None:
    """Learn all that is pending. Returns why there was no language model, if there was none."""
    models = ModelLoader(profile.config)
    models.fetch()
    if models.languages_problem:
        bars.console.print(models.languages_problem, markup=False)
    learner = Learner(profile, models, Ranker(profile, models))
    learner.catch_up()
    total = history.pending(profile.db)
    bar = bars.add_task("Learning", total=total)
    learner.drain(lambda pending: bars.update(bar, completed=max(total - pending, 0)))
    return models.problem
