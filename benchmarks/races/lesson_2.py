from benchmarks.races import Row

OURS = "from kmlearn.explore import starts\n"
NINE_BLOBS = """
from kmlearn import datasets
X = np.random.default_rng(0).permutation(datasets.nine_blobs())

def ending(ax, start):
    model = KMeans(len(start), init=start, n_init=1, tol=0).fit(X)
    xs, ys = np.meshgrid(*np.linspace(X.min(0), X.max(0), 200).T)
    ax.contourf(xs, ys, model.predict(np.c_[xs.flat, ys.flat]).reshape(xs.shape), alpha=0.1)
    ax.scatter(*X.T, c=model.labels_, s=12)
    ax.plot(*np.array([start, model.cluster_centers_]).transpose(2, 0, 1), "k.-")
    ax.scatter(*model.cluster_centers_.T, c=range(len(start)), s=150, edgecolors="k")
    ax.set(xlabel="x₁", ylabel="x₂", title="where k-means ends from there")
"""
PLUS_PLUS = """
from sklearn.cluster import kmeans_plusplus

@interact(k=IntSlider(4, min=2, max=12))
def show(k):
    start, _ = kmeans_plusplus(X, k, random_state=0, n_local_trials=1)
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    left.scatter(*X.T, c="grey", s=12)
    left.scatter(*start.T, c=range(k), s=150, edgecolors="k")
    left.set(xlabel="x₁", ylabel="x₂", title="the picks so far")
    ending(right, start)
    plt.show()
"""
CANOPY = """
from scipy.spatial.distance import cdist

@interact(t2=(0.4, 8, 0.2))
def show(t2=2.2):
    table, listed, rows = cdist(X, X), np.ones(len(X), bool), []
    while listed.any():
        rows.append(listed.argmax())
        listed &= table[rows[-1]] >= t2
    picks = sorted(rows, key=lambda row: -(table[row] < 3.6).sum())[:9]
    while len(picks) < 9:
        picks.append(table[picks].min(axis=0).argmax())
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
    left.scatter(*X.T, c=np.where(table[0] < t2, "lightgrey", "k"), s=12)
    left.add_artist(plt.Circle(X[0], 3.6, fill=False, ls="--"))
    left.add_artist(plt.Circle(X[0], t2, fill=False))
    left.set(xlabel="x₁", ylabel="x₂", title="T1 dashed, T2 solid")
    ending(right, X[picks])
    plt.show()
"""

ROWS = [
    Row("2 starts", OURS + "starts.explore_starts('k-means++').move(k=4)", NINE_BLOBS + PLUS_PLUS),
    Row("2 Canopy", OURS + "starts.explore_canopy().move(t2=2.2)", NINE_BLOBS + CANOPY, "T2"),
]
