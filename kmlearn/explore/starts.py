"""Lesson 2's explorers: starts pick by pick, canopies circle by circle, and relocation."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from kmlearn import KMeans, datasets
from kmlearn.checks import as_points
from kmlearn.explore.controls import Counter, Stepper, choice, slider
from kmlearn.explore.explorer import Controls, Explorer, Now
from kmlearn.plots import clusters, runs, starts
from kmlearn.plots.picture import Panels
from kmlearn.plots.style import FAINT, INK, SteadyColours
from kmlearn.points import Points
from kmlearn.relocate import with_fewer, with_more
from kmlearn.starts import STARTS, Canopy, Pick, centers_of, maxmin_until
from kmlearn.step import Step, last

BLOBS = ["nine blobs", "with strays", "unequal sizes"]
HALOS = {
    "random": "Halos: each point not yet picked has the same chance of being next.",
    "maxmin": "Halos: squared distance to the nearest pick. The farthest point (ringed) is next.",
    "k-means++": "Halos: each point's chance of being next. The farthest (ringed) has {:.1%}.",
    "canopy": "Halos: how full each canopy is or, if none is left, max-min's squared distance.",
}


@lru_cache
def load(name: str) -> tuple[np.ndarray, tuple[str, str]]:
    """The points of a data set, and what to call its two axes."""
    if name == "cities":
        # A flat map about 110° E, 33° N, where a degree is 93 km across and 111 km up.
        degrees = datasets.cities()[["longitude", "latitude"]].to_numpy()
        return (degrees - (110, 33)) * (0.93, 1.11), ("east (100 km)", "north (100 km)")
    if name == "with strays":
        strays = [(8.5, 3.5), (-3.5, 8.5), (-8.5, -3.5), (3.5, -8.5)]
        return np.vstack([datasets.nine_blobs(), strays]), ("x₁", "x₂")
    return datasets.SHAPES[name](), ("x₁", "x₂")


@dataclass(frozen=True)
class Run:
    X: np.ndarray  # the rows in this run's order
    steps: list
    picks: list[Pick]

    def __len__(self) -> int:
        return len(self.steps)


def shuffled(now: Now) -> tuple[Points, np.random.Generator]:
    """The seed decides the order of the rows, and then the start's own draws."""
    rng = np.random.default_rng(now.seed)
    return as_points(rng.permutation(load(now.data)[0])), rng


def outcome(ax: Axes, now: Now, picks: list[Pick]) -> str:
    """Draw where k-means goes from these picks."""
    start = centers_of(iter(picks))
    steps = list(KMeans(len(start), init=start).steps(now.run.X))
    runs.plane(ax, now.run.X, start, steps, load(now.data)[1])
    ax.set_title("where k-means ends from there")
    return f"K-means ends at SSE {steps[-1].cost:,.1f}."


def explore_starts(strategy: str = "random", data: str = "nine blobs", seed: int = 0) -> Explorer:
    """Watch a strategy pick its centres."""
    controls = {
        "data": choice("data", [*BLOBS, "cities"], data),
        "strategy": choice("strategy", STARTS, strategy),
        "k": slider("k", 2, 12, 9),
        "seed": Counter("New seed", seed),
        "step": Stepper(),
    }

    def adjust(controls: Controls, changed: set[str]) -> None:
        if changed == {"k"}:  # The early picks are the same for any k, so show them all.
            controls["step"].at_end = True

    def fit(now: Now) -> Run:
        points, rng = shuffled(now)
        picks = list(STARTS[now.strategy](points, now.k, rng))
        return Run(points.X, picks, picks)

    def draw(panels: Panels, now: Now) -> str:
        return draw_picks(panels, now, now.strategy)

    return Explorer(controls, draw, fit=fit, adjust=adjust, layout="AB")


def explore_maxmin_until() -> Explorer:
    """Let max-min choose k."""
    controls = {
        "data": choice("data", [*BLOBS, "cities"]),
        "share": slider("share", 0.1, 0.9, 0.5, step=0.05),
        "seed": Counter("New seed"),
        "step": Stepper(at_end=True),
    }

    def fit(now: Now) -> Run:
        points, rng = shuffled(now)
        picks = list(maxmin_until(points, now.share, rng))
        return Run(points.X, picks, picks)

    return Explorer(controls, lambda p, now: draw_picks(p, now, "maxmin"), fit=fit, layout="AB")


def draw_picks(panels: Panels, now: Now, strategy: str) -> str:
    ax, X, made = panels["A"], now.run.X, now.step + 1
    picks, to_come = now.run.picks[:made], now.run.picks[made:]
    where = "a place in the box" if picks[-1].row is None else f"row {picks[-1].row} of {len(X)}"
    story = f"{made} of {len(now.run)} picked; the latest is {where}. "
    story += outcome(panels["B"], now, picks)
    clusters.frame(ax, X, load(now.data)[1])
    ax.set_title("the picks so far")
    if to_come and strategy in HALOS:
        scores = to_come[0].scores
        starts.scores(ax, X, scores)
        story += "\n" + HALOS[strategy].format(scores.max() / scores.sum())
        if strategy in ("maxmin", "k-means++"):
            starts.rings(ax, X[[scores.argmax()]], "farthest")
    else:
        clusters.points(ax, X)
    if strategy == "box":
        (left, bottom), (right, top) = X.min(axis=0), X.max(axis=0)
        box = np.c_[[left, right, right, left, left], [bottom, bottom, top, top, bottom]]
        clusters.dots(ax, box, "box", ls="--", lw=1, color=INK)
    clusters.centers(ax, centers_of(iter(picks)))
    return story


