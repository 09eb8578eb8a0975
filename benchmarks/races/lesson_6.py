from benchmarks.races import Row

OURS = "from kmlearn.explore.choosing_k import explore_silhouettes\nexplore_silhouettes(k=2)"
THEIRS = """
from sklearn.metrics import silhouette_samples
from kmlearn.explore.choosing_k import sample
X = sample("clear")

@interact(k=IntSlider(2, min=2, max=8))
def show(k):
    model = KMeans(k, n_init=10, random_state=0).fit(X)
    values = silhouette_samples(X, model.labels_)
    _, (plane, bars) = plt.subplots(1, 2, figsize=(9, 4))
    plane.scatter(*X.T, c=model.labels_, s=20)
    plane.scatter(*model.cluster_centers_.T, c=range(k), s=150, edgecolors="k")
    plane.set(xlabel="x1", ylabel="x2")
    top = 0
    for j in range(k):
        own = np.sort(values[model.labels_ == j])
        bars.fill_betweenx(top + np.arange(len(own)), own)
        top += len(own) + 4
    bars.axvline(values.mean(), ls="--")
    bars.set(xlim=(-0.3, 1), yticks=[], xlabel="silhouette", ylabel="points, by cluster")
    plt.show()
"""

ROWS = [Row("6 silhouettes", OURS, THEIRS)]
