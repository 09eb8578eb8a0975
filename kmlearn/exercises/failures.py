"""Lesson 7's checks: the cost of a merge, a trimmed update, and standardising."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from scipy.spatial.distance import cdist
from sklearn.preprocessing import minmax_scale, scale

from kmlearn import KMeans
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same
from kmlearn.exercises.kmeans import MEANS, floats


def sse(*parts: Array) -> float:
    return KMeans(1, init="uniform").fit(np.vstack(parts)).inertia_


def apart(A: Array, B: Array) -> float:
    return float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))


def rise(A: Array, B: Array) -> float:
    return sse(A, B) - sse(A) - sse(B)


MERGE = Exercise(
    "merge_cost",
    cases=lambda: [
        floats([[10]], [[14]]),
        floats([[0, 0], [2, 0]], [[4, 4]]),
        tuple(np.split(np.random.default_rng(0).normal(size=(9, 3)), [4])),
    ],
    expected=rise,
    praise="Small clusters are cheap to merge, however plain the gap between them.",
    mistakes=[
        Mistake("That is the merged cluster's whole SSE. Give only the rise.", sse),
        Mistake("You left out the sizes of the clusters.", lambda A, B: apart(A, B) ** 2),
        Mistake("Square the distance between the means.", lambda A, B: rise(A, B) / apart(A, B)),
        Mistake(
            "That is one number for each column. Add them up.",
            lambda A, B: [rise(a[:, None], b[:, None]) for a, b in zip(A.T, B.T)],
        ),
        Mistake(
            "`A.size` counts numbers, not points. Use `len(A)`.",
            lambda A, B: rise(A, B) * A.shape[1],
        ),
        Mistake("A merge raises the SSE: after minus before.", lambda A, B: -rise(A, B)),
        Mistake(
            "You averaged all of a cluster's numbers together. Use `axis=0`.",
            lambda A, B: rise(A.mean(1)[:, None], B.mean(1)[:, None]),
        ),
    ],
)


def dirty() -> list[tuple]:
    """Points, centres and how many to drop. No distances tie, and no cluster is left empty."""
    small = floats([[0], [2], [10], [13], [50]], [[0.5], [11]])
    wide = np.random.default_rng(2).standard_t(2, (30, 3)) + 5
    between = floats([[-2], [9], [2], [19], [22], [1]], [[0.5], [21]])  # 9 is the stray
    return [(*small, 1), (*small, 0), (*between, 1), (wide, wide[:2], 4)]


def trimming(rank: Callable) -> Callable:
    """An update without the rows that come last by `rank(X, table of distances)`."""

    def update(X: Array, centers: Array, drop: int) -> Array:
        table = cdist(X, centers)
        kept = np.argsort(rank(X, table))[: len(X) - drop]
        return MEANS(X[kept], table[kept].argmin(axis=1), len(centers))

    return update


TRIMMED = trimming(lambda X, table: table.min(axis=1))
TRIM = Exercise(
    "trimmed_update",
    cases=dirty,
    expected=TRIMMED,
    praise="Repeat that until nothing changes, and you have trimmed k-means.",
    mistakes=[
        Mistake("You dropped no points.", lambda X, C, drop: TRIMMED(X, C, 0)),
        Mistake("You dropped the nearest points.", trimming(lambda X, table: -table.min(axis=1))),
        Mistake(
            "You measured from the mean of all the data. Measure from each point's own centre.",
            trimming(lambda X, table: cdist(X, [X.mean(axis=0)])[:, 0]),
        ),
        Mistake(
            "You ranked the points by their farthest centre. Use the nearest: `min`.",
            trimming(lambda X, table: table.max(axis=1)),
        ),
        Mistake(
            "You dropped the last rows. Sort the rows by distance first.",
            trimming(lambda X, table: np.arange(len(X))),
        ),
        Mistake(
            "With `drop = 0` you kept nothing: `[:-0]` is empty. Use `[: len(X) - drop]`.",
            lambda X, C, drop: TRIMMED(X, C, drop) if drop else C * np.nan,
        ),
    ],
)


def is_standard(got: Array, X: Array) -> bool:
    """The spread may divide by n or by n - 1, and have a speck added to keep it from 0."""
    answers = scale(X), scale(X) * np.sqrt(1 - 1 / len(X))
    return np.shape(got) == X.shape and any(np.allclose(got, Z, rtol=1e-4) for Z in answers)


TABLES: list[list] = [
    [[0, 100], [4, 700]],
    [[1, 10], [2, 50], [6, 30]],
    [[1, 7], [5, 7]],
    [[1.5], [1.75]],
]
STANDARDISE = Exercise(
    "standardise",
    cases=lambda: [floats(table) for table in TABLES],
    expected=lambda X: scale(X),
    accept=is_standard,
    praise="No change of units can alter your result now.",
    mistakes=[
        Mistake("You scaled each row. Scale each column: `axis=0`.", lambda X: scale(X, axis=1)),
        Mistake(
            "One mean and spread for the whole table leaves the columns as unequal as before.",
            lambda X: (X - X.mean()) / X.std(),
        ),
        Mistake("You only centred, which changes no distance.", lambda X: X - X.mean(axis=0)),
        Mistake("Subtract each column's mean too.", lambda X: scale(X, with_mean=False)),
        Mistake(
            "You divided by the variance. Divide by its root, the standard deviation.",
            lambda X: scale(X) / X.std(axis=0),
            spot=lambda got, X: X.std(axis=0).all() and same(got, scale(X) / X.std(axis=0)),
        ),
        Mistake(
            "A spread between 0 and 1 must be divided by too. Replace only a spread of 0.",
            lambda X: (X - X.mean(axis=0)) / X.std(axis=0).clip(1),
        ),
        Mistake("That scales to the range 0 to 1, which is another method.", minmax_scale),
        Mistake(
            "A constant column gave 0 / 0. Leave it at 0: divide it by 1 instead.",
            lambda X: np.where(X.std(axis=0), scale(X), np.nan),
            spot=lambda got, X: not X.std(axis=0).all() and np.isnan(got).any(),
        ),
    ],
)

check = Checker(MERGE, TRIM, STANDARDISE)
