"""Top-N quality, rating error, newcomers, diversity and the speed of diffusion, on public data."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import expm_multiply

from benchmarks import load, ndcg
from hearth.heat import HeatGraph
from hearth.recommend.diversity import RANKINGS, Candidate, DiversityRanking, diversify
from hearth.recommend.ratings import RatingModel
from hearth.recommend.recommender import Recommender
from hearth.recommend.social import SocialRecommender

Json = dict[str, Any]

TOP = 10
NEWCOMER_FOLDS = 20
FILMTRUST_LIKED = 3.0  # its scale ends at 4
DIVERSITY_USERS, DIVERSITY_LEAST_RATINGS = 60, 5
SURPRISES = (0.0, 0.25, 0.5, 1.0)


def run(data: Path) -> Json:
    suite = load(data, "recommend")
    films = suite["ratings"]["filmtrust"]
    model = RatingModel[str, str]().fit(films["train"])
    return {
        "top_10": {name: top_ten(split) for name, split in suite["top_n"].items()},
        "ratings": {"rmse": rmse(model, films["test"]), "library_rmse": films["library_rmse"]},
        "newcomers": newcomers(suite["top_n"]["lastfm"], suite["friends"]["lastfm"]),
        "diversity": diversity(model, films),
        "diffusion": diffusion(),
    }


def top_ten(split: Json) -> Json:
    started = perf_counter()
    pairs = [(user, item) for user, items in split["train"].items() for item in items]
    model = Recommender[str, str]().fit(pairs)
    fitted = perf_counter()
    score = fmean(ndcg(model.recommend(user, TOP), items) for user, items in split["test"].items())
    return {
        "ndcg": score,
        "tuned_ease_ndcg": split["ease_ndcg"],
        "fit_seconds": fitted - started,
        "ms_per_list": 1000 * (perf_counter() - fitted) / len(split["test"]),
    }


def rmse(model: RatingModel[str, str], triples: Iterable[tuple[str, str, float]]) -> float:
    errors = (model.predict(user, item) - rating for user, item, rating in triples)
    return math.sqrt(fmean(error**2 for error in errors))


def newcomers(split: Json, friendships: list[tuple[str, str]]) -> dict[str, float]:
    """nDCG@10 for users of whom only their friends are known; a twentieth of them at a time."""
    likes = {user: items + split["test"].get(user, []) for user, items in split["train"].items()}
    friends, scores = defaultdict(list), defaultdict(list)
    for user, friend in friendships:
        friends[user].append(friend)
    for fold in range(NEWCOMER_FOLDS):
        hidden = set(list(likes)[fold::NEWCOMER_FOLDS])
        known = {user: items for user, items in likes.items() if user not in hidden}
        opinions = [(user, item, 1.0) for user, items in known.items() for item in items]
        model = SocialRecommender(((user, friend, 1.0) for user, friend in friendships), opinions)
        popular = _commonest(item for _, item, _ in opinions)
        for user in sorted(hidden):
            votes = (item for friend in friends[user] for item in known.get(friend, []))
            lists = {
                "popularity": popular,
                "vote_among_friends": _commonest(votes) or popular,
                "diffusion": list(model.recommend(user, TOP)),
            }
            for method, ranked in lists.items():
                scores[method].append(ndcg(ranked, likes[user]))
    return {method: fmean(values) for method, values in scores.items()}


def diversity(model: RatingModel[str, str], split: Json) -> Json:
    """For each ranking and surprise: the variety gained, and the rating given up for it."""
    seen, held_out = defaultdict(set), defaultdict[str, dict[str, float]](dict)
    for user, item, _ in split["train"]:
        seen[user].add(item)
    for user, item, rating in split["test"]:
        held_out[user][item] = rating
    items = sorted({item for _, item, _ in split["train"]})
    items = [item for item in items if model.popularity(item) >= DIVERSITY_LEAST_RATINGS]
    unseen = [
        [_appraise(model, user, item) for item in items if item not in seen[user]]
        for user in list(held_out)[:DIVERSITY_USERS]
    ]
    # True ratings exist only for held-out items, so those are ranked apart.
    rated = [
        ([_appraise(model, user, item) for item in ratings], ratings)
        for user, ratings in held_out.items()
    ]

    def figures(rankings: Sequence[DiversityRanking], surprise: float) -> dict[str, float]:
        def top(candidates: list[Candidate[str]], count: int) -> list[Candidate[str]]:
            return diversify(candidates, surprise, rankings, FILMTRUST_LIKED)[:count]

        picks = [pick for candidates in unseen for pick in top(candidates, TOP)]
        return {
            "distinct_items": len({pick.item for pick in picks}),
            "mean_popularity": fmean(pick.popularity for pick in picks),
            "mean_prediction": fmean(pick.predicted for pick in picks),
            "true_rating_of_first": fmean(
                ratings[pick.item] for candidates, ratings in rated for pick in top(candidates, 1)
            ),
        }

    choices = {ranking.__name__: [ranking] for ranking in RANKINGS} | {"all_three": RANKINGS}
    return {
        name: {str(surprise): figures(rankings, surprise) for surprise in SURPRISES}
        for name, rankings in choices.items()
    }


def diffusion(nodes: int = 100_000, links: int = 500_000, trials: int = 15) -> dict[str, float]:
    """Against SciPy's exact exponential, on an undirected graph with a few large hubs."""
    random = np.random.default_rng(0)
    ends = (nodes * random.random((2, links)) ** 3).astype(int)
    edges = sparse.csr_array((random.uniform(1, 5, links), tuple(ends)), shape=(nodes, nodes))
    edges = (sparse.triu(edges + edges.T, 1) + sparse.tril(edges + edges.T, -1)).tocsr()
    outflow, graph = edges.sum(axis=1), HeatGraph(edges)
    flow = edges @ sparse.diags_array(1 / np.maximum(outflow, 1e-12))
    generator = (flow - sparse.diags_array(np.sign(outflow))).tocsr()
    speedups, agreements = [], []
    for trial in range(trials):
        sources = random.choice(np.flatnonzero(outflow), (1, 5, 20)[trial % 3], replace=False)
        start = np.bincount(sources, minlength=nodes).astype(float)
        started = perf_counter()
        exact = expm_multiply(generator, start)
        between = perf_counter()
        quick = graph.diffuse(dict.fromkeys(sources.tolist(), 1.0))
        speedups.append((between - started) / (perf_counter() - between))
        hottest = [set(np.argsort(heat * (start - 1))[:20]) for heat in (exact, quick)]
        agreements.append(len(hottest[0] & hottest[1]) / 20)
    return {"times_faster": median(speedups), "agreement_on_top_20": fmean(agreements)}


def _commonest(items: Iterable[str]) -> list[str]:
    return [item for item, _ in Counter(items).most_common(TOP)]


def _appraise(model: RatingModel[Any, Any], user: Any, item: Any) -> Candidate[Any]:
    predicted, disagreement = model.predict(user, item), model.disagreement(user, item)
    return Candidate(item, predicted, model.popularity(item), disagreement)
