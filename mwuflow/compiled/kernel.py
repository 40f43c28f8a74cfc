"""The project's one way to compile a loop.

A kernel fills arrays that it is given and returns scalars; it allocates nothing. Small inputs
run as plain Python until that has cost a second, so a first run on a small graph neither imports
numba nor waits for the compiler. Both ways must give the same bits: there is no fastmath, and a
kernel never mixes a Python float into float32 arithmetic, which numpy and numba round differently.
"""

import functools
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import numpy as np

from mwuflow.arrays import Numbers

Answer = TypeVar("Answer")
Function = TypeVar("Function", bound=Callable[..., Any])

SMALL = 8192  # entries in the longest array of a call that may be interpreted
SMALL_TEXT = 300_000  # the same for scanners, in bytes
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}

# Casts for use in kernels, where a machine integer serves as an `int`.
signed: Any = np.int64
unsigned: Any = np.uint32

log = logging.getLogger("mwuflow")
_unregistered: list[Callable[..., Any]] = []
_compiler = threading.RLock()


class Interpreter:
    """The time that this process may still spend on uncompiled kernels."""

    seconds_left = 1.0


class _Waiting:
    now: tuple[float, float | None] = 0.0, None  # seconds so far, and the start of this wait


def kernel(function: Callable[..., Answer], small: int = SMALL) -> Callable[..., Answer]:
    """Compile `function` when a call first needs it, and cache the code on disk."""
    compiled: Callable[..., Any] | None = None
    numbers = [
        i for i, name in enumerate(function.__code__.co_varnames) if _holds_numbers(function, name)
    ]

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        nonlocal compiled
        if Interpreter.seconds_left > 0 and _longest(args) <= small:
            start = time.perf_counter()
            with np.errstate(all="ignore"):
                answer = _as_compiled(function(*args))
            Interpreter.seconds_left -= time.perf_counter() - start
            return answer
        for place in numbers:
            if args[place].dtype.hasobject:
                return function(*args)  # integers past 64 bits
        if compiled is None:
            Interpreter.seconds_left = 0
            compiled = _dispatcher(function)
        return compiled(*args)

    return call


def _holds_numbers(function: Callable[..., Any], name: str) -> bool:
    return function.__annotations__.get(name) is Numbers


def scanner(function: Callable[..., Answer]) -> Callable[..., Answer]:
    """A kernel that makes one pass over a file's bytes, and so may be interpreted for longer."""
    return kernel(function, small=SMALL_TEXT)


def subroutine(function: Function) -> Function:
    """Let kernels call `function`."""
    _unregistered.append(function)
    return function


@subroutine
def span(first: int, end: int) -> range:
    """A range that numba knows is not negative, which spares a test at every array access."""
    return range(np.uint32(first), np.uint32(end))


def _as_compiled(answer: Any) -> Any:
    """Compiled code returns Python's own numbers, which numpy promotes differently from its own."""
    if isinstance(answer, tuple):
        return tuple(map(_as_compiled, answer))
    return answer.item() if isinstance(answer, np.generic) else answer


def _longest(args: tuple[Any, ...]) -> int:
    sizes = (_longest(a) if isinstance(a, tuple) else getattr(a, "size", 0) for a in args)
    return max(sizes, default=0)


def _dispatcher(function: Callable[..., Any]) -> Callable[..., Any]:
    """numba's function object, which compiles or loads each signature on its first call."""
    with _compiling():
        import numba
        from numba.extending import register_jitable

        from mwuflow.compiled.cache import SealedCache

        while _unregistered:
            register_jitable(**_OPTIONS)(_unregistered[0])
            del _unregistered[0]
        dispatcher = numba.njit(**_OPTIONS)(function)
        if dispatcher is function:  # NUMBA_DISABLE_JIT
            return function
        with suppress(RuntimeError, OSError):  # no folder for the cache can be written
            dispatcher._cache = SealedCache(function)
        afresh, kept = dispatcher._compiler.compile, isinstance(dispatcher._cache, SealedCache)

        def announced(*signature: Any) -> Any:
            _announce(kept)
            return afresh(*signature)

        dispatcher._compiler.compile = announced
        dispatcher.compile = _compiling()(dispatcher.compile)
        return dispatcher


@contextmanager
def _compiling() -> Iterator[None]:
    """Stops `clock`, and holds back a fork: its child would inherit numba's lock for ever."""
    with _compiler:
        _Waiting.now = (waited := _Waiting.now[0]), (start := time.perf_counter())
        try:
            yield
        finally:
            _Waiting.now = waited + time.perf_counter() - start, None


def clock() -> float:
    """Seconds from some moment, without those spent compiling or loading kernels."""
    waited, since = _Waiting.now
    return (since or time.perf_counter()) - waited


@functools.cache
def _announce(kept: bool) -> None:
    later = "Each part is compiled only once" if kept else "Set NUMBA_CACHE_DIR to keep the result"
    log.info(f"Compiling a part of mwuflow for this machine, which takes a few seconds. {later}.")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_compiler.acquire,
        after_in_parent=_compiler.release,
        after_in_child=_compiler.release,
    )
