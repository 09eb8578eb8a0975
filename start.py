"""Set kmlearn up in .venv, if that is not done yet, and run it.

python3 start.py [DIR] [options]    open the course; the arguments go to `kmlearn lab`
python3 start.py test [options]     run the tests; the arguments go to pytest
python3 start.py homework DIR       write the lessons as assignments, and install nbgrader
python3 start.py site [DIR]         build the course as web pages, by default in build/site

On Windows, type `py` for `python3`.
"""

import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "Scripts" / "python.exe" if os.name == "nt" else VENV / "bin" / "python"
# Written last, so that an install that was cut short is not taken for a finished one.
RECEIPT = VENV / "installed.txt"


def fingerprint():
    """Changes with the pins, and when this folder is moved, which a venv does not survive."""
    pins = (ROOT / "constraints.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return hashlib.sha256(pins + os.fsencode(ROOT)).hexdigest()


def installed_extras():
    if not (RECEIPT.exists() and PYTHON.exists()):
        return set()
    receipt = RECEIPT.read_text(encoding="utf-8").split()
    return set(receipt[1:]) if receipt[:1] == [fingerprint()] else set()


def run(command, advice):
    if subprocess.call(command, cwd=ROOT) != 0:
        sys.exit(f"\nThe set-up stopped at the error above. {advice}")


def install(extras):
    """Make .venv hold the pinned packages, with these extras of pyproject.toml."""
    present = installed_extras()
    if extras <= present:
        return
    print("Installing into .venv. This is done once, and takes a few minutes.", flush=True)
    RECEIPT.unlink(missing_ok=True)
    if not present:
        if VENV.exists():
            shutil.rmtree(VENV)
        # The base interpreter, since this script may have been started from the old .venv.
        python = getattr(sys, "_base_executable", sys.executable)
        run([python, "-m", "venv", VENV], "On Debian or Ubuntu: sudo apt install python3-venv")
    project = f".[{','.join(sorted(extras))}]"
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"]
    run([*pip, "-c", "constraints.txt", "-e", project], "Run the same command to try again.")
    # On Windows, Python before 3.13 misreads a Chinese path in a .pth file. A relative one is safe.
    for link in VENV.glob("**/site-packages/*kmlearn.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent.resolve()), encoding="utf-8")
    RECEIPT.write_text(" ".join([fingerprint(), *sorted(extras | present)]), encoding="utf-8")


def hand_over(arguments):
    """Run .venv's Python in this script's place, so that Ctrl+C is its own to handle."""
    command = [str(PYTHON), *arguments]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    if os.name != "nt":
        os.execv(PYTHON, command)
    process = subprocess.Popen(command)
    while process.returncode is None:
        with contextlib.suppress(KeyboardInterrupt):
            process.wait()
    sys.exit(process.returncode)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"kmlearn needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
    elif arguments[:1] == ["test"]:
        install({"dask", "test"})
        os.chdir(ROOT)
        hand_over(["-m", "pytest", *arguments[1:]])
    elif arguments[:1] == ["homework"]:
        install({"dask", "homework"})
        hand_over(["-m", "kmlearn", *arguments])
    elif arguments[:1] == ["site"]:
        install({"dask", "site"})
        hand_over([str(ROOT / "website" / "build.py"), *arguments[1:]])
    else:
        install({"dask"})
        hand_over(["-m", "kmlearn", "lab", *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to start again.")
