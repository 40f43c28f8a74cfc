"""Signals that arrive at a bad moment. A handler of the user's own is always left alone."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class _Terminated(BaseException):
    pass


@contextmanager
def tidy_when_terminated() -> Iterator[None]:
    """SIGTERM still ends the process, but only once the block has cleaned up after itself."""
    arrived = []

    def unwind(*_: object) -> None:
        arrived.append(True)
        raise _Terminated

    try:
        with handling(signal.SIGTERM, signal.SIG_DFL, unwind):
            yield
    finally:
        if arrived:
            signal.raise_signal(signal.SIGTERM)


@contextmanager
def handling(number: int, usual: Any, handler: Callable[..., None]) -> Iterator[None]:
    """Handle a signal within the block, on the main thread, if its handler is the usual one."""
    on_main = threading.current_thread() is threading.main_thread()
    if not on_main or signal.getsignal(number) != usual:
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, usual)
