"""An analysis as lines of text, for the terminal."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from kmlearn.analysis import Analysis, Prepared
from kmlearn.kmedoids import KMedoids
from kmlearn.step import Step

MEMBERS_SHOWN = 100


def number(value: float, spread: float = np.inf) -> str:
    """Six figures, or more where those would not tell the rows apart, as with timestamps."""
    extra = np.log10(abs(value) / spread) if 0 < spread < abs(value) else 0
    figures = max(6 + int(extra), len(f"{abs(value):.0f}"))
    return f"{value + 0.0:.{min(figures, 15)}g}"


def point(values: Iterable[float], spreads: Iterable[float]) -> str:
    return "(" + ", ".join(map(number, values, spreads)) + ")"


def describe_data(data: Prepared) -> Iterator[str]:
    yield f"Rows used: {len(data.rows):,} of {len(data.table):,}"
    yield "Columns used: " + ", ".join(map(str, data.values))
    for name, why in data.unused.items():
        yield f"Not used: {name} ({why})"
    for note in data.notes:
        yield f"Note: {note}"
    if data.left_out:
        yield "Note: To fill the gaps instead, give --missing median."
    spreads = data.X.std(axis=0)
    if spreads.max() > 10 * spreads[np.ptp(data.X, axis=0) > 0].min(initial=np.inf):
        widest = data.values.columns[spreads.argmax()]
        yield f"Note: {widest!r} varies over ten times as much as another column: see --scale."


def describe_steps(steps: Iterable[Step], data: Prepared) -> Iterator[str]:
    """Each iteration's old centre, new centre and distance; or each swap or split."""
    spreads, old = np.ptp(data.X, axis=0), None
    for step in steps:
        centers = [point(center, spreads) for center in step.centers]
        if old is None:
            yield f"Start: objective {step.cost:.8g}"
            yield from (f"  cluster {j}: {center}" for j, center in enumerate(centers))
        elif step.split:
            yield f"Split {step.iteration}: objective {step.cost:.8g}"
            j, new = step.split.cluster, len(old)
            yield f"  cluster {j}: old {old[j]}  new {centers[j]}"
            yield f"  cluster {new}: split from it, at {centers[new]}"
        elif step.kind == "update" or step.swap:
            yield f"Iteration {step.iteration}" + (", a swap" if step.swap else "")
            for j in [step.swap.cluster] if step.swap else range(len(centers)):
                yield f"  cluster {j}: old {old[j]}  new {centers[j]}  distance {step.moves[j]:.6g}"
        if old and step.kind in ("assign", "swap"):
            yield f"  objective {step.cost:.8g}"
        old = centers


def describe_members(result: Analysis) -> Iterator[str]:
    for j in range(result.model.n_clusters):
        rows = result.data.rows[result.model.labels_ == j] + 1
        more = f" and {len(rows) - MEMBERS_SHOWN:,} more" if len(rows) > MEMBERS_SHOWN else ""
        yield f"Rows in cluster {j}: {' '.join(map(str, rows[:MEMBERS_SHOWN]))}{more}"


def describe_result(result: Analysis, scale: str) -> Iterator[str]:
    model, profile = result.model, result.profile
    medoids = isinstance(model, KMedoids)
    spreads = np.ptp(result.data.values.to_numpy(), axis=0)
    rows = [[j, size, *map(number, center, spreads)] for j, size, *center in profile.itertuples()]
    directions = model.metric == "cosine" and not medoids
    yield f"{'Means' if directions else 'Centres'}, in the file's units:"
    with pd.option_context("display.unicode.east_asian_width", True):  # Chinese is twice as wide
        table = pd.DataFrame(rows, columns=["cluster", *profile]).to_string(index=False)
    yield from table.split("\n")
    if isinstance(model, KMedoids):
        yield "Medoid rows: " + ", ".join(map(str, result.data.rows[model.medoid_indices_] + 1))
    for j, center in enumerate(model.cluster_centers_ if directions else ()):
        yield f"Centre {j}, a direction: ({', '.join(map(number, center))})"
    cost = (
        "SSE" if model.metric == "euclidean" and not medoids else f"sum of {model.metric} distances"
    )
    scaled = "" if scale == "none" else f", after {scale} scaling"
    yield f"Objective ({cost}{scaled}): {model.inertia_:.10g}"
    yield f"Stopped after {model.n_iter_} iteration(s): {model.stop_reason_}"
