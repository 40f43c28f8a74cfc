"""The project's one way to compile a loop.

A kernel fills arrays that it is given and returns scalars; it allocates nothing. Small inputs
run as plain Python until that has cost a second, so a first run on a small graph neither imports
numba nor waits for the compiler. Both ways must give the same bits: there is no fastmath, and a
kernel never mixes a Python float into float32 arithmetic, which numpy and numba round differently.
"""

import functools
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

Answer = TypeVar("Answer")
Function = TypeVar("Function", bound=Callable[..., Any])

SMALL = 4096  # entries in the longest array of a call that may be interpreted
SMALL_TEXT = 300_000  # the same for scanners, in bytes
_OBJECT = np.dtype(object)
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}

log = logging.getLogger("mwuflow")
_unregistered: list[Callable[..., Any]] = []
_registering = threading.Lock()


class Interpreter:
    """The time that this process may still spend on uncompiled kernels."""

    seconds_left = 1.0


def kernel(function: Callable[..., Answer], small: int = SMALL) -> Callable[..., Answer]:
    """Compile `function` when a call first needs it, and cache the code on disk."""
    compiled: Callable[..., Any] | None = None

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        nonlocal compiled
        if Interpreter.seconds_left > 0 and _longest(args) <= small:
            start = time.perf_counter()
            with np.errstate(all="ignore"):
                answer = _as_compiled(function(*args))
            Interpreter.seconds_left -= time.perf_counter() - start
            return answer
        for arg in args:
            if type(arg) is np.ndarray and arg.dtype is _OBJECT:
                return function(*args)  # integers past 64 bits
        if compiled is None:
            Interpreter.seconds_left = 0
            compiled = _compile(function)
        return compiled(*args)

    return call


def scanner(function: Callable[..., Answer]) -> Callable[..., Answer]:
    """A kernel that makes one pass over a file's bytes, and so may be interpreted for longer."""
    return kernel(function, small=SMALL_TEXT)


def subroutine(function: Function) -> Function:
    """Let kernels call `function`. Keep it in their file: numba's cache watches no other."""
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


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    with _registering:
        _announce_compiler()
        while _unregistered:
            register_jitable(**_OPTIONS)(_unregistered[0])
            del _unregistered[0]
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder for the cache can be written
        return numba.njit(**_OPTIONS)(function)


@functools.cache
def _announce_compiler() -> None:
    """Log once, at INFO, when a kernel is not in the cache and the user has to wait."""
    from numba.core import event

    class FirstCompilation(event.Listener):
        said = False

        def on_start(self, started: Any) -> None:
            if not self.said and started.data["dispatcher"].__module__.startswith("mwuflow"):
                self.said = True
                log.info(
                    "Compiling for this machine, which takes a few seconds; later runs skip this."
                )

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", FirstCompilation())
