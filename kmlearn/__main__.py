"""`python -m kmlearn` is the `kmlearn` command, for when the command is not on the PATH."""

from kmlearn.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
