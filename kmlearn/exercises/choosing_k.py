"""Lesson 6's checks: a point's silhouette, the gap, its rule, and the Rand index."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from scipy.spatial.distance import cdist
from scipy.stats import gmean
from sklearn.metrics import adjusted_rand_score, pair_confusion_matrix, rand_score

from kmlearn import scores
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same
from kmlearn.exercises.kmeans import MEANS, floats


def labelled() -> list[tuple]:
    small = np.array([[0.0, 0], [2, 0], [10, 0], [13, 4]]), np.array([0, 0, 1, 1])
    wide = np.random.default_rng(0).normal(size=(12, 3)), np.array([0, 1, 2, 1] * 2 + [0, 2, 1, 3])
    return [(X, labels, i) for X, labels in (small, wide) for i in range(len(X))]


def silhouette_by(
    ratio: Callable = lambda a, b: (b - a) / max(a, b),
    mates: Callable = lambda size: size - 1,
    other: Callable = lambda groups: min(map(np.mean, groups)),
    alone: float = 0,
    metric: str = "euclidean",
) -> Callable:
    """A silhouette with one part changed."""

    def score(X: Array, labels: Array, i: int) -> float:
        groups = [cdist(X[[i]], X[labels == j], metric)[0] for j in range(labels.max() + 1)]
        own = groups.pop(labels[i])
        return ratio(own.sum() / mates(len(own)), other(groups)) if len(own) > 1 else alone

    return score


def by_centres(X: Array, labels: Array, i: int) -> float:
    distances = list(cdist(X[[i]], MEANS(X, labels, labels.max() + 1))[0])
    a, b = distances.pop(labels[i]), min(distances)
    return (b - a) / max(a, b)


SILHOUETTES: dict[str, dict] = {
    "You counted the point's distance to itself. Average over the others.": {"mates": int},
    "Your sign is the wrong way round: it is b − a.": {"ratio": lambda a, b: (a - b) / max(a, b)},
    "You divided by b. Divide by the larger of a and b.": {"ratio": lambda a, b: 1 - a / b},
    "You squared the distances. The silhouette uses plain ones.": {"metric": "sqeuclidean"},
    "You pooled the other clusters. Take each one's mean distance, then the least.": {
        "other": lambda groups: np.hstack(groups).mean()
    },
    "Your b is the distance to one point. It is a mean over a whole cluster.": {
        "other": lambda groups: np.hstack(groups).min()
    },
    "You took the farthest cluster. For b, take the nearest other one.": {
        "other": lambda groups: max(map(np.mean, groups))
    },
    "A point alone in its cluster scores 0, or k = n would be perfect.": {"alone": 1},
}
SILHOUETTE = Exercise(
    "silhouette_of",
    cases=labelled,
    expected=lambda X, labels, i: scores.silhouettes(X, labels)[i],
    praise="That is one bar of the silhouette plot.",
    mistakes=[
        *(Mistake(text, silhouette_by(**part)) for text, part in SILHOUETTES.items()),
        Mistake(
            "A point alone in its cluster has no a, as there is nothing to average. It scores 0.",
            silhouette_by(alone=np.nan),
            spot=lambda got, X, labels, i: (
                sum(labels == labels[i]) == 1 and (got is None or np.isnan(got))
            ),
        ),
        Mistake(
            "Leave the point's own cluster out when you look for b.",
            lambda X, labels, i: -1 / sum(labels == labels[i]),
            spot=lambda got, X, labels, i: same(got, -1 / sum(labels == labels[i])),
        ),
        Mistake(
            "You measured to the centres. Average the distances to the points.",
            by_centres,
            spot=lambda got, *args: same(got, by_centres(*args)),
        ),
    ],
)

GAPS = Exercise(
    "gaps",
    cases=lambda: [
        floats([100, 10], [[50, 20], [200, 45]]),
        floats([90, 40, 8], [[80, 30, 20], [120, 50, 25], [100, 45, 15], [95, 28, 22]]),
    ],
    expected=lambda sse, reference_sse: np.log(gmean(reference_sse) / sse),
    praise="A gap that jumps at some k means that the data gained more there than chance does.",
    mistakes=[
        Mistake("Subtract the other way: reference minus data.", lambda s, R: np.log(s / gmean(R))),
        Mistake("You took no logs, so the gap would depend on units.", lambda s, R: R.mean(0) - s),
        Mistake("That has a row for each reference set. Average them.", lambda s, R: np.log(R / s)),
        Mistake("Take the logs first, then their mean.", lambda s, R: np.log(R.mean(0) / s)),
        Mistake("Use the natural logarithm, `np.log`.", lambda s, R: np.log10(gmean(R) / s)),
        Mistake(
            "You averaged over k. Average over the reference sets: `axis=0`.",
            lambda s, R: np.log(R).mean(1) - np.log(s),
        ),
        Mistake(
            "You averaged everything together. Each k has its own mean: `axis=0`.",
            lambda s, R: np.log(R).mean() - np.log(s),
        ),
    ],
)


def first_good_k(gaps: Array, errors: Array) -> int:
    return scores.Gap(np.arange(len(gaps)) + 1, np.zeros(len(gaps)), gaps, errors).best_k


CHOOSE = Exercise(
    "choose_k",
    cases=lambda: [
        floats([0.1, 0.9, 0.5], [0.1, 0.1, 0.1]),
        floats([0.4, 0.45, 0.3], [0.1, 0.1, 0.1]),
        floats([0.1, 0.5, 0.9], [0.1, 0.1, 0.1]),
        floats([0.1, 0.5, 0.7, 0.6], [0.05, 0.05, 0.3, 0.05]),
        floats([0.5, 0.3, 0.9, 0.8], [0.1, 0.1, 0.1, 0.1]),
        floats([0.5, 0.45, 0.1], [0.1, 0.1, 0.1]),
        floats([0.25, 0.5, 1], [0.25, 0.25, 0.25]),
    ],
    expected=first_good_k,
    praise="Unlike the silhouette, your rule can answer 1: no clusters found.",
    mistakes=[
        Mistake("That is a place in the array. Place 0 is k = 1.", lambda *a: first_good_k(*a) - 1),
        Mistake(
            "You stop at the right place, but return its index. Index 0 is k = 1.",
            lambda g, e: first_good_k(g, e) - (first_good_k(g, e) < len(g)),
        ),
        Mistake("You took the highest gap. Stop at the first good k.", lambda g, e: g.argmax() + 1),
        Mistake("A rise within the error does not count.", lambda g, e: first_good_k(g, 0 * e)),
        Mistake(
            "You used this k's error. The rule uses the next k's.",
            lambda g, e: first_good_k(g, np.roll(e, 1)),
        ),
        Mistake("Subtract the error; do not add it.", lambda g, e: first_good_k(g, -e)),
        Mistake(
            "When no k passes, return the last one: `len(gaps)`.",
            lambda g, e: min(first_good_k(g, e), len(g) - 1),
            spot=lambda got, g, e: first_good_k(g, e) == len(g) and got in (None, 1, len(g) - 1),
        ),
        Mistake("A tie stops the search too: `>=`.", lambda g, e: first_good_k(g, e - 1e-9)),
    ],
)

RAND = Exercise(
    "rand_index",
    cases=lambda: [
        (np.array([0, 0, 1]), np.array([1, 1, 0])),
        (np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0])),
        tuple(np.random.default_rng(1).integers(0, [[3], [4]], (2, 15))),
    ],
    expected=lambda first, second: rand_score(first, second),
    praise="You can now compare two clusterings, however they are numbered.",
    mistakes=[
        Mistake("Cluster numbers mean nothing. Compare pairs.", lambda a, b: np.mean(a == b)),
        Mistake(
            "You paired each point with itself too. Count only pairs of different points.",
            lambda a, b: 1 - (1 - rand_score(a, b)) * (1 - 1 / len(a)),
        ),
        Mistake(
            "A pair that both put apart is an agreement too.",
            lambda a, b: pair_confusion_matrix(a, b)[1, 1] / len(a) / (len(a) - 1),
        ),
        Mistake(
            "That is a count. Divide it by the number of pairs.",
            lambda a, b: rand_score(a, b) * len(a) * (len(a) - 1) / 2,
        ),
        Mistake("That is half of it: there are n(n − 1)/2 pairs.", lambda *a: rand_score(*a) / 2),
        Mistake("That is the share that disagree.", lambda a, b: 1 - rand_score(a, b)),
        Mistake("That is the adjusted index. Give the plain share.", adjusted_rand_score),
    ],
)

check = Checker(SILHOUETTE, GAPS, CHOOSE, RAND)
