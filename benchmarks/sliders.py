"""Time from a slider's move to the new picture, in JupyterLab in Chromium.

    python -m benchmarks.sliders [WORDS FROM A ROW'S NAME]

Each explorer runs beside what other courses write: `interact`, a new pyplot figure and
scikit-learn, on the same data. The two take turns. Frames count from the very first move.
"""

import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from urllib.request import ProxyHandler, build_opener

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from websocket import create_connection

from benchmarks import races
from tests.browser import CHROMIUM, PATIENCE, running_lab, wait_for

GOAL = 3
MOVES = 36
RACE = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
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

FLAGS = ["--headless", "--window-size=1400,1900", "--remote-debugging-port=0", "--no-first-run"]
FLAGS += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FLAGS += ["--disable-gpu", "--disable-quic"]
FLAGS += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []


@contextmanager
def page_at(url, profile):
    """Open Chromium, and yield a function that evaluates JavaScript in its page.

    Not by Playwright: that copies all of a page's traffic, which delays each picture.
    """
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={profile}", url]
    chromium = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    port_file = profile / "DevToolsActivePort"

    def loaded():
        port = port_file.read_text().split()[0]
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/json") as response:
            return [page for page in json.load(response) if "JupyterLab" in page["title"]]

    def evaluate(code):
        asked = {"expression": code, "awaitPromise": True, "returnByValue": True}
        page.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": asked}))
        answer = json.loads(page.recv())
        assert "value" in answer.get("result", {}).get("result", {}), answer
        return answer["result"]["result"]["value"]

    try:
        wait_for(lambda: port_file.exists() and "\n" in port_file.read_text(), "Chromium")
        address = wait_for(loaded, "the page")[0]["webSocketDebuggerUrl"]
        with closing(create_connection(address, PATIENCE, suppress_origin=True)) as page:
            yield evaluate
    finally:
        chromium.terminate()
        chromium.wait()


def measure(lab, home, row):
    """Each move's milliseconds: ours, and theirs."""
    name = secrets.token_hex(4)
    cells = [new_code_cell(row.ours), new_code_cell(IMPORTS + row.theirs)]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, home / "course" / "notebooks" / f"{name}.ipynb")
    url = f"{lab.origin}/lab/workspaces/{name}/tree/notebooks/{name}.ipynb?token={lab.token}"
    with page_at(url, home / name) as evaluate:
        return evaluate(f"({RACE})({json.dumps(row.slider)}, {row.reach}, {MOVES})")


def main():
    if not CHROMIUM:
        sys.exit("This needs Chromium or Chrome on the PATH.")
    print(f"Median of {MOVES} moves, with the 90th percentile in brackets. The goal is {GOAL}x.\n")
    print("| Lesson | kmlearn, ms | interact, ms | Sooner by |\n|---|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        running_lab(Path(home), "course", "--expose-app-in-browser") as lab,
    ):
        for row in [row for row in ROWS if " ".join(sys.argv[1:]) in row.name]:
            times = measure(lab, Path(home), row)
            ours, theirs = map(statistics.median, times)
            slow = [statistics.quantiles(each, n=10)[-1] for each in times]
            figures = f"{ours:.0f} ({slow[0]:.0f}) | {theirs:.0f} ({slow[1]:.0f})"
            print(f"| {row.name} | {figures} | {theirs / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
