"""A table's clusters, and a photograph's colours."""

from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from kmlearn.plots import clusters
from kmlearn.plots.style import FAINT, GREY

MOST_COLUMNS = 6


def short(name: str, room: int = 32) -> str:
    """A name on one line, cut to fit. A Chinese character takes the room of two letters."""
    name = " ".join(name.split())
    fits = np.cumsum([1 + (east_asian_width(letter) in "WF") for letter in name]) <= room
    return name if fits.all() else name[: fits.sum() - 1] + "…"


def two_columns(
    ax: Axes,
    rows: pd.DataFrame,
    labels: np.ndarray,
    centers: pd.DataFrame,
    names: Sequence[str],
    looks: clusters.Looks,
) -> None:
    """Two columns in their own units. Given one column twice, it goes against the row number."""
    X, C = rows[list(names)].to_numpy(copy=True), centers[list(names)].to_numpy(copy=True)
    if names[0] == names[1]:
        X[:, 1], names = rows.index + 1, [names[0], "row"]
        C[:, 1] = X[:, 1].mean()
    low, high = np.min([*X, *C], axis=0), np.max([*X, *C], axis=0)
    margin = np.where(high > low, 0.06 * (high - low), 1 + abs(low) / 100)
    xlim, ylim = np.c_[low - margin, high + margin]
    ax.set(xlim=xlim, ylim=ylim, xlabel=short(names[0]), ylabel=short(names[1]))
    ax.ticklabel_format(axis="y", scilimits=(-2, 4))  # longer numbers would cover the label
    clusters.points(ax, X, labels, looks)
    clusters.centers(ax, C, looks)


def contrasts(ax: Axes, scores: pd.DataFrame, looks: clusters.Looks) -> None:
    """Each centre's standard score, in the columns where the centres differ most."""
    widest = (scores.max() - scores.min()).round(6).nlargest(MOST_COLUMNS).index
    shown = scores.loc[:, scores.columns.isin(widest)]
    reach = np.ceil(abs(shown.to_numpy()).max() * 1.1 + 0.1)
    ax.set(xlim=(-2.4 * reach, reach), ylim=(shown.shape[1] - 0.4, -0.6), yticks=[])
    ax.set_xticks(reach * np.linspace(-1, 1, 5))
    ax.spines["left"].set_visible(False)
    stagger = np.linspace(-0.2, 0.2, len(shown) + 2)[1:-1] * shown.shape[1] / 3  # so none is hidden
    ax.set_xlabel("centre, in standard deviations from the mean")
    ax.axvline(0, color=GREY, lw=0.8, ls=":")
    if shown.shape != scores.shape:
        ax.set_title(f"The {MOST_COLUMNS} columns that differ most")
    for y, (name, column) in enumerate(shown.items()):
        ax.plot([-reach, reach], [y, y], color=FAINT, lw=1)
        ax.text(-1.06 * reach, y, short(name, 26), ha="right", va="center")
        clusters.centers(ax, np.c_[column, y + stagger], looks)


def photo(ax: Axes, pixels: np.ndarray, title: str) -> None:
    ax.imshow(pixels, interpolation="nearest")
    ax.set_axis_off()
    ax.set_title(title)


def swatches(ax: Axes, colours: Sequence[str], shares: Sequence[float]) -> None:
    """A bar of each colour, as long as its share of the picture."""
    ax.barh(range(len(shares)), shares, color=colours, edgecolor=GREY, linewidth=0.5)
    ax.set(xlim=(0, 10 * np.ceil(max(shares) / 10)), ylim=(len(shares) - 0.4, -0.6), yticks=[])
    ax.set(xlabel="% of pixels", title="Palette")
