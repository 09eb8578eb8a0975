import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("switch", "options", "status"), [("", [], 0), ("1", [], 1), ("1", ["-n", "1"], 1)]
)
def test_the_switch_turns_a_skip_into_a_failure(switch, options, status, tmp_path):
    shutil.copy(Path(__file__).resolve().parent.parent / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_bytes(b"import pytest\ndef test_it(): pytest.skip('why')\n")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=os.environ | {"KMLEARN_NO_SKIPS": switch},
        capture_output=True,
    )
    assert b"1 skipped" in run.stdout
    assert run.returncode == status
