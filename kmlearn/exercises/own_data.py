"""Lesson 8's checks: filling gaps, undoing a scaling, putting labels back, and repainting."""

from collections.abc import Callable

import numpy as np
from numpy import nan
from numpy import ndarray as Array
from pandas import DataFrame, Series
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from kmlearn.exercises.checker import Checker, Exercise, Mistake, same


def filled_with(rule: Callable) -> Callable:
    return lambda X: np.where(np.isnan(X), rule(X), X)


FILL_GAPS = Exercise(
    "fill_gaps",
    cases=lambda: [
        (np.array([[1, 10], [2, nan], [9, 30], [nan, 80]]),),
        (np.array([[nan, 5, 1], [4, 0, 2], [6, nan, 3], [20, -1, 9], [nan, 40, 5]]),),
        (np.array([[1.0, 2], [3, 4]]),),
    ],
    expected=lambda X: SimpleImputer(strategy="median").fit_transform(X),
    praise="Remember that a filled value is a guess, and say how many you made.",
    mistakes=[
        Mistake(
            "You filled with the mean, which one wild value can drag far away. Use the median.",
            filled_with(lambda X: np.nanmean(X, axis=0)),
        ),
        Mistake(
            "You took one median for the whole table. Each column has its own units: `axis=0`.",
            filled_with(np.nanmedian),
        ),
        Mistake(
            "You took each row's median, which mixes units. Go down the columns: `axis=0`.",
            filled_with(lambda X: np.nanmedian(X, axis=1, keepdims=True)),
        ),
        Mistake("You filled with 0, but a gap is not a measurement of zero.", np.nan_to_num),
        Mistake(
            "The gaps are still there. `np.median` of a column with a gap is itself `nan`, and "
            "`X == np.nan` is never true: use `np.nanmedian` and `np.isnan`.",
            filled_with(lambda X: np.median(X, axis=0)),
        ),
        Mistake(
            "You left out the rows with gaps. Keep them, and fill the gaps.",
            lambda X: DataFrame(X).dropna().to_numpy(),
        ),
    ],
)

ORIGINAL_UNITS = Exercise(
    "original_units",
    cases=lambda: [
        (np.array([[-1, 0.5], [1, 0]]), np.array([[180.0, 3000], [220, 5000]])),
        (np.array([[0.5, -1, 2]]), np.array([[1.0, 0, 30], [2, 5, 10], [9, 5, 20], [4, 2, 90]])),
    ],
    expected=lambda centers, X: StandardScaler().fit(X).inverse_transform(centers),
    praise="Now the centres can be read by somebody who has never heard of k-means.",
    mistakes=[
        Mistake(
            "You undid the steps in the wrong order. Scaling divided last, so multiply first.",
            lambda C, X: (C + X.mean(0)) * X.std(0),
        ),
        Mistake("These are distances from the mean. Add the mean back.", lambda C, X: C * X.std(0)),
        Mistake("Multiply by the standard deviation too.", lambda C, X: C + X.mean(0)),
        Mistake(
            "You scaled the centres a second time. Go the other way.",
            lambda C, X: (C - X.mean(0)) / X.std(0),
        ),
        Mistake(
            "You used one mean and one deviation for the whole table. Give `axis=0` to both.",
            lambda C, X: C * X.std() + X.mean(),
        ),
        Mistake(
            "You multiplied by the variance. Use its root, the standard deviation.",
            lambda C, X: C * X.var(0) + X.mean(0),
        ),
        Mistake(
            "Your deviation divides by n - 1, as pandas does. The scaling divided by n: `ddof=0`.",
            lambda C, X: C * X.std(0, ddof=1) + X.mean(0),
        ),
    ],
)


def put_back(complete: Array, labels: Array, other: float = -1) -> Array:
    rows = Series(labels, np.flatnonzero(complete))
    return rows.reindex(range(len(complete)), fill_value=other).to_numpy()


LABEL_ROWS = Exercise(
    "label_rows",
    cases=lambda: [
        (np.array([True, False, True]), np.array([0, 1])),
        (np.array([False, True, True, False, True, True]), np.array([2, 0, 1, 0])),
        (np.array([True, True]), np.array([1, 0])),
    ],
    expected=lambda complete, labels: put_back(complete, labels),
    bug=lambda complete, labels: put_back(np.sort(complete)[::-1], labels),
    praise="Every label is back on the row that earned it.",
    mistakes=[
        Mistake(
            "A row that was left out got 0, which is a real cluster. Give it -1.",
            lambda complete, labels: put_back(complete, labels, 0),
        ),
        Mistake(
            "You returned only the clustered rows. Give one label for every row of the table.",
            lambda complete, labels: labels,
        ),
    ],
)


def painter(table: Callable) -> Callable:
    """Paints each pixel in the colour with the least `table(pixels, palette)`."""
    return lambda image, P: P[table(image.reshape(-1, 3), P).argmin(1)].reshape(image.shape)


def pictures() -> list[tuple]:
    image, palette = [[[10, 10, 10], [200, 40, 40]]], [[20, 20, 20], [250, 10, 10]]
    noise = np.random.default_rng(0).integers(256, size=(7, 5, 3), dtype=np.uint8)
    return [(np.array(image, np.uint8), np.array(palette, np.uint8)), (noise[1:], noise[0])]


def nearest_colours(image: Array, palette: Array) -> Array:
    return vq(image.reshape(-1, 3).astype(float), palette.astype(float))[0]


REPAINT = Exercise(
    "repaint",
    cases=pictures,
    expected=lambda image, palette: palette[nearest_colours(image, palette)].reshape(image.shape),
    praise="That is k-means' assign step, and it is all that a palette image stores.",
    mistakes=[
        Mistake(
            "Pixels are `uint8`, which wraps round: 10 - 26 gives 240, and 16 squared gives 0. "
            "Turn them into floats before you subtract.",
            painter(lambda X, P: ((X[:, None] - P) ** 2).sum(axis=2)),
        ),
        Mistake(
            "Your differences wrapped round, since pixels are `uint8`: 10 - 26 gives 240. "
            "Turn them into floats before you subtract, not after.",
            painter(lambda X, P: np.linalg.norm(X[:, None] - P, axis=2)),
        ),
        Mistake(
            "`int16` holds the differences, but not their squares. Use floats.",
            painter(lambda X, P: ((X[:, None].astype(np.int16) - P) ** 2).sum(axis=2)),
        ),
        Mistake(
            "You returned each pixel's label. Look its colour up: `palette[labels]`.",
            nearest_colours,
            spot=lambda got, *args: same(np.ravel(got), nearest_colours(*args)),
        ),
        Mistake(
            "The colours are right, but they are in one long list. Give them the image's shape.",
            lambda image, P: P[nearest_colours(image, P)],
        ),
        Mistake(
            "You added absolute differences. K-means squares them.",
            painter(lambda X, P: cdist(X, P, "cityblock")),
        ),
    ],
)

check = Checker(FILL_GAPS, ORIGINAL_UNITS, LABEL_ROWS, REPAINT)
