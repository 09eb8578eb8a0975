"""Lesson 3's checks: the Manhattan centre, the cosine centre and Jaccard distance."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from kmlearn import KMeans
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same
from kmlearn.exercises.kmeans import floats


def clusters() -> list[tuple]:
    tables = floats(
        [[1, 9], [2, 1], [11, 3]],
        [[100, 0], [0, 1]],
        [[3, 4, 0], [0, -2, 1], [8, 1, 1], [1, 7, 5]],
        np.random.default_rng(0).exponential(4, (9, 4)).round(1).tolist(),
    )
    return [(rows,) for rows in tables]


def center_by(metric: str) -> Callable:
    return lambda rows: KMeans(1, init="uniform", metric=metric).fit(rows).cluster_centers_[0]


def is_median(got: Array, rows: Array) -> bool:
    """With an even number of rows, anywhere between the middle two is as good."""
    costs = cdist([got, center_by("manhattan")(rows)], rows, "cityblock").sum(axis=1)
    return same(costs[0], costs[1])


MANHATTAN = Exercise(
    "manhattan_center",
    cases=clusters,
    expected=center_by("manhattan"),
    accept=is_median,
    praise="With this update and Manhattan distance, k-means becomes k-medians.",
    mistakes=[
        Mistake("That is the mean, which is best for squared distances.", lambda X: X.mean(0)),
        Mistake("You took one median of all the numbers. Take each column's: `axis=0`.", np.median),
        Mistake("You worked across each row. Work down each column.", lambda X: np.median(X, 1)),
        Mistake("You took the middle row without sorting.", lambda X: X[len(X) // 2]),
        Mistake(
            "You chose the best of the rows: that is lesson 4's medoid. Here each column "
            "can take its value from a different row.",
            lambda X: X[cdist(X, X, "cityblock").sum(1).argmin()],
        ),
        Mistake(
            "That is half-way between the extremes. Balance how many lie on each side.",
            lambda X: (X.min(0) + X.max(0)) / 2,
        ),
    ],
)


def unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)


COSINE = Exercise(
    "cosine_center",
    cases=clusters,
    expected=center_by("cosine"),
    praise="Every row has the same say, however long it is. This is spherical k-means' update.",
    mistakes=[
        Mistake(
            "That is the plain mean. Scale to length 1, before and after.", lambda X: X.mean(0)
        ),
        Mistake(
            "The long rows outvote the short ones. Scale each row to length 1 before you average.",
            lambda X: unit(X.mean(0)),
        ),
        Mistake(
            "The direction is right. Now scale the result to length 1.",
            lambda X: normalize(X).mean(0),
            spot=lambda got, X: same(unit(got), center_by("cosine")(X)),
        ),
        Mistake(
            "You scaled the columns. Scale each row: `axis=1, keepdims=True`.",
            lambda X: unit(normalize(X, axis=0).mean(0)),
        ),
        Mistake(
            "You divided each row by its sum. Its length is the root of its sum of squares.",
            lambda X: unit((X / X.sum(1, keepdims=True)).mean(0)),
        ),
    ],
)


def pairs() -> list[tuple]:
    words = [("abc", "cdef"), ("a", "b"), ("ab", "ab"), ("abcde", "ab"), ("", "a")]
    return [(set(a), set(b)) for a, b in [*words, ("", "")]]


def jaccard(a: set, b: set) -> float:
    has = [[letter in each for letter in "abcdef"] for each in (a, b)]
    return cdist(has, has, "jaccard")[0, 1]


def giving(message: str, wrong: Callable[[set, set], float]) -> Mistake:
    """The first pair tells these mistakes apart, whatever is done about empty sets."""
    return Mistake(
        message, wrong, spot=lambda got, a, b: (a, b) == pairs()[0] and same(got, wrong(a, b))
    )


JACCARD = Exercise(
    "jaccard",
    cases=pairs,
    expected=jaccard,
    praise="What both sets lack plays no part.",
    mistakes=[
        giving("That is the similarity. Take it from 1.", lambda a, b: 1 - jaccard(a, b)),
        giving("You counted the differences. Divide by the union's size.", lambda a, b: len(a ^ b)),
        giving(
            "You divided by the two sizes added, which counts shared members twice. Use the union.",
            lambda a, b: 1 - len(a & b) / (len(a) + len(b)),
        ),
        Mistake(
            "One empty set shares nothing with the other. Only two empty sets are at distance 0.",
            lambda a, b: jaccard(a, b) if a and b else 0,
        ),
        giving(
            "`and` and `or` just choose one of the two sets. Use `&` and `|`.",
            lambda a, b: 1 - len(a and b) / len(a or b),
        ),
        Mistake(
            "Only two empty sets are left: you divide by 0. They are equal, so return 0.",
            lambda a, b: len(a ^ b) / len(a | b),
        ),
        Mistake(
            "Two empty sets are equal, so their distance is 0, not 1.",
            lambda a, b: jaccard(a, b) if a | b else 1,
        ),
    ],
)

check = Checker(MANHATTAN, COSINE, JACCARD)
