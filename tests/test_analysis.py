import numpy as np
import pandas as pd
import pytest

from kmlearn.analysis import METHODS, SCALES, analyse, prepare
from kmlearn.columns import looks_like_id

TABLE = pd.DataFrame(
    {
        "CustomerID": [17, 4, 99, 23, 8, 61, 5],
        "name": list("abcdefg"),
        "x": [0, 1, 2, None, 100, 101, 102],
        "same": 0.1,
        "cluster": [3, 3, 3, 3, 1, 1, 1],
    },
    index=[9, 9, 7, 6, 5, 4, 3],
)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("method", METHODS)
def test_profiles_are_in_the_original_units(method, scale):
    profile = analyse(TABLE, 2, method=method, scale=scale).profile.sort_values("x")
    assert list(profile) == ["size", "x", "same"]
    np.testing.assert_allclose(profile, [[3, 1, 0.1], [3, 101, 0.1]])


def test_every_row_is_kept_and_an_old_cluster_column_too():
    labelled = analyse(TABLE, 2).labelled
    pd.testing.assert_frame_equal(labelled.iloc[:, :-1], TABLE)
    labels = labelled["cluster (2)"].fillna(-1).tolist()
    assert labels in ([0, 0, 0, -1, 1, 1, 1], [1, 1, 1, -1, 0, 0, 0])


@pytest.mark.parametrize(("missing", "filled"), [("median", 2), ("mean", 4)])
def test_filling(missing, filled):
    data = prepare(b"x\n1\n?\n2\n9\n", missing=missing)
    assert data.X.ravel().tolist() == [1, filled, 2, 9]


@pytest.mark.parametrize(("scale", "X"), [("standard", [-1, 1]), ("range", [0, 1])])
def test_scaling(scale, X):
    assert prepare(b"10\n30\n", scale=scale).X.ravel().tolist() == X


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("user_id", [7, 7, 3], True),
        ("学号", [2024001, 2024017], True),
        ("No.", [3, 9], True),
        ("column 1", range(5), True),
        ("column 1", [*range(30, 0, -1)], True),
        ("column 1", [1, 2, 4, 5, 7, 8, 9, 12, 13, 14], True),
        ("NO", [3, 9, 3], False),
        ("humid", [3, 9, 4], False),
        ("ACID", [3, 9, 4], False),
        ("id", [0.5, 1.5], False),
        ("age", [20, 31, 45, 46, 70], False),
    ],
)
def test_ids(name, values, expected):
    assert looks_like_id(pd.Series(values, name=name)) is expected


def test_an_id_is_used_only_when_asked_for_and_then_with_a_note():
    assert prepare(TABLE).unused["CustomerID"] == "it looks like an id"
    data = prepare(TABLE, columns=["CustomerID", "3"])
    assert list(data.values) == ["CustomerID", "x"]
    assert "'CustomerID' is used, but may be an id" in data.notes[0]


def test_zero_padded_numbers_can_be_asked_for():
    assert prepare(b"month,x\n01,1\n?,2\n12,3\n", ["month"]).X.ravel().tolist() == [1, 12]


def test_jaccard_takes_the_yes_no_columns():
    result = analyse(b"a,b,legs\nyes,0,4\nYes,0,2\nno,1,0\n", 2, metric="jaccard")
    assert result.profile.sort_values("size").to_numpy().tolist() == [[1, 0, 1], [2, 1, 0]]
    assert list(result.data.unused) == ["legs"]


def test_a_cosine_profile_is_the_mean_of_the_rows():
    profile = analyse(b"10,0\n30,0\n0,7\n", 2, metric="cosine").profile
    assert profile.sort_values("size").to_numpy().tolist() == [[1, 0, 7], [2, 20, 0]]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"a,b\n1,2\n", {"columns": ["c"]}, "no column 'c'.*'a', 'b'"),
        (b"a,b\n1,2\nx,3\n4,5\n", {"columns": ["a"]}, "row 2 holds 'x'"),
        (b"a,b\nx,y\n", {}, "No column to cluster on.*holds text"),
        (b"a,b\n1,?\n?,2\n", {}, "Every row has missing values.*--missing"),
        (b"a,b\n1,2\ninf,2\n", {}, "Row 2 of column 'a' is infinite"),
        (b"a,b\n?,2\n0,0\n1,1\n", {"metric": "cosine"}, "Row 2 is all zeros"),
        (b"a,b\n1,2\n", {"scale": "z"}, "scale='z' is not known"),
    ],
)
def test_errors_name_the_cause(content, options, message):
    with pytest.raises(ValueError, match=message):
        analyse(content, 1, **options)
