"""Run independent tasks on several cores.

Kernels release the GIL, so plain Python threads serve; numba's own thread pools survive neither
a fork nor two callers. Tasks are fixed by the problem, so results never depend on the thread count.
"""

import functools
import math
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

MOST_THREADS = 8  # no step has more tasks
_QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]  # cgroups 2 and 1

_threads: ContextVar[int] = ContextVar("threads", default=1)


def cores() -> int:
    """Those that this process may run on, and no more than its container's quota pays for."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min(usable or 1, cpu_quota())))


@functools.cache
def cpu_quota(root: str = "/sys/fs/cgroup") -> float:
    for files in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such cgroup, or "max"
            quota, period = " ".join(Path(root, file).read_text() for file in files).split()
            if int(quota) > 0:
                return int(quota) / int(period)
    return math.inf


class Pool(Executor):
    """Unlike the standard pool, it still serves a thread that outlives the main one."""

    def __init__(self, size: int) -> None:
        self._size, self._started = size, 0
        self._jobs: SimpleQueue[Any] = SimpleQueue()

    def submit(self, task: Callable[..., Any], /, *args: Any, **options: Any) -> Future[Any]:
        job: Any = Future(), functools.partial(task, *args, **options)
        if self._started < self._size:
            with suppress(RuntimeError):  # no more threads may be started
                Thread(target=self._serve, name="mwuflow", daemon=True).start()
                self._started += 1
        (self._jobs.put if self._started else _run)(job)
        return job[0]

    def shutdown(self, wait: bool = False, *, cancel_futures: bool = False) -> None:
        for _ in range(self._started):
            self._jobs.put(None)

    def _serve(self) -> None:
        deque(map(_run, iter(self._jobs.get, None)), maxlen=0)  # holds on to no finished job


def _run(job: tuple[Future[Any], Callable[[], Any]]) -> None:
    future, task = job
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)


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
def _pool() -> Pool:
    return Pool(max(cores(), MOST_THREADS))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
