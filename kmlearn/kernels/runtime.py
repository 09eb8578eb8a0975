"""Compiling a kernel, and sharing its rows out among threads."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numba
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

# Work is counted in multiply-adds, of which a core does some five in a nanosecond.
WORTH_SHARING = 2**20  # Below this, waking a thread costs more than it saves.
LARGEST_BLOCK = 2**24  # Python hears the interrupt button only between blocks.


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile `function` when it is first called, and keep the result on disk."""
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # No folder is writable, so each process compiles for itself.
        return numba.njit(function, **options)


def summing_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that may reorder its sums, so that it can add several numbers at once."""
    return kernel(function, fastmath={"reassoc"})


def blocks(n: int, work_per_row: float) -> list[slice]:
    """Cut n rows into blocks. Threads have no say, so their number changes no result."""
    work = n * work_per_row
    if work < WORTH_SHARING:
        return [slice(0, n)]
    count = min(n, 2 * (1 + int(work) // LARGEST_BLOCK))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def in_threads(work: Callable[[slice], T], parts: list[slice]) -> list[T]:
    """`[work(part) for part in parts]`, on every core."""
    if len(parts) == 1 or getattr(_state, "busy", False):
        return [work(part) for part in parts]
    waiting = deque(enumerate(parts))
    results: list[Any] = [None] * len(parts)

    def take_turns() -> None:
        _state.busy = True
        try:
            while turn := _next(waiting):
                results[turn[0]] = work(turn[1])
        finally:
            _state.busy = False
            waiting.clear()  # After an error or an interrupt, the others stop too.

    others = [_pool(os.getpid()).submit(take_turns) for _ in range(min(THREADS, len(parts)) - 1)]
    take_turns()
    for other in others:
        if not other.cancel():
            other.result()
    return results


class OneBlasThread:
    """Inside this context, matrix products start no threads of their own on top of ours."""

    def __init__(self) -> None:
        self.lock, self.users = threading.Lock(), 0
        self.before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self.lock:  # The setting is global, so the first in changes it, the last restores it.
            if not self.users:
                self.before = [(library, library.get_num_threads()) for library in _blas()]
                for library, _ in self.before:
                    library.set_num_threads(1)
            self.users += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.users -= 1
            for library, threads in [] if self.users else self.before:
                library.set_num_threads(threads)


one_blas_thread = OneBlasThread()
_state = threading.local()


def _next(waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # One for each process: a forked child inherits the pool but not its threads.
    return ThreadPoolExecutor(max(THREADS - 1, 1), "kmlearn")


@cache
def _blas() -> list[Any]:
    import scipy.linalg  # noqa: F401  Numba's products use SciPy's BLAS, which must be loaded.

    return ThreadpoolController().select(user_api="blas").lib_controllers
