"""Lesson 9's checks: margins, the points in doubt, and a bug in the reduce step."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from kmlearn.exercises.checker import Checker, Exercise, Mistake
from kmlearn.exercises.kmeans import floats
from kmlearn.kernels.bounds import add_drift


def layouts() -> list[tuple]:
    wide = np.random.default_rng(1).normal(size=(25, 4))
    return [
        floats([[0, 0], [0, 5]], [[0, -9], [0, 2], [0, 6]]),
        floats([[0, 0], [3, 0], [6, 8]], [[3, 4], [0, -1], [6, 1], [20, 20]]),
        floats([[1], [4]], [[0], [2]]),
        (wide, wide[:5] + 0.5),
    ]


def lead(X: Array, centers: Array, p: int = 2) -> Array:
    return np.ptp(KDTree(centers).query(X, k=2, p=p)[0], axis=1)


def from_table(rule: Callable, metric: str = "euclidean") -> Callable:
    return lambda X, centers: rule(cdist(X, centers, metric))


MARGINS = Exercise(
    "find_margins",
    cases=layouts,
    expected=lambda X, centers: lead(X, centers),
    praise="One number a point is all that has to be remembered.",
    mistakes=[
        Mistake(
            "You subtracted squared distances. The triangle inequality needs their roots.",
            from_table(lambda table: np.diff(np.sort(table))[:, 0], "sqeuclidean"),
        ),
        Mistake(
            "You compared the nearest centre with the farthest. The threat is the second nearest.",
            from_table(lambda table: np.ptp(table, axis=1)),
        ),
        Mistake(
            "You compared centres 0 and 1. Sort each point's distances first.",
            from_table(lambda table: table[:, 1] - table[:, 0]),
        ),
        Mistake(
            "You sorted down the columns. Sort each point's own distances: `axis=1`.",
            from_table(lambda table: np.diff(np.sort(table, axis=0))[:, 0]),
        ),
        Mistake(
            "That is the second nearest centre's distance. Subtract the nearest's.",
            from_table(lambda table: np.sort(table)[:, 1]),
        ),
        Mistake("Subtract the other way round: no margin is negative.", lambda X, C: -lead(X, C)),
        Mistake("You used Manhattan distance. Use Euclidean.", lambda X, C: lead(X, C, p=1)),
    ],
)


def updates() -> list[tuple]:
    rng = np.random.default_rng(2)
    return [
        (np.array([3.5, 5.0]), np.array([0, 1]), np.array([1.0, 3.0])),
        (np.array([5.0, 4.0, 3.5, 4.5]), np.array([0, 0, 2, 1]), np.array([1.0, 3.0, 0.0])),
        (np.array([3.0, 5.0]), np.array([0, 1]), np.array([2.0, 2.0])),
        (rng.uniform(0, 3, 40), rng.integers(5, size=40), rng.uniform(0, 1, 5)),
    ]


def used_up(labels: Array, moves: Array) -> Array:
    drift = np.zeros(len(moves))
    add_drift(moves, drift)
    return drift[labels]


def doubted(margins: Array, labels: Array, moves: Array) -> Array:
    return margins <= used_up(labels, moves)


DOUBTFUL = Exercise(
    "doubtful",
    cases=updates,
    expected=doubted,
    praise="That is the package's own test, and it skips the same points.",
    mistakes=[
        Mistake(
            "You allow only for the point's own centre. Another may have come nearer too.",
            lambda margins, labels, moves: margins <= moves[labels],
        ),
        Mistake(
            "You allow only for the rival. The point's own centre may have moved away too.",
            lambda margins, labels, moves: margins <= used_up(labels, moves) - moves[labels],
        ),
        Mistake(
            "You allow for only one move. The point's own centre and another can both count.",
            lambda margins, labels, moves: margins <= moves.max(),
        ),
        Mistake(
            "Safe, but wasteful: the centre that moved farthest is counted twice for its own "
            "points. Take the largest move of any other centre.",
            lambda margins, labels, moves: margins <= moves[labels] + moves.max(),
        ),
        Mistake(
            "Safe, but wasteful: you add every move. Only one rival can win, so add the largest.",
            lambda margins, labels, moves: margins <= moves.sum(),
        ),
        Mistake(
            "Safe, but wasteful: you know how far the point's own centre moved. Use that.",
            lambda margins, labels, moves: margins <= 2 * moves.max(),
        ),
        Mistake(
            "A margin that is exactly used up may be a tie, which has to be looked at. Use `<=`.",
            lambda margins, labels, moves: margins < used_up(labels, moves),
        ),
        Mistake("You marked the safe points. Mark the others.", lambda *args: ~doubted(*args)),
        Mistake(
            "Those are the right points. Return True or False for each point, not their numbers.",
            lambda *args: np.flatnonzero(doubted(*args)),
        ),
    ],
)


def reports() -> list[tuple]:
    """Each block's means and sizes. A block reports zeros for a cluster that it has none of."""
    rng = np.random.default_rng(3)
    return [
        (np.array([[[2.0]], [[10.0]]]), np.array([[3], [1]])),
        (np.array([[[1.0, 1], [8, 4]], [[4, 7], [0, 0]]]), np.array([[1, 4], [2, 0]])),
        (rng.normal(size=(5, 3, 4)), rng.integers(1, 9, (5, 3))),
    ]


def pooled(means: Array, sizes: Array) -> Array:
    each_cluster = zip(means.swapaxes(0, 1), sizes.T)
    return np.array([np.repeat(rows, counts, axis=0).mean(axis=0) for rows, counts in each_cluster])


COMBINE = Exercise(
    "combine",
    cases=reports,
    expected=pooled,
    praise="Sums and counts add up across blocks. Means do not.",
    bug=lambda means, sizes: means.mean(axis=0),
    mistakes=[
        Mistake(
            "You have each cluster's sum. Now divide by its number of points.",
            lambda means, sizes: pooled(means, sizes) * sizes.sum(axis=0)[:, None],
        ),
        Mistake(
            "You divide by the number of all points. Divide each cluster by its own count.",
            lambda means, sizes: pooled(means, sizes) * sizes.sum(axis=0)[:, None] / sizes.sum(),
        ),
        Mistake(
            "You weight by the size of the whole block. Each cluster has its own count in a block.",
            lambda means, sizes: np.average(means, axis=0, weights=sizes.sum(axis=1)),
        ),
        Mistake(
            "Leaving out empty blocks is not enough: a block of 3 points must outweigh one of 1.",
            lambda means, sizes: pooled(means, np.sign(sizes)),
        ),
    ],
)

check = Checker(MARGINS, DOUBTFUL, COMBINE)
