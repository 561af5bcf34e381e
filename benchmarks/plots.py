"""The plots in docs/benchmarks.md, each drawn from one benchmark's figures."""

from collections.abc import Callable
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure

EMBER, GREY = "#c8501a", "#94897c"
rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False})


def relevance(figures: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    titles = {
        "regulars, reciprocal rank": "Real people's later links",
        "sittings, nDCG@10": "Real sittings",
        "familiar, nDCG@10": "Ambiguous word",
    }
    for axes, (measure, title) in zip(
        figure.subplots(1, 3, sharey=True), titles.items(), strict=True
    ):
        for method, row in reversed(figures.items()):
            mean, low, high = row[measure].values()
            colour = EMBER if method == "Hearth" else GREY
            axes.barh(method, mean, xerr=[[mean - low], [high - mean]], color=colour)
        axes.set(
            title=title, xlabel=f"{measure.partition(', ')[2]}, with its 95% interval", xlim=(0, 1)
        )
    return figure


def privacy(figures: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    trade, year = figure.subplots(1, 2)
    rows = figures["thresholds"]
    thresholds = [f"{row['threshold']:g}" for row in rows]
    for name, label, colour in (
        ("buried, in the top 10", "Buried sense reaches the top ten", EMBER),
        ("buried, risk", "Share of interests told", GREY),
    ):
        trade.plot(thresholds, [row[name] for row in rows], "o-", label=label, color=colour)
    trade.set(title="What a threshold buys", xlabel="Threshold", ylim=(0, 1))
    for (label, months), colour in zip(figures["year"].items(), (EMBER, GREY), strict=True):
        named = [month["interests named"] for month in months]
        year.plot(range(1, 13), named, "o-", label=label, color=colour)
    year.set(title="Share of interests named, at threshold 0.1", xlabel="Month", ylim=(0, 1))
    trade.legend()
    year.legend()
    return figure


PLOTS: dict[str, tuple[str, Callable[[dict[str, Any]], Figure]]] = {
    "relevance": ("relevance.png", relevance),
    "privacy": ("privacy-trade.png", privacy),
}
