"""Lesson 4's checks: the medoid, the cost of a swap, PAM, and a bug to find."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from numpy import ndarray as Array
from scipy.spatial.distance import cdist

from kmlearn import KMedoids
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same


@cache
def matrices() -> list[tuple[Array, list[int]]]:
    """Distances, and medoids to start from. In the last, eager swaps end elsewhere than PAM."""
    line, cloud = np.c_[[0.0, 1, 3, 20, 22, 27]], np.random.default_rng(270).normal(size=(16, 2))
    shapes = [(line[:3], [2]), (line, [2, 0]), (cloud, [5, 1, 9]), (cloud, [0, 1, 2])]
    return [(cdist(X, X), start) for X, start in shapes]


def clusters() -> list[tuple]:
    line, cloud = np.c_[[40.0, 0, 1, 2, 3, 19]], matrices()[-1][0]
    D, ring = cdist(line, line), [[0, 0], [8, 0], [3, 7], [4, 2]]
    parts: list[tuple] = [
        (D[:4, :4], [0, 1, 2]),
        (D[:4, :4], [1, 2, 3]),
        (D, [1, 2, 3, 4, 5]),
        (D, [1, 2, 3]),
        (D, [0]),
    ]
    parts += [(D, [1, 2, 3, 4]), (D, range(6)), *((cloud, range(i, 16, 2)) for i in range(4))]
    parts += [(cdist(ring, ring), [0, 1, 2])]  # the best place is not a member
    return [(table, np.array(members)) for table, members in parts]


def least(score: Callable[[Array], Array]) -> Callable:
    """The member that scores lowest, given the distances within the cluster."""
    return lambda D, members: members[score(D[members][:, members]).argmin()]


def the_medoid(D: Array, members: Array) -> int:
    model = KMedoids(1, method="pam", metric="precomputed").fit(D[members][:, members])
    return members[model.medoid_indices_[0]]


def is_medoid(got: int, D: Array, members: Array) -> bool:
    totals = D[members].sum(0)
    return np.ndim(got) == 0 and got in members and same(totals[got], totals[members].min())


MEDOID = Exercise(
    "medoid",
    cases=clusters,
    expected=the_medoid,
    accept=is_medoid,
    praise="That is the whole update, and it needed no coordinates.",
    mistakes=[
        Mistake(
            "You returned a place within `members`. Return the row number that is kept there.",
            lambda D, members: list(members).index(the_medoid(D, members)),
            spot=lambda got, D, members: (
                got == D[members][:, members].sum(0).argmin() != members[got]
            ),
        ),
        Mistake("You squared the distances. Sum them as they are.", least(lambda d: (d**2).sum(0))),
        Mistake("You chose the greatest total. Choose the least.", least(lambda d: -d.sum(0))),
        Mistake("You made the largest distance least. Use the sum.", least(lambda d: d.max(0))),
        Mistake(
            "You summed the distances to every point. Only this cluster's members count.",
            lambda D, members: members[D[members].sum(1).argmin()],
        ),
        Mistake(
            "You let any point be the medoid. Choose among the members.",
            lambda D, members: D[members].sum(0).argmin(),
        ),
        Mistake(
            "`D[members, members]` is only the diagonal, all zeros. Take the rows, then the "
            "columns: `D[members][:, members]`.",
            lambda D, members: members[D[members, members].argmin()],
        ),
        Mistake(
            "You returned the least total. Return the member that has it: see `argmin`.",
            lambda D, members: D[members][:, members].sum(0).min(),
        ),
    ],
)


def cost(D: Array, medoids: list[int]) -> float:
    return D[:, medoids].min(1).sum()


def swaps() -> list[tuple]:
    return [
        (D, start, j, new)
        for D, start in matrices()[:3]
        for j in range(len(start))
        for new in np.setdiff1d(range(len(D)), start)[:4].tolist()
    ]


def change(D: Array, medoids: list[int], j: int, new: int) -> float:
    return cost(D, [*np.delete(medoids, j), new]) - cost(D, medoids)


def for_own_points(after: Callable[[Array, list[int], int, int], Array]) -> Callable:
    """The change, if only the points of cluster j are given their distances `after` the swap."""

    def partial_change(D: Array, medoids: list[int], j: int, new: int) -> float:
        own = D[D[:, medoids].argmin(1) == j]
        return (after(own, medoids, j, new) - own[:, medoids[j]]).sum()

    return partial_change


SWAP_COST = Exercise(
    "swap_cost",
    cases=swaps,
    expected=change,
    praise="You can now tell whether a swap is worth making.",
    mistakes=[
        Mistake(
            "The sign is the wrong way round: take after minus before.", lambda *a: -change(*a)
        ),
        Mistake(
            "That is the total after the swap. Subtract the total before it.",
            lambda D, medoids, j, new: change(D, medoids, j, new) + cost(D, medoids),
        ),
        Mistake(
            "You squared the distances. Leave them as they are.", lambda D, *a: change(D**2, *a)
        ),
        Mistake(
            "You added the new medoid, but the old one is still there. Take it out.",
            lambda D, medoids, j, new: cost(D, [*medoids, new]) - cost(D, medoids),
        ),
        Mistake(
            "You kept the old labels. After a swap, every point goes to its nearest medoid.",
            for_own_points(lambda own, medoids, j, new: own[:, new]),
        ),
        Mistake(
            "You looked only at cluster `j`. Points of other clusters may join the new medoid.",
            for_own_points(lambda own, M, j, new: own[:, [*np.delete(M, j), new]].min(1)),
        ),
        Mistake(
            "`j` is a place in `medoids`, not a row number. Replace `medoids[j]`.",
            lambda D, M, j, new: cost(D, [new if row == j else row for row in M]) - cost(D, M),
        ),
        Mistake(
            "You always get 0. Is `min` along the wrong axis, or are before and after one list?",
            lambda *args: 0,
        ),
    ],
)


def swapped(D: Array, medoids: list[int], method: str = "pam", passes: int = 300) -> list[int]:
    model = KMedoids(len(medoids), method=method, init=medoids, metric="precomputed")
    return model.set_params(max_iter=passes).fit(D).medoid_indices_.tolist()


def starts() -> list[tuple]:
    twice = np.c_[[0, 6, 9, 10, 11, 21]]  # one medoid must be swapped twice
    villages = np.c_[[0, 3, 20, 21, 22, 40, 41]]  # 40 and 41 can change places at no cost
    lines = [(cdist(twice, twice), [0, 1]), (cdist(villages, villages), [0, 1, 4])]
    return [*matrices()[:2], *lines, *matrices()[2:]]


def as_good_as_pam(got: Iterable[int], D: Array, medoids: list[int]) -> bool:
    rows = list(got)
    return len(rows) == len(medoids) and same(cost(D, rows), cost(D, swapped(D, medoids)))


PAM = Exercise(
    "pam",
    cases=starts,
    expected=lambda D, medoids: swapped(D, medoids),
    accept=as_good_as_pam,
    praise="You have written PAM, and it ends where the package does on every run tried.",
    mistakes=[
        Mistake(
            "You stop after one swap. Go on until no swap lowers the cost.",
            lambda D, medoids: swapped(D, medoids, passes=1),
        ),
        Mistake(
            "You stop after k swaps. A medoid may need to move again: go on until no swap helps.",
            lambda D, medoids: swapped(D, medoids, passes=len(medoids)),
        ),
        Mistake(
            "You made no swap. A swap helps when its cost is negative.", lambda D, medoids: medoids
        ),
        Mistake(
            "No swap improves your answer, but PAM ends elsewhere. Did you take the first swap "
            "that helps? That is FasterPAM's idea. PAM weighs them all, and makes the best.",
            lambda D, medoids: swapped(D, medoids, "fasterpam"),
            spot=lambda got, D, M: len(got) == len(M) and swapped(D, got) == list(got),
        ),
    ],
)


def by_two_distances(assign: str, choose: str) -> Callable:
    def iterate(X: Array, medoids: list[int]) -> list[int]:
        labels, D = cdist(X, X[medoids], assign).argmin(1), cdist(X, X, choose)
        return [the_medoid(D, np.flatnonzero(labels == j)) for j in range(len(medoids))]

    return iterate


def scattered() -> list[tuple]:
    """Points and medoids for which no assignment or medoid hangs on a tie."""
    few = np.array([[3, 3], [1, 4], [3, 8], [0, 1], [2, 8], [9, 5], [9, 3], [4, 9]], float)
    clouds = [np.random.default_rng(seed).normal(size=(30, 3)).round(3) for seed in (0, 8)]
    return [(few, [0, 1]), *((X, [0, 1, 2]) for X in clouds)]


BUG = Exercise(
    "tutorial_iteration",
    cases=scattered,
    expected=by_two_distances("cityblock", "cityblock"),
    praise="Both steps now lower the same cost, so it cannot rise.",
    bug=by_two_distances("cityblock", "euclidean"),
    mistakes=[
        Mistake(
            "Now both steps are Euclidean. That is sound, but the task is Manhattan distance.",
            by_two_distances("euclidean", "euclidean"),
        ),
        Mistake(
            "You exchanged the two distances, so they still differ. Both must be Manhattan.",
            by_two_distances("euclidean", "cityblock"),
        ),
        Mistake(
            "Squared distance is still not the distance that assigns the points.",
            by_two_distances("cityblock", "sqeuclidean"),
        ),
    ],
)

check = Checker(MEDOID, SWAP_COST, PAM, BUG)
