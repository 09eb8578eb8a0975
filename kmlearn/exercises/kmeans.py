"""Lesson 1's checks: assign, update, SSE, the loop, and a bug to find."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy import ndarray as Array
from pandas import DataFrame
from scipy.spatial.distance import cdist

from kmlearn import KMeans, datasets
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same
from kmlearn.step import Step


def floats(*tables: list) -> tuple[Array, ...]:
    return tuple(np.array(table, float) for table in tables)


@cache
def starts() -> list[tuple]:
    """Points and centres. No run from these meets a tie or leaves a cluster empty."""
    blobs, wide = datasets.blobs(), np.random.default_rng(3).normal(size=(30, 3))
    return [
        floats([[0, 0], [2, 0], [9, 4]], [[1, 1], [8, 2]]),
        floats([[0, 0], [4, 4], [6, 0]], [[3, 3], [5, 0]]),
        floats([[0, 0], [2, 2], [5, 5], [14, 14]], [[0, 0], [3, 3]]),
        (wide, wide[:3]),
        (blobs, blobs[[0, 4, 8, 1]]),
    ]


def run(X: Array, centers: Array, threshold: float = 0) -> list[Step]:
    return list(KMeans(len(centers), init=centers, threshold=threshold).steps(X))


def nearest(X: Array, centers: Array) -> Array:
    return run(X, centers)[0].labels


def is_nearest(got: Array, X: Array, centers: Array) -> bool:
    """A point that is equally near to two centres may go to either."""
    table = cdist(X, centers)
    chosen = table[np.arange(len(X)), got]  # only integers can index
    return np.shape(got) == (len(X),) and min(got) >= 0 and same(chosen, table.min(1))


def by_distance(rule: Callable, metric: str = "euclidean") -> Callable:
    return lambda X, centers: rule(cdist(X, centers, metric))


ASSIGN = Exercise(
    "assign",
    cases=lambda: [*starts(), floats([[0, 0], [1, 0], [2, 0]], [[0, 0], [2, 0]])],
    expected=nearest,
    accept=is_nearest,
    praise="That is the first half of k-means.",
    mistakes=[
        Mistake(
            "You found the nearest point to each centre. Look along the other axis: "
            "each point needs its nearest centre.",
            by_distance(lambda table: table.argmin(0)),
        ),
        Mistake(
            "You returned how far the nearest centre is. Return which one it is: see `argmin`.",
            by_distance(lambda table: table.min(1)),
            spot=lambda got, X, C: any(same(got, cdist(X, C).min(1) ** p) for p in (1, 2)),
        ),
        Mistake("You chose the farthest centre.", by_distance(lambda table: table.argmax(1))),
        Mistake(
            "Those are the right centres. Return their numbers.", lambda X, C: C[nearest(X, C)]
        ),
        Mistake("Number the centres from 0, not 1.", lambda X, C: nearest(X, C) + 1),
        Mistake(
            "You added absolute differences, which is Manhattan distance. Square them instead.",
            by_distance(lambda table: table.argmin(1), "cityblock"),
        ),
        Mistake(
            "You added the differences before squaring, so that they cancel. Square each first.",
            lambda X, C: abs(np.subtract.outer(X.sum(1), C.sum(1))).argmin(1),
        ),
        Mistake(
            "The labels are right, but they are floats. Make them `int`, so that they can index.",
            lambda X, C: nearest(X, C).astype(float),
            spot=lambda got, X, C: same(got, nearest(X, C)),
        ),
    ],
)


def by_cluster(how: str) -> Callable:
    return lambda X, labels, k: DataFrame(X).groupby(labels).agg(how).to_numpy()


MEANS = by_cluster("mean")
UPDATE = Exercise(
    "update",
    cases=lambda: [(X, nearest(X, C)[::-1].copy(), len(C)) for X, C in starts()],
    expected=MEANS,
    praise="That is the second half.",
    mistakes=[
        Mistake(
            "You averaged all of a cluster's numbers together. Average each column: `axis=0`.",
            lambda *args: MEANS(*args).mean(1),
            spot=lambda got, *args: np.allclose(np.transpose(got), MEANS(*args).mean(1)),
        ),
        Mistake(
            "You averaged along the wrong axis: across each row, not down each column.",
            lambda X, labels, k: [X[labels == j].mean(1) for j in range(k)],
        ),
        Mistake(
            "You averaged along the wrong axis, so each cluster's mean has its own length.",
            lambda X, labels, k: np.array([X[labels == j].mean(1) for j in range(k)]),
        ),
        Mistake("You summed each cluster's points, but did not divide.", by_cluster("sum")),
        Mistake(
            "You divided by the number of all the points. Divide by the cluster's own size.",
            lambda X, labels, k: by_cluster("sum")(X, labels, k) / len(X),
        ),
        Mistake("You took the median. It is the mean that lowers SSE most.", by_cluster("median")),
        Mistake(
            "Every centre is the mean of all the points. Pick out one cluster: `X[labels == j]`.",
            lambda X, labels, k: np.tile(X.mean(0), (k, 1)),
        ),
        Mistake(
            "Your means lost their decimals: they were stored in an array of integers.",
            lambda *args: MEANS(*args).astype(int),
        ),
    ],
)


def by_gaps(rule: Callable) -> Callable:
    """A score made from the distance between each point and its own centre."""
    return lambda X, labels, centers: rule(cdist(X, centers)[np.arange(len(X)), labels])


SSE = Exercise(
    "sse",
    cases=lambda: [(X, y, C) for X, C in starts() for y in (nearest(X, C), nearest(X, C)[::-1])],
    expected=by_gaps(lambda gaps: gaps @ gaps),
    praise="You can now tell which of two clusterings is better.",
    mistakes=[
        Mistake("You summed distances, not squared distances.", by_gaps(np.sum)),
        Mistake("You averaged over the points. Sum.", by_gaps(lambda gaps: np.mean(gaps**2))),
        Mistake(
            "You averaged over the points and their columns. Sum.",
            lambda X, labels, C: by_gaps(np.linalg.norm)(X, labels, C) ** 2 / X.size,
        ),
        Mistake(
            "You took the square root of the total. Leave it squared.", by_gaps(np.linalg.norm)
        ),
        Mistake("You squared the sum. Square first, then sum.", by_gaps(lambda g: g.sum() ** 2)),
        Mistake("That is one number for each point. Add them up.", by_gaps(np.square)),
        Mistake(
            "You measured to the nearest centre. Measure to the one that `labels` names.",
            lambda X, labels, C: run(X, C)[0].cost,
        ),
        Mistake(
            "You counted every centre for every point. Each point has one centre, its own.",
            lambda X, labels, C: cdist(X, C, "sqeuclidean").sum(),
        ),
    ],
)


def thresholds() -> list[tuple]:
    """The last run creeps along a line, for more than 20 iterations."""
    limits, line = (0.0, 0.13, 0.3, 0.6, 1.3, 2.7, 4.5), np.arange(40.0)[:, None] ** 1.35
    return [*((X, C, limit) for X, C in starts() for limit in limits), (line, line[:7], 0.0)]


def stopping(done: Callable[[Array, float], bool], late: int = 0) -> Callable:
    """The centres of the package's run, at the first update whose shifts satisfy `done`."""

    def centers_then(X: Array, centers: Array, threshold: float) -> Array:
        places = [centers, *(step.centers for step in run(X, centers) if step.kind == "update")]
        places += [places[-1]] * 2
        ends = (t for t in range(1, len(places)) if done(places[t] - places[t - 1], threshold))
        return places[next(ends) + late]

    return centers_then


