"""What must hold for notebooks and doctests too, which never load tests/conftest.py."""

import os

import pytest

# Progress bars depend on the clock. Kernels and subprocesses inherit this.
os.environ["TQDM_DISABLE"] = "1"


def pytest_sessionfinish(session):
    """With KMLEARN_NO_SKIPS=1, a run in which anything was skipped fails."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("KMLEARN_NO_SKIPS") == "1" and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nFAILED: tests were skipped, and KMLEARN_NO_SKIPS is set", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
