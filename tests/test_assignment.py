"""The assignment, worked from the table alone as a student would, comes out as its key says."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from kmlearn import KMeans, scores

SCRIPT = Path(__file__).parents[1] / "docs" / "assignment.py"
make, key = map(runpy.run_path(str(SCRIPT)).get, ["make", "key"])
STUDENTS = [f"s{number}" for number in range(1000, 1030)]


def cluster(X, k):
    return KMeans(k, random_state=0).fit_predict(X)


@pytest.mark.parametrize("student", STUDENTS)
def test_the_lessons_methods_find_the_key_and_skipping_a_step_does_not(student):
    table, truth = make("a phrase", student)
    numbers = table.drop(columns="shop")
    typos, blanks = (numbers > 10 * numbers.median()).any(axis=1), numbers.isna().any(axis=1)
    assert f"typo: {table.index[typos].tolist()}" in key(truth)
    assert f"blank: {table.index[blanks].tolist()}" in key(truth)
    assert (numbers.min() > 0).all()

    shops = dict(list(numbers[~typos & ~blanks].groupby(table["shop"])))
    curves = {
        shop: [scores.silhouette(scale(rows), cluster(scale(rows), k)) for k in range(2, 9)]
        for shop, rows in shops.items()
    }
    other, shop = sorted(curves, key=lambda shop: max(curves[shop]))
    assert max(curves[other]) < 0.5 < max(curves[shop])
    assert np.argmax(curves[other]) == 0  # the trap: it seems to have two groups
    rows, k = shops[shop], np.argmax(curves[shop]) + 2
    assert f"The {shop} shop has {k} groups." in key(truth)

    found, groups = cluster(scale(rows), k), truth["group"][rows.index]
    listed = np.loadtxt(key(truth).splitlines()[-k:])
    for _, members in rows.groupby(found):
        alike = np.isclose(members.mean(), listed[:, 1:], rtol=0.03).all(axis=1)
        assert abs(listed[alike, 0].item() - len(members)) <= 5
    assert adjusted_rand_score(groups, found) > 0.95
    assert adjusted_rand_score(groups, cluster(rows, k)) < 0.7
    dirty = numbers[~blanks & (table["shop"] == shop)]
    assert np.bincount(cluster(scale(dirty), k)).min() <= 2


def test_answers_differ_by_student_and_by_phrase():
    keys = [key(make(phrase, s)[1]) for phrase in ("a phrase", "another") for s in STUDENTS]
    assert len({text.splitlines()[0] for text in keys}) == len(keys)
    assert len({text.splitlines()[2] for text in keys}) == 8  # two shops, and k from 3 to 6


def test_the_command_writes_tables_once_and_gives_the_same_key_again(tmp_path):
    def run(*args):
        command = [sys.executable, SCRIPT, "a phrase", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    first = run("s1000", "s1001", "--tables", "out")
    table, truth = make("a phrase", "s1001")
    assert key(truth) in first.stdout and key(truth) in run("s1001").stdout
    saved = pd.read_csv(tmp_path / "out" / "s1001.csv", index_col="id")
    assert list(saved) == ["shop", "income", "visits", "basket", "distance_km"]
    pd.testing.assert_frame_equal(saved, table)
    assert "exists already" in run("s1000", "--tables", "out").stderr
    assert "only letters" in run("2024/17").stderr
