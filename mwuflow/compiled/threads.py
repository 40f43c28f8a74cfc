"""Run independent tasks on several cores.

Kernels release the GIL, so plain Python threads serve; numba's own thread pools survive neither
a fork nor two callers. Tasks are fixed by the problem, so results never depend on the thread count.
"""

import functools
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

MOST_THREADS = 8  # no step has more tasks

_threads: ContextVar[int] = ContextVar("threads", default=1)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Let `in_parallel` use this many threads here; by default one for each core."""
    token = _threads.set(min(count or cores(), MOST_THREADS))
    try:
        yield
    finally:
        _threads.reset(token)


def in_parallel(task: Callable[[int], Any], count: int) -> list[Any]:
    """`[task(i) for i in range(count)]`. The caller works too, so a busy pool cannot block it."""
    helpers = min(_threads.get(), count) - 1
    if helpers < 1:
        return [task(i) for i in range(count)]
    waiting, answers = deque(range(count)), [None] * count

    def work() -> None:
        while True:
            try:
                i = waiting.popleft()
            except IndexError:
                return
            answers[i] = task(i)

    futures = []
    try:
        for _ in range(helpers):
            futures.append(_pool().submit(work))
        work()
    finally:
        waiting.clear()
        for future in futures:
            if not future.cancel():
                future.result()
    return answers


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(cores(), MOST_THREADS), thread_name_prefix="mwuflow")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
