"""Time from a slider's move to the new picture, in JupyterLab in Chromium.

    python -m benchmarks.sliders [WORDS FROM A ROW'S NAME]

Each explorer runs beside what other courses write: `interact`, a new pyplot figure and
scikit-learn, on the same data. The two take turns. Frames count from the very first move.
"""

import statistics
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks import races
from tests.browser import CHROMIUM, jupyterlab

GOAL = 3
MOVES = 36
KERNEL = {"name": "python3", "display_name": "Python 3"}

IMPORTS = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import IntSlider, interact
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
threadpool_limits(1)  # on data this small, more threads only slow scikit-learn down
"""

LESSONS = [import_module(f"{races.__name__}.{file.name}") for file in iter_modules(races.__path__)]
ROWS = [row for lesson in LESSONS for row in lesson.ROWS]

# Press a key on the slider, and wait until a different picture in its cell has loaded.
TIME_ONE_MOVE = """(knob, key) => new Promise(resolve => {
    const cell = knob.closest(".jp-Cell"), old = cell.querySelector(".jp-OutputArea img").src;
    const start = performance.now();
    cell.addEventListener("load", function loaded(event) {
        if (event.target.src == old) return;
        cell.removeEventListener("load", loaded, true);
        resolve(performance.now() - start);
    }, true);
    knob.dispatchEvent(new KeyboardEvent("keydown", {key}));
})"""


def measure(tab, row):
    """Each move's milliseconds: ours, and theirs."""
    tab.run_all()
    label = tab.page.get_by_text(row.slider, exact=True)
    sliders = [tab.show_cell(0).locator(".widget-slider", has=label), tab.show_cell(1)]
    for index in (0, 1):
        tab.show_cell(index).locator(".jp-OutputArea img").wait_for()
    times = [], []
    for move in range(MOVES):
        key = "Left" if move // row.reach % 2 else "Right"
        for slider, record in zip(sliders, times):
            tab.settle()
            record.append(slider.locator(".noUi-handle").first.evaluate(TIME_ONE_MOVE, key))
    return times


def main():
    if not CHROMIUM:
        sys.exit("This needs Chromium or Chrome on the PATH.")
    print(f"Median of {MOVES} moves, with the 90th percentile in brackets. The goal is {GOAL}x.\n")
    print("| Lesson | kmlearn, ms | interact, ms | Sooner by |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as home, jupyterlab(Path(home)) as open_notebook:
        for row in [row for row in ROWS if " ".join(sys.argv[1:]) in row.name]:
            cells = [new_code_cell(row.ours), new_code_cell(IMPORTS + row.theirs)]
            notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
            nbformat.write(notebook, Path(home, "course", "notebooks", "race.ipynb"))
            with open_notebook("race.ipynb", viewport={"width": 1400, "height": 1800}) as tab:
                times = measure(tab, row)
            ours, theirs = map(statistics.median, times)
            slow = [statistics.quantiles(each, n=10)[-1] for each in times]
            figures = f"{ours:.0f} ({slow[0]:.0f}) | {theirs:.0f} ({slow[1]:.0f})"
            print(f"| {row.name} | {figures} | {theirs / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
