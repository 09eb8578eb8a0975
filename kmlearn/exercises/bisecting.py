"""Lesson 5's checks: the gain of a split, the choice of split, and the loop."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from kmlearn import BisectingKMeans, KMeans
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same

Score = Callable[[Array], float]


def halve(points: Array) -> tuple[Array, Array]:
    """2-means from the first and last rows, which suits the sorted rows that the checks use."""
    labels = KMeans(2, init=np.asarray(points)[[0, -1]]).fit_predict(points)
    return np.asarray(points)[labels == 0], np.asarray(points)[labels == 1]


def sse(points: Array) -> float:
    return KMeans(1, init=points[:1]).fit(points).inertia_


def columns(*lists: list[float]) -> list[Array]:
    return [np.c_[numbers].astype(float) for numbers in lists]


def drop(cost: Score) -> Callable:
    return lambda left, right: cost(np.vstack([left, right])) - cost(left) - cost(right)


def pairs() -> list[tuple]:
    cloud = np.random.default_rng(0).normal(size=(9, 2)) + [5, 0]
    lines = columns([0, 2], [10], [0, 2, 4], [6, 8, 10])
    return [tuple(lines[:2]), tuple(lines[2:]), (cloud[:3], cloud[3:])]


GAIN = Exercise(
    "gain",
    cases=pairs,
    expected=drop(sse),
    praise="That is how far the total SSE falls, since no other cluster changes.",
    mistakes=[
        Mistake(
            "The sign is the wrong way round: take before minus after.", drop(lambda X: -sse(X))
        ),
        Mistake(
            "That is the SSE that is left. Subtract it from the SSE of the whole cluster.",
            lambda left, right: sse(left) + sse(right),
        ),
        Mistake(
            "`left + right` adds the points' numbers together. To join them, use `np.vstack`.",
            lambda left, right: sse(left + right) - sse(left) - sse(right),
        ),
        Mistake(
            "You added the right half's SSE. Subtract both halves.",
            lambda left, right: drop(sse)(left, right) + 2 * sse(right),
        ),
        Mistake(
            "Without `axis=0`, `np.append` runs all the numbers together. Use `np.vstack`.",
            lambda left, right: sse(np.c_[np.append(left, right)]) - sse(left) - sse(right),
        ),
        Mistake("You averaged the squared distances. Sum them.", drop(lambda X: sse(X) / len(X))),
        Mistake(
            "You summed distances, not squared distances.",
            drop(lambda X: np.linalg.norm(X - X.mean(0), axis=1).sum()),
        ),
        Mistake(
            "You took one mean of all the numbers. Each column has its own: `axis=0`.",
            drop(lambda X: X.var() * X.size),
        ),
    ],
)


def left_over(points: Array) -> float:
    return sum(map(sse, halve(points)))


def gain(points: Array) -> float:
    return sse(points) - left_over(points)


def greatest(score: Score) -> Callable:
    return lambda clusters, halve: int(np.argmax([score(points) for points in clusters]))


def choices() -> list[tuple]:
    even, twins, pair, wide = columns(
        [0, 2, 4, 6, 8, 10], [100, 100, 108, 108], [50, 51], [0, 9, 30]
    )
    lists = [[pair, wide], [even, twins], [wide, pair, even], [twins, even, pair, wide]]
    lists += [[pair], columns([0, 1, 3], [0, 2, 90, 92])]
    return [(clusters, halve) for clusters in lists]


CHOOSE = Exercise(
    "choose",
    cases=choices,
    expected=greatest(gain),
    praise="No other single split lowers the SSE as much.",
    mistakes=[
        Mistake("You chose the largest SSE. That is the other rule: use the gain.", greatest(sse)),
        Mistake("You chose the cluster with the most points. Use the gain.", greatest(len)),
        Mistake("You chose the least gain. Choose the greatest.", greatest(lambda X: -gain(X))),
        Mistake(
            "You chose the halves with the least SSE, which favours clusters that were tight "
            "already. Compare how far each SSE falls.",
            greatest(lambda X: -left_over(X)),
        ),
        Mistake(
            "You compared the share of each SSE that is saved. Compare the amounts.",
            greatest(lambda X: gain(X) / sse(X)),
        ),
        Mistake(
            "You returned the cluster itself. Return its place in the list.",
            lambda clusters, halve: max(clusters, key=gain),
        ),
        Mistake(
            "You returned the greatest gain. Return the place of the cluster that has it.",
            lambda clusters, halve: max(map(gain, clusters)),
        ),
    ],
)


def runs() -> list[tuple]:
    """No run from these meets a cluster that cannot be split."""
    short, both = columns([0, 1, 10, 12], [0, 2, 4, 6, 8, 10, 100, 100.5, 108, 108.25])
    (wide,) = columns([0, 1, 3, 4.5, 30, 31, 38, 40, 200, 201, 215, 217])
    return [(short, 2, halve), (short, 1, halve), (both, 3, halve), (wide, 4, halve)]


def bisected(extra: int = 0, rule: str = "best_gain") -> Callable:
    def clusters(X: Array, k: int, halve: Callable) -> list[Array]:
        model = BisectingKMeans(max(k + extra, 1), split=rule, random_state=0).fit(X)
        return [X[model.labels_ == j] for j in range(model.n_clusters)]

    return clusters


def contents(clusters: Any) -> list:
    """The order of the clusters, and of the points in each, means nothing."""
    return sorted(sorted(np.asarray(points).tolist()) for points in clusters)


def like(example: Callable) -> Callable[..., bool]:
    return lambda got, *args: same(contents(got), contents(example(*args)))


LOOP = Exercise(
    "bisecting",
    cases=runs,
    expected=bisected(),
    accept=like(bisected()),
    praise="You have written bisecting k-means, and it agrees with the package.",
    mistakes=[
        Mistake(
            "Some points are in two clusters. Remove the cluster that you split.",
            lambda X, k, halve: [X, *halve(X)],
            spot=lambda got, X, *_: sum(map(len, got)) > len(X),
        ),
        Mistake(
            "Some points are in no cluster. Keep both halves, and all the other clusters.",
            lambda X, k, halve: [halve(X)[0]],
            spot=lambda got, X, *_: np.ndim(got[0]) == 2 and sum(map(len, got)) < len(X),
        ),
        Mistake(
            "You split once too often: k clusters take k - 1 splits.",
            bisected(1),
            like(bisected(1)),
        ),
        Mistake(
            "You split once too seldom: go on until there are k.", bisected(-1), like(bisected(-1))
        ),
        Mistake(
            "You split the wrong cluster. Each time, take the one with the greatest gain.",
            bisected(rule="largest_sse"),
            spot=lambda got, X, k, _: (
                len(got) == k and same(contents([np.vstack(got)]), contents([X]))
            ),
        ),
    ],
)

check = Checker(GAIN, CHOOSE, LOOP)
