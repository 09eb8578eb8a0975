from benchmarks.races import Row

SKIPPING = "from kmlearn.explore.scale import explore_skipping\nexplore_skipping().move(step=50)"
SKIPPING_SAME_PANELS = """
from scipy.spatial.distance import cdist
from kmlearn.explore.scale import sample
X = sample("no structure", 4000, 2)
@interact(k=IntSlider(8, min=2, max=24))
def show(k):
    centers, shares = X[np.random.default_rng(0).permutation(1000)[:k]], []
    labels, margins = np.full(len(X), -1), np.zeros(len(X))
    while True:
        before, measured = labels.copy(), margins <= 0
        table = cdist(X[measured], centers)
        labels[measured], margins[measured] = table.argmin(1), np.diff(np.sort(table))[:, 0]
        changed = labels != before
        shares.append((measured.mean(), changed.mean()))
        if not changed.any() or len(shares) > 50:
            break
        old, centers = centers, KMeans(k, init=centers, max_iter=1).fit(X).cluster_centers_
        moves = np.linalg.norm(centers - old, axis=1)
        margins -= np.array([moves[j] + np.delete(moves, j).max() for j in range(k)])[labels]
    _, ax = plt.subplot_mosaic("AAAAABBBB", figsize=(9, 3.8))
    for rows, style in [(~measured, "y."), (measured, "k."), (changed, "rx")]:
        ax["A"].plot(*X[rows].T, style)
    ax["A"].scatter(*centers.T, c=range(k), s=150, edgecolors="k", zorder=3)
    ax["A"].set(xlabel="x1", ylabel="x2")
    ax["B"].plot(100 * np.array(shares), ".-")
    ax["B"].set(xlabel="iteration", ylabel="% of points")
    plt.show()
"""

ROWS = [Row("9 skipping", SKIPPING, SKIPPING_SAME_PANELS)]
