"""Lesson 2's checks: max-min, the k-means++ draw, Canopy, and a bug to find."""

from collections.abc import Callable
from math import comb
from operator import index

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from scipy.spatial.distance import cdist

from kmlearn.checks import as_points
from kmlearn.exercises.checker import Checker, Exercise, Mistake, same
from kmlearn.starts import Canopy

# No distance within these ties with another that matters, or with a radius.
LINE = np.array([[0.0], [1], [3], [10], [11.5]])
CLOUD = np.random.default_rng(1).normal(0, 3, (14, 3)).round(2)


def farthest(gap: Callable = lambda table: table.min(1), metric: str = "euclidean") -> Callable:
    """Max-min, with `gap` to score each row from its distances to the picks."""

    def picks(X: Array, k: int, first: int) -> list[int]:
        rows = picks(X, k - 1, first) if k > 1 else []
        return [*rows, int(gap(cdist(X, X[rows], metric)).argmax()) if rows else first]

    return picks


MAXMIN = Exercise(
    "maxmin",
    cases=lambda: [(LINE, 2, 0), (LINE, 3, 0), (LINE, 4, 2), (CLOUD, 8, 5), (LINE, 1, 3)],
    expected=farthest(),
    praise="Each pick is as far as it can be from all the picks before it.",
    mistakes=[
        Mistake(
            "You measured from the latest pick alone, so your starts contain the same row twice. "
            "Measure to each row's nearest pick.",
            farthest(lambda table: table[:, -1]),
        ),
        Mistake("You measured from the first pick alone.", farthest(lambda table: table[:, 0])),
        Mistake(
            "You measured to each row's farthest pick. Take the min, and then the max of those.",
            farthest(lambda table: table.max(1)),
        ),
        Mistake(
            "You added up the distances to all the picks. Only the nearest counts.",
            farthest(lambda table: table.sum(1)),
        ),
        Mistake(
            "You skip the rows already picked, but go by the total distance to them. Use the "
            "distance to the nearest: a row right beside one pick is a poor choice.",
            farthest(lambda table: table.sum(1) * table.all(1)),
        ),
        Mistake(
            "You took the rows farthest from the first pick. Bring D up to date after each pick.",
            farthest(lambda table: table[:, 0] * table.all(1)),
        ),
        Mistake("You picked the nearest row, not the farthest.", farthest(lambda t: -t.min(1))),
        Mistake(
            "You used Manhattan distance. Square the differences.", farthest(metric="cityblock")
        ),
        Mistake(
            "Those are the right points. Return their row numbers.",
            lambda X, k, first: X[farthest()(X, k, first)],
        ),
        Mistake(
            "Those are the right rows. Keep them in the order picked.",
            lambda X, k, first: sorted(farthest()(X, k, first)),
        ),
        Mistake("Begin with the row `first`.", lambda X, k, first: farthest()(X, k, 0)),
        Mistake(
            "You made one pick too many: `first` is one of the k.",
            lambda X, k, first: farthest()(X, k + 1, first),
        ),
    ],
)

SHARES, DRAWS = "share of the draws for each row", 2000


def shares(function: Callable, X: Array, centers: Array) -> dict | str | None:
    rng = np.random.default_rng(0)
    rows = [function(X, centers, rng) for _ in range(DRAWS)]
    if rows[0] is None:
        return None
    if np.ndim(rows[0]):
        return "an array or a list"
    counts = np.bincount(list(map(index, rows)), minlength=len(X))
    return {SHARES: (counts / DRAWS).round(3).tolist()}


def by_odds(odds: Callable[[Array], Array]) -> tuple[Callable, Callable]:
    """A function that draws by `odds(distances)`, and a test of whether shares look like its."""

    def chances(X: Array, centers: Array) -> Array:
        each = odds(cdist(X, centers))
        return each / each.sum()

    def draw(X: Array, centers: Array, rng: Generator) -> int:
        return rng.choice(len(X), p=chances(X, centers))

    def alike(got: dict, X: Array, centers: Array) -> bool:
        p = chances(X, centers)  # Allow five standard errors, and for rounding.
        return bool(np.all(abs(got[SHARES] - p) <= 5 * np.sqrt(p * (1 - p) / DRAWS) + 1e-3))

    return draw, alike


PLUS_PLUS, IS_PLUS_PLUS = by_odds(lambda table: table.min(1) ** 2)
WRONG_ODDS: dict[str, Callable] = {
    "You take the farthest row, as max-min does. Draw one, with the given `rng`.": lambda t: (
        t.min(1) == t.min(1).max()
    ),
    "Your odds follow the distance. They should follow its square.": lambda t: t.min(1),
    "You squared a distance that was already squared.": lambda t: t.min(1) ** 4,
    "Every row has the same chance. Pass the chances as `p=`.": lambda t: np.ones(len(t)),
    "You measured from the latest centre alone, not the nearest.": lambda t: t[:, -1] ** 2,
    "You measured from the first centre alone, not the nearest.": lambda t: t[:, 0] ** 2,
    "You added over all the centres. Only the nearest counts.": lambda t: (t**2).sum(1),
}
ROWS = np.array([[0.0, 0], [1, 1], [3, 0], [4, 3], [9, 0]])
NEXT_PICK = Exercise(
    "next_pick",
    cases=lambda: [(ROWS, ROWS[[0, 4]]), (LINE, LINE[:1]), (CLOUD[:7], CLOUD[:3])],
    expected=PLUS_PLUS,
    accept=IS_PLUS_PLUS,
    call=shares,
    praise=f"Over {DRAWS:,} draws, each row came up as often as k-means++ says that it should.",
    mistakes=[
        *(Mistake(message, *by_odds(odds)) for message, odds in WRONG_ODDS.items()),
        Mistake(
            "Return one row number, not a point or a list. Give `rng.choice` no `size`.",
            lambda X, centers, rng: X[PLUS_PLUS(X, centers, rng)],
        ),
    ],
)


