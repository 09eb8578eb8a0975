"""Medoids: the distances that they pay for, their swaps, and the time that they take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator
from numpy.typing import ArrayLike
from pandas import DataFrame

from kmlearn.plots import clusters, runs
from kmlearn.plots.picture import Picture
from kmlearn.plots.style import ACCENT, INK, colour, marker
from kmlearn.step import Step


def globe(ax: Axes, places: np.ndarray) -> None:
    """Frame longitudes and latitudes, so that a kilometre is about as long across as up."""
    shrink = np.cos(np.radians(places[:, 1].mean()))
    clusters.frame(ax, places * [shrink, 1], ("longitude (°E)", "latitude (°N)"))
    ax.set_xlim(*np.divide(ax.get_xlim(), shrink))


def spokes(ax: Axes, X: np.ndarray, labels: np.ndarray, centers: np.ndarray) -> None:
    """The points, each joined to its centre. The lines add up to the total distance."""
    lines = np.stack([X, centers[labels], np.full(X.shape, np.nan)], axis=1)  # NaN lifts the pen
    for j in range(len(centers)):
        own = lines[labels == j].reshape(-1, 2)
        clusters.dots(ax, own, f"spokes {j}", ls="-", lw=0.6, alpha=0.3, color=colour(j), zorder=1)
    clusters.points(ax, X, labels)
    clusters.centers(ax, centers)


def jumps(ax: Axes, old: np.ndarray, new: np.ndarray) -> None:
    """A line from a ring at each old medoid to the one that replaced it."""
    for j in np.flatnonzero((old != new).any(axis=1)):
        ring = {"marker": "o", "markevery": 2, "ms": 10, "mfc": "none", "mew": 2}
        way = np.array([old[j], new[j]])
        clusters.dots(ax, way, f"jump {j}", ls="-", lw=2, color=ACCENT, zorder=4, **ring)


def swaps(costs: Axes, savings: Axes, steps: Sequence[Step], shown: int, name: str) -> None:
    """The cost after each swap up to number `shown`, and how much each one saved."""
    whole = [replace(step, iteration=i) for i, step in enumerate(steps) if step.kind != "stop"]
    runs.costs(costs, whole[: shown + 1], whole, name)
    saved = np.c_[1 : len(whole), -np.diff([step.cost for step in whole])]
    top = runs.round_up(saved[:, 1].max(initial=0))
    savings.set(xlim=costs.get_xlim(), ylim=(-0.06 * top, 1.06 * top), ylabel="saved")
    savings.yaxis.set_major_formatter(runs.SHORT)
    clusters.dots(savings, saved[:shown], "savings", marker="o", ms=4.5, color=INK)
    for ax in (costs, savings):
        ax.set_xlabel("swap")


def depot_map(
    cities: DataFrame, depots: Sequence[int] = (), labels: ArrayLike | None = None
) -> Picture:
    """The cities and, if there are any, their depots by name."""
    places, picture = cities[["longitude", "latitude"]].to_numpy(), Picture(size=(620, 380))
    with picture.drawing() as panels:
        globe(ax := panels["A"], places)
        if labels is None:
            clusters.points(ax, places)
        else:
            spokes(ax, places, np.asarray(labels), places[list(depots)])
        card = {"fc": "white", "ec": "none", "alpha": 0.85, "pad": 1}
        for row in depots:
            x, y = places[row]
            ax.text(x + 1.6, y - 0.5, cities["name"].iloc[row], bbox=card)
    return picture


def curves(tables: Mapping[str, DataFrame], log: bool = False) -> Picture:
    """Two tables side by side, each under the name of what it holds: a line for each column."""
    picture = Picture("AB", (900, 320))
    with picture.drawing() as panels:
        for ax, (name, table) in zip(panels.values(), tables.items()):
            for j, column in enumerate(table):
                ax.plot(table[column].dropna(), marker=marker(j), color=colour(j), label=column)
            if log:
                ax.loglog()
                ax.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
                ax.minorticks_off()
                ax.yaxis.set_major_formatter(runs.SHORT)
            ax.set_ylim(top=ax.get_ylim()[1] * (5 if log else 1.3))  # room for the legend
            ax.set_xticks(table.index, map(str, table.index))
            ax.set(xlabel=table.index.name, ylabel=name)
            ax.legend(ncols=1 + log, loc="upper left")
    return picture
