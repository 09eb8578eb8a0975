"""A whole analysis of a table: columns, missing values, scaling, fitting and profiles.

>>> table = pd.DataFrame({"id": [1, 2, 3, 4, 5], "age": [20, 22, None, 60, 64]})
>>> result = analyse(table, k=2, scale="standard")
>>> result.data.unused
{'id': 'it looks like an id'}
>>> result.profile.sort_values("age").to_numpy().round(6).tolist()
[[2.0, 21.0], [2.0, 62.0]]
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from kmlearn.base import Clusterer
from kmlearn.bisecting import BisectingKMeans
from kmlearn.checks import as_metric, one_of
from kmlearn.columns import (
    as_numbers,
    cautions,
    find_columns,
    names_rows,
    unused_columns,
    why_unused,
)
from kmlearn.kmeans import KMeans
from kmlearn.kmedoids import KMedoids
from kmlearn.tables import TableFile, open_table, save_table
from kmlearn.tables.saving import add_clusters
from kmlearn.tables.sources import option

MISSING_RULES = ("drop", "median", "mean")
SCALES = ("none", "standard", "range")
METHODS: dict[str, tuple[Any, dict[str, str]]] = {
    "kmeans": (KMeans, {}),
    "kmedoids": (KMedoids, {}),
    "pam": (KMedoids, {"method": "pam"}),
    "alternate": (KMedoids, {"method": "alternate"}),
    "bisecting": (BisectingKMeans, {}),
}


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """The part of a table that is clustered. `X` is `(values - offset) / spread`."""

    table: pd.DataFrame
    file: TableFile | None
    rows: Array  # positions in the table
    values: pd.DataFrame  # in the original units, with any gaps filled
    offset: Array
    spread: Array
    X: Array
    unused: dict[Any, str]  # the other columns, each with its reason
    notes: list[str]

    @property
    def left_out(self) -> int:
        return len(self.table) - len(self.rows)


def prepare(
    source: Any,
    columns: Iterable[Any] | None = None,
    missing: str = "drop",
    scale: str = "none",
    yes_no: bool = False,
) -> Prepared:
    """Make a DataFrame, a `TableFile`, a path or a file's bytes ready for clustering."""
    one_of("missing", missing, MISSING_RULES)
    one_of("scale", scale, SCALES)
    if not isinstance(source, pd.DataFrame | TableFile):
        source = open_table(source)
    file, table = (source, source.table) if isinstance(source, TableFile) else (None, source)
    if not table.columns.is_unique:
        raise ValueError("Two columns have the same name. Rename one.")
    values, unused = chosen_values(table, columns, yes_no)
    notes = [*(file.notes if file else ()), *cautions(values)]
    values = without_gaps(values, missing, notes)
    offset, spread = scaling(values.to_numpy(), scale)
    X = np.ascontiguousarray((values.to_numpy() - offset) / spread)
    return Prepared(table, file, values.index.to_numpy(), values, offset, spread, X, unused, notes)


def chosen_values(
    table: pd.DataFrame, columns: Iterable[Any] | None, yes_no: bool
) -> tuple[pd.DataFrame, dict[Any, str]]:
    if columns is None:
        unused = unused_columns(table, yes_no)
        if table.shape[1] == 1 and table.iloc[:, 0].dtype.kind in "iuf":
            unused = {}  # an id would have nothing to identify
    else:
        columns = find_columns(table, columns)
        unused = {name: "it was not chosen" for name in table if name not in columns}
    values = {name: as_numbers(table[name]) for name in columns or table if name not in unused}
    if not values:
        reasons = "; ".join(f"{name!r}: {why}" for name, why in list(unused.items())[:5])
        raise ValueError(f"No column to cluster on ({reasons}). See {option('columns', 'NAME')}.")
    for name, numbers in values.items():
        if numbers is None or numbers.isna().all():
            raise ValueError(f"Cannot cluster on column {name!r}: {why_unused(table[name])}.")
        if np.isinf(numbers).any():
            raise ValueError(
                f"Row {np.isinf(numbers).argmax() + 1} of column {name!r} is infinite. "
                f"Mend it, or give {option('na_values', 'inf')}."
            )
    return pd.DataFrame(values).reset_index(drop=True), unused


