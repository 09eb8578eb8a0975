"""Inputs for the benchmarks: generated from a seed, or shipped inside scikit-learn."""

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits, load_sample_image
from sklearn.feature_extraction.text import TfidfTransformer


def make(kind, n, d, k, rng):
    """n rows of d columns. "blobs" has k overlapping groups; "apart" has k well-separated ones."""
    if kind == "uniform":
        return rng.random((n, d))
    if kind in ("blobs", "apart"):
        spread = (1 if kind == "blobs" else 4) * 4 * k ** (1 / d) / np.sqrt(d)
        centers = rng.uniform(-spread, spread, (k, d))
        return centers[rng.integers(k, size=n)] + rng.normal(size=(n, d))
    if kind == "embedded":  # Like embeddings: many columns, of which few directions matter.
        return make("blobs", n, 12, k, rng) @ rng.normal(size=(12, d)) + rng.normal(size=(n, d))
    if kind == "photo":
        name = rng.choice(["china.jpg", "flower.jpg"])
        return rng.permutation(load_sample_image(name).reshape(-1, 3))[:n].astype(float)
    if kind == "digits":
        return np.ascontiguousarray(load_digits().data[:n])
    if kind == "documents":
        return documents(n, d, k, rng)
    raise ValueError(kind)


def documents(n, words, topics, rng, length=150):
    """Unit TF-IDF rows. Words follow Zipf's law, a third of them in the order of a topic."""
    odds = 1 / np.arange(1, words + 1)
    drawn = rng.choice(words, (n, length), p=odds / odds.sum())
    orders = np.array([rng.permutation(words) for _ in range(topics)])
    topical = length // 3
    drawn[:, :topical] = orders[rng.integers(topics, size=(n, 1)), drawn[:, :topical]]
    places = np.repeat(np.arange(n, dtype=np.int32), length), drawn.ravel().astype(np.int32)
    counts = sparse.csr_array((np.ones(drawn.size), places), shape=(n, words))
    return TfidfTransformer().fit_transform(counts)
