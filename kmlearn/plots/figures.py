"""Still figures that a lesson shows with one call."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase as LETTERS

import numpy as np
from numpy.typing import ArrayLike

from kmlearn.plots import clusters, runs
from kmlearn.plots.picture import Picture
from kmlearn.plots.style import colour
from kmlearn.step import Step

Names = Sequence[str]


def scatter(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    names: Names = ("x₁", "x₂"),
) -> Picture:
    """Points in the plane, with their clusters and centres if there are any."""
    X, picture = np.asarray(X, float), Picture(size=(620, 320))
    with picture.drawing() as panels:
        clusters.frame(panels["A"], X, names)
        clusters.points(panels["A"], X, None if labels is None else np.asarray(labels))
        if centers is not None:
            clusters.centers(panels["A"], np.asarray(centers, float))
    return picture


def side_by_side(
    X: ArrayLike, groupings: Mapping[str, ArrayLike], names: Names = ("x₁", "x₂")
) -> Picture:
    """The same points grouped in several ways, each under its title."""
    X, picture = np.asarray(X, float), Picture(LETTERS[: len(groupings)], (900, 300))
    with picture.drawing() as panels:
        for ax, (title, labels) in zip(panels.values(), groupings.items()):
            clusters.frame(ax, X, names)
            clusters.points(ax, X, np.asarray(labels))
            ax.set_title(title)
    return picture


def half_steps(X: np.ndarray, steps: Sequence[Step], names: Names = ("x₁", "x₂")) -> Picture:
    """The first four half-steps of a run."""
    picture = Picture("AB;CD", (800, 340))
    with picture.drawing() as panels:
        for i, (ax, step) in enumerate(zip(panels.values(), steps)):
            runs.plane(ax, X, steps[0].centers, steps[: i + 1], names)
            ax.set_title(f"{i + 1}. {step.kind}: SSE {step.cost:g}")
    return picture


def histogram(values: ArrayLike, name: str, counted: str = "runs") -> Picture:
    """How often each value came up."""
    picture = Picture(size=(620, 250))
    with picture.drawing() as panels:
        panels["A"].hist(values, bins=40, color=colour(0))
        panels["A"].set(xlabel=name, ylabel=counted)
    return picture
