"""When start.py installs, and when it does not. The real install is run by .ci/run."""

import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent


def load(folder, pip_status=0):
    """start.py in `folder`, with its commands recorded instead of run."""
    script = runpy.run_path(str(folder / "start.py"))["main"].__globals__
    commands = []

    def call(command, cwd):
        commands.append(command[2] if command[2] == "venv" else command[-1])
        script["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
        script["PYTHON"].touch()
        return pip_status if command[2] == "pip" else 0

    script["subprocess"] = SimpleNamespace(call=call)
    script["hand_over"] = lambda arguments: commands.append(arguments[1:])
    return script["main"], commands


def commands_for(folder, *arguments):
    main, commands = load(folder)
    main(list(arguments))
    return commands


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course").mkdir()
    for name in ["start.py", "constraints.txt", "pyproject.toml"]:
        shutil.copy(ROOT / name, tmp_path / "course")
    return tmp_path / "course"


FRESH = ["venv", ".[dask]", ["kmlearn", "lab"]]


def test_each_thing_is_installed_once_and_arguments_are_handed_on(folder):
    assert commands_for(folder) == FRESH
    assert commands_for(folder, "--port", "9000") == [["kmlearn", "lab", "--port", "9000"]]
    assert commands_for(folder, "test") == [".[dask,test]", ["pytest"]]
    assert commands_for(folder, "test", "-k", "lab") == [["pytest", "-k", "lab"]]
    assert commands_for(folder) == [["kmlearn", "lab"]]


def test_homework_and_the_site_install_their_own_tools(folder):
    homework = ["kmlearn", "homework", "term 1"]
    assert commands_for(folder, "homework", "term 1") == ["venv", ".[dask,homework]", homework]
    assert commands_for(folder, "site", "pages") == [".[dask,site]", ["pages"]]


def test_new_pins_are_installed(folder):
    commands_for(folder)
    (folder / "constraints.txt").write_bytes(b"numpy==9\n")
    assert commands_for(folder) == FRESH


def test_a_moved_folder_is_installed_again(folder):
    commands_for(folder)
    assert commands_for(folder.rename(folder.with_name("moved"))) == FRESH


def test_a_failed_install_is_begun_again(folder):
    commands_for(folder)
    main, commands = load(folder, pip_status=1)
    with pytest.raises(SystemExit, match="try again"):
        main(["test"])
    assert commands == [".[dask,test]"]
    assert commands_for(folder) == FRESH
