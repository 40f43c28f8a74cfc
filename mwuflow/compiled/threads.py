"""Run independent tasks on several cores.

Kernels release the GIL, so plain Python threads serve; numba's own thread pools survive neither
a fork nor two callers. Tasks are fixed by the problem, so results never depend on the thread count.
"""

import functools
import math
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from mwuflow.tuning import TUNING

MOST_THREADS = 8  # no step has more tasks
_QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]  # cgroups 2 and 1


class Crew(NamedTuple):
    threads: int | None = None  # by default one for each core
    check: Callable[[], None] = lambda: None


CREW: ContextVar[Crew] = ContextVar("crew", default=Crew())  # noqa: B039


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


def checkpoint() -> None:
    """Long work calls this between stretches. It raises if the work is to stop."""
    CREW.get().check()


def in_parallel(task: Callable[[int], Any], count: int, worth_threads: bool = True) -> list[Any]:
    """`[task(i) for i in range(count)]`. The caller works too, so a busy pool cannot block it."""
    threads, check = CREW.get()
    check()
    if count < 2 or not worth_threads or not (helpers := min(threads or cores(), count) - 1):
        return list(map(task, range(count)))
    waiting, answers = deque(range(count)), [None] * count
    failures: list[BaseException] = []

    def check_all() -> None:
        if failures:
            raise CancelledError
        check()

    def work() -> None:
        token = CREW.set(Crew(1, check_all))
        try:
            while not failures and (i := _next(waiting)) is not None:
                answers[i] = task(i)
        except BaseException as error:
            failures.append(error)
        CREW.reset(token)

    futures = [_pool().submit(work) for _ in range(helpers)]
    work()
    for future in futures:
        while not (future.cancel() or future.done()):
            try:
                future.result()
            except KeyboardInterrupt as error:  # the others must stop before anyone goes on
                failures.append(error)
    if failures:
        raise failures[0]
    return answers


def _next(waiting: deque[int]) -> int | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def parts(count: int) -> list[tuple[int, int]]:
    """Stretches of so many items, for passes that can run side by side."""
    return [(0, count)] if count < 2 * TUNING.part_edges else [(0, count // 2), (count // 2, count)]


def in_parts(loop: Callable[..., Any], count: int, *args: Any) -> list[Any]:
    """Run `loop(first, end, *args)` on each part."""
    if len(spans := parts(count)) == 1:
        return [loop(0, count, *args)]
    return in_parallel(lambda part: loop(*spans[part], *args), len(spans))


@functools.cache
def _pool() -> Pool:
    return Pool(max(cores(), MOST_THREADS))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
