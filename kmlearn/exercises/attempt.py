"""Run a learner's function so that nothing it does can hang or crash the check."""

import contextlib
import copy
import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

# The inputs are tiny, so a right answer needs a small fraction of either.
MOST_LINES = 300_000
MOST_SECONDS = 10


class EndlessLoop(BaseException):
    """Not an Exception, so that the learner's `except Exception` cannot swallow it."""


@dataclass
class Attempt:
    """What came of one call."""

    args: tuple  # as the call left them
    value: Any = None
    error: BaseException | None = None
    where: traceback.FrameSummary | None = None  # the learner's last line before the error
    printed: str = ""


def attempt(function: Callable, args: tuple, call: Callable) -> Attempt:
    """Run `call(function, *args)` on a copy of the arguments."""
    result, printed = Attempt(copy.deepcopy(args)), io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
        try:
            result.value = call(_limited(function), *result.args)
        except (Exception, EndlessLoop, SystemExit) as error:
            result.error = error
            frames = traceback.walk_tb(error.__traceback__)
            theirs = [(frame, line) for frame, line in frames if _beside(function, frame)]
            result.where = traceback.StackSummary.extract(theirs)[-1] if theirs else None
    result.printed = printed.getvalue()
    return result


def _beside(function: Callable, frame: FrameType) -> bool:
    """Is this frame running code from the same notebook as the function?"""
    return frame.f_globals is getattr(function, "__globals__", None)


def _limited(function: Callable) -> Callable:
    """Count the lines that the learner's code runs. Unlike an alarm, this works on Windows."""

    def limited(*args: Any, **kwargs: Any) -> Any:
        lines, line, deadline = 0, 0, time.monotonic() + MOST_SECONDS

        def count(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal lines, line
            if not _beside(function, frame):
                return None
            # Stop only where a loop goes round: Python mishandles an error as `except` begins.
            going_round = event == "line" and frame.f_lineno <= line
            lines, line = lines + 1, frame.f_lineno
            # A few slow lines are no loop: a library may be compiling.
            too_long = lines > MOST_LINES or (lines > 200 and time.monotonic() > deadline)
            if too_long and (going_round or event == "call"):
                raise EndlessLoop
            return count

        previous = sys.gettrace()
        sys.settrace(count)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(previous)

    return limited
