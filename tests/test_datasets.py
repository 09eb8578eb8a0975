import numpy as np
import pytest
from sklearn.cluster import KMeans

from kmlearn import datasets


def test_blobs_are_interleaved_around_four_corners():
    X = datasets.blobs().reshape(20, 4, 2)
    assert np.allclose(X.mean(axis=0), [[3, 3], [-3, 3], [3, -3], [-3, -3]], atol=0.6)
    assert np.allclose(X.std(axis=0), 1, atol=0.4)


def test_some_random_starts_on_the_blobs_end_badly_and_most_do_not():
    runs = [KMeans(4, init="random", n_init=1, random_state=seed) for seed in range(60)]
    costs = np.array([run.fit(datasets.blobs()).inertia_ for run in runs])
    assert 0.05 < np.mean(costs > 2 * costs.min()) < 0.5


def test_penguins_keep_their_missing_values():
    table = datasets.penguins()
    assert table.shape == (344, 8)
    assert table[["body_mass_g", "sex"]].isna().sum().tolist() == [2, 11]


def test_cities_are_distinct_places_in_china():
    table = datasets.cities()
    assert len(table) == 500
    assert table["population"].is_monotonic_decreasing
    assert table["latitude"].between(18, 54).all() and table["longitude"].between(73, 135).all()
    assert not table.duplicated(["latitude", "longitude"]).any()
    chinese = table.set_index("name")["chinese_name"]
    assert chinese[["Shenzhen", "Changchun", "Harbin"]].tolist() == ["深圳", "长春", "哈尔滨"]


def test_addresses_are_whole_and_in_order():
    table = datasets.addresses()
    assert len(table) == 237 and table["year"].is_monotonic_increasing
    assert set(table["delivery"]) == {"spoken", "written"}
    lincoln = table.set_index("year").loc[1862]
    assert lincoln["president"] == "Abraham Lincoln"
    assert "dogmas of the quiet past" in lincoln["text"]
    assert not table["text"].str.contains("[Laughter]", regex=False).any()


def test_zoo_has_the_published_classes():
    table = datasets.zoo()
    assert table["type"].value_counts().tolist() == [41, 20, 13, 10, 8, 5, 4]
    traits = table.drop(columns=["animal", "legs", "type"])
    assert traits.shape == (101, 15) and set(np.unique(traits)) == {0, 1}


def test_an_unknown_file_is_told_the_choices():
    with pytest.raises(FileNotFoundError, match="'penguin.csv'.*'penguins.csv'"):
        datasets.path("penguin.csv")


@pytest.mark.parametrize("shape", datasets.SHAPES.values(), ids=datasets.SHAPES)
@pytest.mark.parametrize("n", [1, 7, 300, 1001])
def test_shapes_have_n_rows_that_depend_only_on_the_seed(shape, n):
    X = shape(n=n, seed=3)
    assert X.shape == (n, 2) and np.isfinite(X).all()
    assert np.array_equal(X, shape(n=n, seed=3))
    assert not np.array_equal(X, shape(n=n, seed=4))