def lengths(shifts: Array) -> Array:
    return np.linalg.norm(shifts, axis=1)


def final_centers(X: Array, centers: Array, threshold: float) -> Array:
    return run(X, centers, threshold)[-1].centers


STOP_MISTAKES = [
    Mistake(
        "You stop after one iteration. Is `return` inside the loop, or the move measured "
        "after the old centres were overwritten?",
        stopping(lambda shifts, limit: True),
    ),
    Mistake(
        "You run to the very end, whatever the threshold.", lambda X, C, _: final_centers(X, C, 0)
    ),
    Mistake(
        "You return the centres from before the last update. Keep that last move.",
        stopping(lambda shifts, limit: lengths(shifts).max() <= limit, late=-1),
    ),
    Mistake(
        "You stop as soon as one centre settles. Wait for the largest move to be small.",
        stopping(lambda shifts, limit: lengths(shifts).min() <= limit),
    ),
    Mistake(
        "You compare a squared distance with the threshold. Take the square root.",
        stopping(lambda shifts, limit: lengths(shifts).max() ** 2 <= limit),
    ),
    Mistake(
        "You measure all the moves as one. Find each centre's own (`axis=1`), then the largest.",
        stopping(lambda shifts, limit: bool(np.linalg.norm(shifts) <= limit)),
    ),
    Mistake(
        "You add up the centres' moves. Compare only the largest with the threshold.",
        stopping(lambda shifts, limit: lengths(shifts).sum() <= limit),
    ),
    Mistake(
        "You average the centres' moves. Compare only the largest with the threshold.",
        stopping(lambda shifts, limit: lengths(shifts).mean() <= limit),
    ),
    Mistake(
        "You give up after a fixed number of iterations. Some runs need many more.",
        lambda X, C, limit: run(X, C, limit)[:21][-1].centers,
        spot=lambda got, X, C, limit: any(same(got, s.centers) for s in run(X, C, limit)[19:-2]),
    ),
    Mistake(
        "Return the centres alone, without the labels or anything else.",
        lambda X, C, limit: (final_centers(X, C, limit), nearest(X, C)),
        spot=lambda got, *args: any(same(part, final_centers(*args)) for part in got),
    ),
    Mistake(
        "You take the largest change in one coordinate. A move is a distance, over all of them.",
        stopping(lambda shifts, limit: np.abs(shifts).max() <= limit),
    ),
]


def with_frozen_centers(X: Array, centers: Array, threshold: float) -> Array:
    means = run(X, centers)[1].centers
    far = lengths(means - centers) > threshold
    if not far.any():
        return centers
    return with_frozen_centers(X, np.where(far[:, None], means, centers), threshold)


check = Checker(
    ASSIGN,
    UPDATE,
    SSE,
    Exercise(
        "kmeans",
        cases=thresholds,
        expected=final_centers,
        praise="You have written k-means, and it agrees with the package on every run tried.",
        mistakes=STOP_MISTAKES,
    ),
    Exercise(
        "tutorial_kmeans",
        cases=thresholds,
        expected=final_centers,
        praise="Every centre moves in every iteration. The threshold only says when to stop.",
        mistakes=STOP_MISTAKES[:2],
        bug=with_frozen_centers,
    ),
)
