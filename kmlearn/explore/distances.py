"""Lesson 3's explorers: regions and costs under each metric, and documents."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from kmlearn import KMeans, datasets
from kmlearn.explore.controls import Counter, Handles, Stepper, choice, slider
from kmlearn.explore.explorer import Controls, Explorer, Now
from kmlearn.metrics import METRICS, mean, median, unit_rows
from kmlearn.plots import clusters, distances, runs
from kmlearn.plots.picture import Panels
from kmlearn.plots.style import ACCENT, SteadyColours
from kmlearn.step import Step

COSTS = {"euclidean": "SSE", "manhattan": "sum of distances", "cosine": "sum of 1 − cos"}
CENTERS = {"its own": None, "mean": mean, "median": median}


@cache
def load(name: str) -> np.ndarray:
    if name == "four blobs":
        return datasets.blobs()
    rng = np.random.default_rng(0)
    angles = np.radians(np.resize([12, 45, 78], 180) + rng.normal(0, 4, 180))
    lengths = 1 + 11 * rng.random((180, 1)) ** 2  # many short, a few long
    return lengths * np.c_[np.cos(angles), np.sin(angles)]


def explore_metrics(
    metric: str = "euclidean", center: str = "its own", *, seed: int = 2, at_end: bool = False
) -> Explorer:
    """Drag the centres under each metric, and run k-means with its own centre or another."""
    controls = {
        "data": choice("data", ["three rays", "four blobs"]),
        "metric": choice("metric", COSTS, metric),
        "center": choice("centre", CENTERS, center),
        "k": slider("k", 2, 8, 3),
        "seed": Counter("New start", seed),
        "step": Stepper(at_end),
        "start": Handles("Start of centre"),
    }
    return Explorer(controls, draw, fit=fit, adjust=adjust, layout="AAABB", size=(900, 380))


def adjust(controls: Controls, changed: set[str]) -> None:
    controls["center"].disabled = controls["metric"].value == "cosine"
    if controls["center"].disabled:
        controls["center"].value = "its own"
    if changed & {"data", "seed", "k"}:
        k, start = controls["k"].value, controls["start"]
        kept = start.value[: 0 if changed & {"data", "seed"} else k]
        X = load(controls["data"].value)
        far = X[np.linalg.norm(X, axis=1) > 4]  # Near the origin, the discs would hide each other.
        rows = np.random.default_rng(controls["seed"].value).permutation(far)
        start.value = np.vstack([kept, rows[len(kept) : k]])


def fit(now: Now) -> list[Step]:
    metric = METRICS[now.metric]
    metric = replace(metric, center=CENTERS[now.center] or metric.center)
    # A mismatched pair may go round in circles.
    return list(KMeans(now.k, init=now.start, metric=metric, max_iter=50).steps(load(now.data)))


def draw(panels: Panels, now: Now) -> str:
    ax, X, so_far = panels["A"], load(now.data), now.run[: now.step + 1]
    step, name = so_far[-1], COSTS[now.metric]
    # A cosine centre is only a direction, so draw it as far out as its start was put.
    scale = np.linalg.norm(now.start, axis=1)[:, None] if now.metric == "cosine" else 1
    assigned = next(step for step in reversed(so_far) if step.kind == "assign")
    clusters.frame(ax, np.vstack([X, (0, 0)]))
    distances.territories(ax, assigned.centers, now.metric)
    clusters.points(ax, X, step.labels)
    distances.equally_far(ax, step.centers * scale, now.metric)
    clusters.trails(ax, np.array([now.start, *(step.centers * scale for step in so_far)]))
    clusters.centers(ax, step.centers * scale)

    runs.costs(panels["B"], so_far, now.run, name)
    costs = [step.cost for step in now.run]
    panels["B"].set_ylim(0.98 * min(costs), 1.02 * max(costs))  # From 0, a rise would not show.
    curve = np.array([(i / 2, step.cost) for i, step in enumerate(so_far)])
    rises = curve[1:][np.diff(curve[:, 1]) > 1e-9]
    clusters.dots(panels["B"], rises, "rises", marker="^", ms=10, color=ACCENT, zorder=5)
    story = f"Iteration {step.iteration}, {step.kind}: {name} {step.cost:,.2f}."
    if len(rises):
        story += f" Updates that raised it (▲): {len(rises)}."
    return story + (f" Stopped: {step.stop_reason}." if step.stop_reason else "")


@cache
def speeches() -> tuple[pd.DataFrame, np.ndarray, dict[str, Any]]:
    """Each address's year and length, the vocabulary, and sparse rows under each weighting."""
    table = datasets.addresses()
    counter = CountVectorizer(stop_words="english", token_pattern="[a-z]{3,}", min_df=5)
    counts = counter.fit_transform(table["text"])
    rows = {"counts": counts, "TF-IDF": TfidfTransformer(norm=None).fit_transform(counts)}
    facts = table[["year"]].assign(length=table["text"].str.split().str.len())
    return facts, counter.get_feature_names_out(), rows


@cache
def fit_speeches(weighting: str, metric: str, k: int) -> KMeans:
    rows = speeches()[2][weighting].astype(float)
    if metric == "euclidean, unit rows":
        rows, metric = unit_rows(rows), "euclidean"
    return KMeans(k, init="k-means++", metric=metric, n_init=5, random_state=0).fit(rows)


def explained(facts: pd.DataFrame, labels: np.ndarray) -> pd.Series:
    """The share of each column's variance that lies between the clusters, from 0 to 1."""
    return facts.groupby(labels).transform("mean").var() / facts.var()


def explore_documents() -> Explorer:
    """Cluster the addresses by their words, and see them by year and length."""
    controls = {
        "weighting": choice("weighting", ["counts", "TF-IDF"]),
        "metric": choice("metric", ["euclidean", "cosine", "euclidean, unit rows"]),
        "k": slider("k", 2, 6, 4),
    }
    steady = SteadyColours()

    def draw(panels: Panels, now: Now) -> str:
        (facts, words, _), model = speeches(), fit_speeches(now.weighting, now.metric, now.k)
        labels, centers, looks = model.labels_, model.cluster_centers_, steady(model.labels_)
        clusters.points(panels["A"], facts.to_numpy() / (1, 1000), labels, looks)
        panels["A"].set(xlim=(1780, 2035), ylim=(0, 35), xlabel="year", ylabel="thousands of words")
        key = []
        for j in np.argsort(facts["year"].groupby(labels).mean().to_numpy()):
            years, excess = facts["year"][labels == j], centers[j] - centers.mean(axis=0)
            top = words[np.argsort(-excess)[:4]]
            key.append(
                (looks[j], f"{len(years)} from {years.min()} to {years.max()}", ", ".join(top))
            )
        distances.word_lists(panels["B"], key)
        year, length = explained(facts, labels)
        story = (
            f"The clusters explain {year:.0%} of the variance in year, and {length:.0%} in length."
        )
        return story + (f" Cohesion {model.cohesion_:.1f}." if now.metric == "cosine" else "")

    return Explorer(controls, draw, layout="AAABB")
