"""Hypothesis's settings, and the way to the outside data."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference():
    """The folder of outside benchmark sets and real files, which the project cannot ship."""
    folder = os.environ.get("KMLEARN_REFERENCE_DATA")
    if not folder:
        pytest.skip("needs outside data: set KMLEARN_REFERENCE_DATA to its folder")
    if not Path(folder).is_dir():
        pytest.fail(f"KMLEARN_REFERENCE_DATA is {folder}, which is not a folder", pytrace=False)
    return Path(folder)


def pytest_itemcollected(item):
    """Let `-m "not reference"` leave out the tests that need the outside data."""
    if "reference" in getattr(item, "fixturenames", ()):
        item.add_marker("reference")
