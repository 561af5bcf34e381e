"""GreedyDP, GreedyIL and refill against the optimum, under the published bound `risk ≤ δ`."""

import json
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean
from time import perf_counter
from typing import Any, NamedTuple

from hearth.privacy.generalise import Fits, QueryProfile, greedy_dp, greedy_il, refill
from hearth.privacy.risk import Costs, within
from hearth.privacy.tree import Nodes, Tree
from hearth.topics.taxonomy import ROOT

TRIALS = 100
RELEVANT_TOPICS = (5, 10, 20, 40)
SENSITIVE_TOPICS = 8  # the optimum takes time exponential in this
THRESHOLDS = (0.05, 0.1, 0.2, 0.4)


class Problem(NamedTuple):
    seed: QueryProfile
    costs: Costs
    threshold: float

    def fits(self, nodes: Nodes) -> bool:
        return within(self.costs.risk(nodes), self.threshold)


class Option(NamedTuple):
    """One way to show what lies under a node."""

    risk: float
    granularity: float
    nodes: Nodes


def optimum(problem: Problem) -> Nodes:
    """The tree with the most granularity, which also has the most DP."""
    front = _front(problem, ROOT)
    return front[-1].nodes if front else frozenset()


def _front(problem: Problem, node: str) -> list[Option]:
    """The best trade-offs between Risk and granularity, given that `node` is shown."""
    fronts = {child: _front(problem, child) for child in problem.seed.children.get(node, ())}
    harmless = [child for child, front in fronts.items() if front and not front[-1].risk]
    risky = [child for child, front in fronts.items() if front and front[-1].risk]
    options = []
    # The shadow ties siblings together, so each set of them has to be tried.
    for chosen in _subsets(risky):
        shown = [*harmless, *chosen]
        sums = [Option(0, problem.seed.cell(node, shown).granularity, frozenset([node]))]
        for child in shown:
            sums = _undominated(problem, [_join(a, b) for a in sums for b in fronts[child]])
        options += [option._replace(risk=max(option.risk, problem.costs[node])) for option in sums]
    return _undominated(problem, options)


def _subsets(items: list[str]) -> Iterator[tuple[str, ...]]:
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def _join(a: Option, b: Option) -> Option:
    return Option(a.risk + b.risk, a.granularity + b.granularity, a.nodes | b.nodes)


def _undominated(problem: Problem, options: list[Option]) -> list[Option]:
    front: list[Option] = []
    for option in sorted(options, key=lambda option: (option.risk, -option.granularity)):
        fits = not option.risk or within(option.risk / problem.costs.total, problem.threshold)
        if fits and (not front or option.granularity > front[-1].granularity):
            front.append(option)
    return front


def _random_leaves(random: Random, node: str, depth: int) -> Iterator[str]:
    for index in range(random.randint(3, 7)):
        child = f"{node}/{index}" if node else str(index)
        if depth > 1 and random.random() < 0.9:
            yield from _random_leaves(random, child, depth - 1)
        else:
            yield child


def _random_problem(random: Random, relevant: int) -> Problem:
    """Drawn again until the tree is large enough and its root, at least, fits."""
    while True:
        leaves = list(_random_leaves(random, ROOT, depth=4))
        tree = Tree({leaf: random.randint(1, 20) for leaf in leaves})
        topics = random.sample(leaves, min(relevant, len(leaves)))
        seed = QueryProfile(tree, {topic: random.paretovariate(1) for topic in topics})
        marked = random.sample(topics, min(SENSITIVE_TOPICS, len(topics) // 2))
        costs = Costs(tree, {topic: random.randint(1, 5) for topic in marked})
        problem = Problem(seed, costs, random.choice(THRESHOLDS))
        if len(topics) == relevant and problem.fits(tree.spanning([ROOT])):
            return problem


def _with_refill(seed: QueryProfile, fits: Fits) -> Nodes:
    return refill(seed, greedy_il(seed, fits), fits)


SOLVERS: dict[str, Callable[[Problem], Nodes]] = {
    "GreedyDP": lambda problem: greedy_dp(problem.seed, problem.fits),
    "GreedyIL": lambda problem: greedy_il(problem.seed, problem.fits),
    "GreedyIL with refill": lambda problem: _with_refill(problem.seed, problem.fits),
    "optimum": optimum,
}


def _measure(
    solve: Callable[[Problem], Nodes], problems: list[Problem]
) -> tuple[list[float], float]:
    """The DP reached on each problem, and the mean time in milliseconds."""
    start = perf_counter()
    trees = [solve(problem) for problem in problems]
    milliseconds = 1000 * (perf_counter() - start) / len(problems)
    return [p.seed.power(nodes) for p, nodes in zip(problems, trees, strict=True)], milliseconds


def _compare(problems: list[Problem]) -> dict[str, dict[str, float]]:
    measured = {name: _measure(solve, problems) for name, solve in SOLVERS.items()}
    best, _ = measured["optimum"]
    return {
        name: {
            "power": round(fmean(powers), 4),
            "share_of_optimum": round(sum(powers) / sum(best), 3),
            "optimal": fmean(a > b - 1e-9 for a, b in zip(powers, best, strict=True)),
            "milliseconds": round(milliseconds, 2),
        }
        for name, (powers, milliseconds) in measured.items()
    }


def run(data: Path) -> dict[str, Any]:
    """Utility is DP less a constant of the query, so DP is compared. It needs no `data`."""
    random = Random(0)
    return {
        f"{relevant} topics": _compare([_random_problem(random, relevant) for _ in range(TRIALS)])
        for relevant in RELEVANT_TOPICS
    }


if __name__ == "__main__":
    print(json.dumps(run(Path()), indent=2))
