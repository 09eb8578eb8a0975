"""What a metric does to the plane, to a centre and to documents."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from kmlearn.checks import as_points
from kmlearn.metrics import METRICS
from kmlearn.plots import clusters
from kmlearn.plots.picture import Picture
from kmlearn.plots.starts import CIRCLE
from kmlearn.plots.style import INK, colour, marker


def territories(ax: Axes, centers: np.ndarray, metric: str) -> None:
    """Tint what is nearest to each centre."""
    if metric == "euclidean":
        clusters.regions(ax, centers)
    else:
        clusters.regions_by(ax, lambda grid: as_points(grid, metric=metric).nearest(centers))


def equally_far(ax: Axes, centers: np.ndarray, metric: str) -> None:
    """Round each centre, the places at distance 1; under cosine, the ray at distance 0."""
    for j, center in enumerate(centers):
        if metric == "cosine":
            line = np.outer([0, 100], center / np.linalg.norm(center))
        else:
            line = center + CIRCLE / METRICS[metric].distances(CIRCLE, np.zeros((1, 2)))
        clusters.dots(ax, line, f"equally far {j}", ls="--", lw=1.1, color=INK, zorder=3)


def word_lists(ax: Axes, lists: Sequence[tuple[int, str, str]]) -> None:
    """A key to the clusters, from each one's look, heading and words."""
    ax.set(xlim=(0, 1), ylim=(6, 0))
    ax.set_axis_off()
    for line, (look, heading, words) in enumerate(lists):
        at = np.array([[-0.12, line + 0.22]])
        style = {"marker": marker(look), "color": colour(look), "ms": 9, "clip_on": False}
        clusters.dots(ax, at, f"key {line}", **style)
        ax.text(-0.07, line + 0.3, heading, weight="bold")
        ax.text(-0.07, line + 0.65, words, size=9, gid=f"words {line}")


def curves(x: ArrayLike, lines: Mapping[str, ArrayLike], name: str) -> Picture:
    """Two costs side by side, each against x, with its lowest point marked."""
    picture = Picture("AB", (800, 220))
    with picture.drawing() as panels:
        for ax, (title, y) in zip(panels.values(), lines.items()):
            curve = np.c_[x, y]
            ax.plot(*curve.T, color=colour(0))
            ax.plot(*curve[curve[:, 1].argmin()], "o", color=INK)
            ax.set(xlabel=name, ylabel=title, xticks=range(int(curve[-1, 0]) + 1))
    return picture