def explore_canopy() -> Explorer:
    """Cover the points with canopies, and start from the fullest."""
    controls = {
        "data": choice("data", BLOBS),
        "t1": slider("T1", 0.4, 8, 3.6, step=0.2),
        "t2": slider("T2", 0.4, 8, 2.8, step=0.2),
        "k": slider("k", 2, 12, 9),
        "seed": Counter("New order"),
        "step": Stepper(),
    }

    def adjust(controls: Controls, changed: set[str]) -> None:
        t1, t2 = controls["t1"], controls["t2"]
        if t1.value < t2.value:  # The slider that moved pushes the other along.
            t1.value = t2.value = t1.value if "t1" in changed else t2.value

    def fit(now: Now) -> Run:
        (points, rng), canopy = shuffled(now), Canopy(now.t1, now.t2, shuffle=False)
        return Run(points.X, list(canopy.canopies(points)), list(canopy(points, now.k, rng)))

    return Explorer(controls, draw_canopies, fit=fit, adjust=adjust, layout="AB", size=(900, 380))


def draw_canopies(panels: Panels, now: Now) -> str:
    ax, X, count = panels["A"], now.run.X, len(now.run)
    centers = X[[row for row, _ in now.run.steps[: now.step + 1]]]
    free = np.linalg.norm(X[:, None] - centers, axis=2).min(axis=1) >= now.t2
    clusters.frame(ax, X)
    clusters.dots(ax, X[~free], "struck off", marker="o", ms=4, mew=0, color=FAINT)
    clusters.dots(ax, X[free], "free", marker="o", ms=4, mew=0, color=INK)
    starts.canopies(ax, centers, now.t1, now.t2)
    ax.set_title("T1 dashed, T2 solid; dark points are still on the list")
    ending = outcome(panels["B"], now, now.run.picks)
    return (
        f"Canopy {now.step + 1} of {count} holds {len(now.run.steps[now.step][1])} of the points. "
        f"Still on the list: {free.sum()}.\nThe start takes the fullest {min(count, now.k)} of "
        f"{count}, and max-min adds {max(now.k - count, 0)}. {ending}"
    )


def explore_relocation() -> Explorer:
    """Four breaths, from wherever a random start has stopped."""
    controls = {
        "data": choice("data", [*BLOBS, "cities"]),
        "k": slider("k", 3, 12, 9),
        "m": slider("m", 1, 3, 1),
        "seed": Counter("New seed", 7),
        "step": Stepper(),
    }
    steady = SteadyColours()

    def adjust(controls: Controls, changed: set[str]) -> None:
        if changed == {"m"}:  # Go to the first stage in which m plays a part.
            controls["step"].value = 1

    def draw(panels: Panels, now: Now) -> str:
        ax, (X, names), (step, ringed, story) = panels["A"], load(now.data), now.run[now.step]
        looks = steady(step.labels)
        clusters.frame(ax, X, names)
        clusters.regions(ax, step.centers, looks)
        clusters.points(ax, X, step.labels, looks)
        clusters.centers(ax, step.centers, looks)
        starts.rings(ax, step.centers[ringed], "ringed")
        return f"{story} SSE {step.cost:,.1f} with {len(step.centers)} centres."

    return Explorer(controls, draw, fit=breathe, adjust=adjust, size=(700, 400))


def breathe(now: Now) -> list[tuple[Step, np.ndarray, str]]:
    """Each stage of each breath: the clustering, which centres to ring, and what to say."""
    points, rng = as_points(load(now.data)[0]), np.random.default_rng(now.seed)
    best = last(KMeans(now.k, init="random", random_state=now.seed).steps(points.X))
    none = np.zeros(now.k, bool)
    stages = [(best, none, "K-means has stopped here, from a random start.")]
    for _ in range(4):
        more = with_more(points, best, now.m, rng)
        added, *_, grown = KMeans(len(more), init=more).steps(points.X)
        fewer = with_fewer(points, grown.centers, now.k, rng)
        trial = last(KMeans(now.k, init=fewer).steps(points.X))
        dropped = ~(grown.centers[:, None] == fewer).all(axis=2).any(axis=1)
        better = round(trial.cost, 1) < round(best.cost, 1)  # as the caption shows them
        best, verdict = (trial, "Better, so keep it.") if better else (best, "No better: go back.")
        stages += [
            (added, np.arange(len(more)) >= now.k, "Add (ringed) where the cost is high."),
            (grown, dropped, "Run k-means, then find what is least needed (ringed)."),
            (best, none, f"Take away, and run k-means again. {verdict}"),
        ]
    return stages