def without_gaps(values: pd.DataFrame, missing: str, notes: list[str]) -> pd.DataFrame:
    gaps = values.isna().sum()
    if not gaps.any():
        return values
    if missing != "drop":
        notes.append(f"Filled {gaps.sum():,} missing value(s) with their column's {missing}.")
        return values.fillna(values.agg(missing))
    complete = values.dropna()
    where = f"most are in {gaps.idxmax()!r}."
    if complete.empty:
        advice = f"Leave that column out, or fill them: {option('missing', 'median')}."
        raise ValueError(f"Every row has missing values; {where} {advice}")
    notes.append(f"Left out {len(values) - len(complete):,} row(s) with missing values; {where}")
    return complete


def scaling(values: Array, scale: str) -> tuple[Array, Array]:
    """What to subtract from each column, and what to divide it by."""
    low, width = values.min(axis=0), np.ptp(values, axis=0)
    if scale == "none":
        return np.zeros_like(low), np.ones_like(low)
    offset, spread = (low, width) if scale == "range" else (values.mean(axis=0), values.std(axis=0))
    return np.where(width > 0, offset, low), np.where(width > 0, spread, 1.0)


def make_model(k: int, method: str = "kmeans", seed: int = 0, **parameters: Any) -> Clusterer:
    estimator, fixed = METHODS[one_of("method", method, METHODS)]
    return estimator(k, random_state=seed, **fixed, **parameters)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A fitted model, read in the table's own terms."""

    data: Prepared
    model: Clusterer

    @property
    def labels(self) -> pd.Series:
        """The cluster of each row of the table; missing for a row that was left out."""
        labels = pd.Series(self.model.labels_, self.data.rows, dtype="Int64", name="cluster")
        return labels.reindex(range(len(self.data.table))).set_axis(self.data.table.index)

    @property
    def profile(self) -> pd.DataFrame:
        """Each cluster's size and centre, in the original units.

        A cosine centre is a direction and has no units, so the mean of its rows stands for it.
        """
        data, model = self.data, self.model
        if isinstance(model, KMedoids):
            centers = data.values.to_numpy()[model.medoid_indices_]
        elif model.metric == "cosine":
            centers = data.values.groupby(model.labels_).mean().to_numpy()
        else:
            centers = model.cluster_centers_ * data.spread + data.offset
        profile = pd.DataFrame(centers, columns=data.values.columns).rename_axis("cluster")
        size = "size" if "size" not in profile else "size (rows)"
        profile.insert(0, size, np.bincount(model.labels_), allow_duplicates=True)
        return profile

    def examples(self, count: int = 3) -> list[str]:
        """For each cluster, the rows nearest its centre: by name or id if they have one."""
        data, model, named = self.data, self.model, []
        unused = (data.table[name] for name in data.unused)
        names = next(filter(names_rows, unused), None)
        for j, center in enumerate(model.cluster_centers_):
            members = np.flatnonzero(model.labels_ == j)
            distances = as_metric(model.metric).distances(data.X[members], center[None])
            rows = data.rows[members[distances[:, 0].argsort(kind="stable")[:count]]]
            shown = [f"row {row + 1}" for row in rows] if names is None else names.iloc[rows]
            named.append(", ".join(map(str, shown)))
        return named

    @property
    def labelled(self) -> pd.DataFrame:
        """Every row of the table, with a new column of clusters."""
        return add_clusters(self.data.table, self.labels)

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the labelled table. Cells that came from a file are written as they were typed."""
        save_table(self.data.file or self.data.table, path, self.labels, overwrite=overwrite)


def fit(data: Prepared, model: Clusterer) -> Analysis:
    # The model would say so too, but it would not count the rows that were left out.
    if model.metric == "cosine" and not data.X.any(axis=1).all():
        row = data.rows[data.X.any(axis=1).argmin()]
        raise ValueError(f"Row {row + 1} is all zeros, so it has no cosine. Choose another metric.")
    return Analysis(data, model.fit(data.X))


def analyse(
    source: Any,
    k: int,
    *,
    columns: Iterable[Any] | None = None,
    missing: str = "drop",
    scale: str = "none",
    method: str = "kmeans",
    seed: int = 0,
    **parameters: Any,
) -> Analysis:
    """Prepare a table and cluster it. Further parameters, such as `metric`, go to the estimator."""
    model = make_model(k, method, seed, **parameters)
    return fit(prepare(source, columns, missing, scale, yes_no=model.metric == "jaccard"), model)
