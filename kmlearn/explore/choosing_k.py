"""Lesson 6's explorers: each point's silhouette, and four ways to choose k side by side."""

from functools import cache
from string import ascii_uppercase as LETTERS

import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray as Array
from sklearn.preprocessing import scale

from kmlearn import KMeans, datasets, scores
from kmlearn.explore.controls import Counter, choice, slider
from kmlearn.explore.explorer import Explorer, Now
from kmlearn.explore.kmeans import load
from kmlearn.plots import choosing_k, clusters
from kmlearn.plots.picture import Panels, Picture
from kmlearn.plots.style import INK, SteadyColours

KS = range(1, 9)
QUICK = KMeans(1, init="k-means++", n_init=3)  # the scores need hundreds of fits
DATA = ["clear", "unclear", "even square", "even strip", "two pairs", "rings", "penguins"]
TRIANGLE = [(-4, -2.3), (4, -2.3), (0, 4.6)]
BLOBS = {
    "clear": (TRIANGLE, 1.0),
    "unclear": (TRIANGLE, 2.5),
    "two pairs": ([(-8, -2.5), (-8, 2.5), (8, -2.5), (8, 2.5)], 0.8),
    "eight points": (TRIANGLE, 1.0),
}


def sample(data: str, seed: int = 0) -> Array:
    """Points of one kind. Each seed gives a new sample, except of the penguins."""
    rng = np.random.default_rng([6, seed])  # not the stream that the gap's references use
    n = 8 if data == "eight points" else 150
    if data in BLOBS:
        centers, spread = BLOBS[data]
        return np.resize(centers, (n, 2)) + rng.normal(0, spread, (n, 2))
    if data == "penguins":
        return scale(load(data)[0])
    if data == "rings":
        return datasets.rings(n, seed)
    return rng.random((n, 2)) * {"even square": (10, 10), "even strip": (20, 3)}[data]


def clustered(data: str, seed: int, k: int) -> tuple[KMeans, Array | None]:
    """The fit, and each point's silhouette where that is defined."""
    X = sample(data, seed)
    model = KMeans(k, init="k-means++", n_init=10, random_state=0).fit(X)
    return model, scores.silhouettes(X, model.labels_) if 1 < k < len(X) else None


@cache
def survey(data: str, seed: int) -> choosing_k.Survey:
    X, each = sample(data, seed), [clustered(data, seed, k)[1] for k in KS]
    silhouette = [np.nan if values is None else values.mean() for values in each]
    stability = [np.full(10, np.nan), *(scores.stability(X, k, 10, QUICK) for k in KS[1:])]
    gap = scores.gap_statistic(X, KS, model=QUICK)
    return choosing_k.Survey(gap, np.array(silhouette), np.array(stability))


def frame(ax: Axes, data: str, X: Array) -> None:
    names = ("flipper (scaled)", "bill (scaled)") if data == "penguins" else ("x₁", "x₂")
    clusters.frame(ax, X, names)


def draw_one_k(panels: Panels, now: Now, seed: int, steady: SteadyColours) -> str:
    X, (model, values) = sample(now.data, seed), clustered(now.data, seed, now.k)
    looks = steady(model.labels_)
    frame(panels["A"], now.data, X)
    clusters.points(panels["A"], X, model.labels_, looks)
    clusters.centers(panels["A"], model.cluster_centers_, looks)
    choosing_k.silhouettes(panels["B"], values, model.labels_, looks)
    if values is None:
        why = "there is no other cluster" if now.k == 1 else "every point is alone"
        return f"k = {now.k}: the silhouette is not defined, as {why}."
    near = np.count_nonzero(values < 0.25)
    return f"k = {now.k}: mean silhouette {values.mean():.2f}, with {near} of {len(X)} below 0.25."


def explore_silhouettes(data: str = "clear", k: int = 2) -> Explorer:
    """The clusters at one k, beside each point's silhouette."""
    controls = {"data": choice("data", [*DATA, "eight points"], data), "k": slider("k", 1, 8, k)}
    steady = SteadyColours()
    return Explorer(controls, lambda panels, now: draw_one_k(panels, now, 0, steady), layout="AB")


def explore_scores(data: str = "clear", k: int = 2) -> Explorer:
    """The same, with all four scores at every k."""
    steady = SteadyColours()

    def draw(panels: Panels, now: Now) -> str:
        found, axes = survey(now.data, now.seed), [panels[letter] for letter in "CDEF"]
        choosing_k.four_curves(axes, found)
        for ax in axes:
            choosing_k.mark_k(ax, now.k)
        gap, steadiness = found.gap.gaps[now.k - 1], found.stability[now.k - 1].mean()
        stable = "is not defined" if now.k == 1 else f"{steadiness:.2f}"
        return f"{draw_one_k(panels, now, now.seed, steady)} Gap {gap:z.2f}; stability {stable}."

    def adjust(controls: dict, changed: set[str]) -> None:
        controls["seed"].disabled = controls["data"].value == "penguins"

    controls = {"data": choice("data", DATA, data), "k": slider("k", 1, 8, k)}
    controls["seed"] = Counter("New sample")
    return Explorer(controls, draw, adjust=adjust, layout="ACD;BEF", size=(900, 430))


def unlabelled(data: str) -> Picture:
    """The points alone, as a stranger would see them."""
    picture = Picture(size=(420, 400))
    with picture.drawing() as panels:
        frame(panels["A"], data, sample(data))
        clusters.points(panels["A"], sample(data))
    return picture


def three_elbows() -> Picture:
    """The SSE curves of three kinds of data, with their names withheld."""
    picture = Picture("ABC", (900, 230))
    with picture.drawing() as panels:
        for (letter, ax), data in zip(panels.items(), ["clear", "even strip", "unclear"]):
            choosing_k.elbow(ax, np.array([clustered(data, 0, k)[0].inertia_ for k in KS]))
            ax.set_title(letter)
    return picture


def four_methods(*names: str) -> Picture:
    """A row for each of up to five kinds of data: its points, then the four scores."""
    rows = [LETTERS[5 * i : 5 * i + 5] for i in range(len(names))]
    picture = Picture(";".join(rows), (960, 175 * len(names)))
    with picture.drawing() as panels:
        for row, data in zip(rows, names):
            plane, *axes = (panels[letter] for letter in row)
            frame(plane, data, sample(data))
            clusters.dots(plane, sample(data), "points", marker="o", ms=2.5, mew=0, color=INK)
            plane.set_title(data)
            choosing_k.four_curves(axes, survey(data, 0))
    return picture
