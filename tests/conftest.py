"""Settings that hold for every test, the doctests and the notebooks included."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Progress bars depend on the clock. Kernels and subprocesses inherit this.
os.environ["TQDM_DISABLE"] = "1"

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


def pytest_sessionfinish(session):
    """With KMLEARN_NO_SKIPS=1, a run in which anything was skipped fails."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("KMLEARN_NO_SKIPS") == "1" and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nFAILED: tests were skipped, and KMLEARN_NO_SKIPS is set", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
