"""What every solve keeps an eye on: the clock, Ctrl-C, its history, and whether it has stalled."""

import math
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mwuflow.answer.result import Progress, StopReason
from mwuflow.arrays import Number
from mwuflow.compiled.kernel import clock
from mwuflow.signals import handling


class _Stop(Exception):
    pass


class Watch:
    """Waiting for the compiler is not counted as solving."""

    def __init__(
        self, time_limit: float | None = None, callback: Callable[[Progress], object] | None = None
    ) -> None:
        self._started, self._callback = clock(), callback
        self._time_limit = math.inf if time_limit is None else time_limit
        self.history: list[Progress] = []
        self.stopped: StopReason | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """The block ends early at the `check` that follows the time limit or a first Ctrl-C."""

        def note(*_: object) -> None:
            self.stopped = "interrupted"
            signal.signal(signal.SIGINT, signal.default_int_handler)

        with handling(signal.SIGINT, signal.default_int_handler, note):
            try:
                yield
            except _Stop:
                pass
            except KeyboardInterrupt:
                if self.stopped == "interrupted":
                    raise
                self.stopped = "interrupted"

    def check(self) -> None:
        """Any thread may call this, wherever the work so far can be kept or dropped."""
        if not self.stopped and clock() - self._started >= self._time_limit:
            self.stopped = "time limit"
        if self.stopped:
            raise _Stop

    def record(self, value: Number, upper_bound: Number) -> None:
        """Note the bounds after a round of boosting."""
        seconds = clock() - self._started
        self.history.append(Progress(len(self.history) + 1, value, upper_bound, seconds))
        if self._callback:
            self._callback(self.history[-1])

    def has_stalled(self, rounds: int, share: float) -> bool:
        """Whether the gap has closed by less than this share in so many rounds."""
        history = self.history
        return len(history) > rounds and history[-1].gap >= (1 - share) * history[-1 - rounds].gap