def canopies(X: Array, t1: float, t2: float) -> dict[int, Array]:
    return dict(Canopy(t1, t2, shuffle=False).canopies(as_points(X)))


def as_lists(function: Callable, *args: object) -> dict | None:
    found = function(*args)
    if found is not None and not isinstance(found, dict):
        raise TypeError("it should return a dict, from each centre's row to its members' rows.")
    return found and {int(row): in_order(np.array(list(held))) for row, held in found.items()}


def in_order(held: Array) -> list:
    """Row numbers may come in any order, but a mask must be shown as it was given."""
    return held.tolist() if held.dtype == bool else sorted(held.tolist())


def regrouped(X: Array, rows: object, radius: float) -> dict[int, Array]:
    return {row: np.flatnonzero(cdist(X, X)[row] < radius) for row in np.array(rows)}


def listed_only(X: Array, t1: float, t2: float) -> dict[int, set]:
    found, gone = {}, set[int]()
    for row, held in canopies(X, t1, t2).items():
        found[row] = set(held) - gone
        gone |= set(np.flatnonzero(cdist(X, X)[row] < t2))
    return found


CANOPY = Exercise(
    "canopies",
    cases=lambda: [(LINE, 4.5, 1.8), (LINE, 9.5, 1.2), (CLOUD, 6, 4)],
    expected=canopies,
    call=as_lists,
    praise="T2 decides where the canopies are, and T1 how much each one holds.",
    mistakes=[
        Mistake("You strike rows off with T1. Use T2.", lambda X, t1, t2: canopies(X, t1, t1)),
        Mistake("You gather members with T2. Use T1.", lambda X, t1, t2: canopies(X, t2, t2)),
        Mistake(
            "You have T1 and T2 the wrong way round: T1 gathers, and T2 strikes off.",
            lambda X, t1, t2: regrouped(X, list(canopies(X, t1, t1)), t2),
        ),
        Mistake(
            "You give True or False for every row. Give the members' row numbers.",
            lambda X, t1, t2: {row: cdist(X, X)[row] < t1 for row in canopies(X, t1, t2)},
        ),
        Mistake(
            "Those are the right points. Give their row numbers.",
            lambda X, t1, t2: {row: X[held] for row, held in canopies(X, t1, t2).items()},
        ),
        Mistake(
            "Every row starts a canopy. Skip those that have been struck off.",
            lambda X, t1, t2: regrouped(X, range(len(X)), t1),
        ),
        Mistake(
            "You compare squared distances with the radii. Take the square root.",
            lambda X, t1, t2: canopies(X, t1**0.5, t2**0.5),
        ),
        Mistake(
            "You gather only rows that are still on the list. Some books do, but here a row "
            "that is struck off can still join a later canopy.",
            listed_only,
        ),
    ],
)


def habit(function: Callable, X: Array, k: int) -> str:
    """What 200 starts have in common."""
    rng = np.random.default_rng(0)
    drawn = [np.array(function(X, k, rng), float) for _ in range(200)]
    if not all(same(start.shape, (k, X.shape[1])) for start in drawn):
        return "not always k points"
    rows = {frozenset(np.nonzero(cdist(start, X) == 0)[1]) for start in drawn}
    if any(cdist(start, X).min(1).any() for start in drawn):
        return "points that are not rows of X"
    if min(map(len, rows)) < k:
        return "sometimes the same row twice"
    if len(set().union(*rows)) < len(X):
        return "some rows never come up"
    if len(rows) < min(comb(len(X), k), 10):  # With ten to choose from, 200 draws miss none.
        return "some rows never come up together"
    return "k different rows"


RANDOM_START = Exercise(
    "random_start",
    cases=lambda: [(ROWS, 2), (CLOUD, 4), (ROWS, 5)],
    expected=lambda X, k, rng: rng.permutation(X)[:k],
    call=habit,
    bug=lambda X, k, rng: rng.choice(X, k),
    praise="No start contains the same row twice, and any row can come up.",
    mistakes=[
        Mistake(
            "Return k points every time: not their row numbers, nor fewer for dropping repeats.",
            lambda X, k, rng: np.unique(rng.choice(X, k), axis=0),
            spot=lambda got, *args: got == "not always k points",
        ),
        Mistake(
            "Some rows can never be picked. Every row needs the same chance.",
            lambda X, k, rng: X[:k],
            spot=lambda got, *args: got == "some rows never come up",
        ),
        Mistake(
            "Some rows are never picked together. Every set of k rows needs the same chance.",
            lambda X, k, rng: np.roll(X, rng.integers(len(X)), axis=0)[:k],
        ),
    ],
)

check = Checker(MAXMIN, NEXT_PICK, CANOPY, RANDOM_START)
