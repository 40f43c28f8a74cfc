"""What every solve keeps an eye on: the clock, Ctrl-C, its history, and whether it has stalled."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from mwuflow.arrays import Number
from mwuflow.compiled.kernel import clock
from mwuflow.compiled.threads import CREW, Crew
from mwuflow.network.numbers import relative_gap

StopReason = Literal["time limit", "interrupted", "stalled"]


class Progress(NamedTuple):
    """The best bounds after a round, as the callback of a solve sees them."""

    rounds: int
    value: Number
    upper_bound: Number
    seconds: float

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.upper_bound)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a solve. `result` is the best certified answer so far."""

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        self.result = result


class OutOfTime(Exception):
    """Raised at a checkpoint, and caught by the watch."""


class Watch:
    """`with watch:` ends early at Ctrl-C, or at the first checkpoint after the time limit.

    Waiting for the compiler is not counted as solving.
    """

    def __init__(
        self,
        time_limit: float | None = None,
        callback: Callable[[Progress], object] | None = None,
        threads: int | None = None,
    ) -> None:
        self._started, self._time_limit, self._callback = clock(), time_limit, callback
        self._threads = threads
        self.history: list[Progress] = []
        self.stopped: StopReason | None = None
        self.tracer: Any = None  # adds what a round has seen to its entry

    def __enter__(self) -> None:
        self._token = CREW.set(Crew(self._threads, self._check))

    def __exit__(self, kind: type | None, error: BaseException | None, _: object) -> bool:
        CREW.reset(self._token)
        if isinstance(error, KeyboardInterrupt):
            self.stopped = "interrupted"
        return isinstance(error, KeyboardInterrupt | OutOfTime)

    def _check(self) -> None:
        """Raises only once, so that a stage can still hand in what it has."""
        limit = self._time_limit
        if limit is not None and not self.stopped and clock() - self._started >= limit:
            self.stopped = "time limit"
            raise OutOfTime

    @property
    def seconds_left(self) -> float:
        """For work that has no checkpoints."""
        limit = math.inf if self._time_limit is None else self._time_limit
        return max(0.0, limit - (clock() - self._started))

    def record(self, value: Number, upper_bound: Number, seen: Any = None) -> None:
        """Note the bounds after a round of boosting."""
        seconds = clock() - self._started
        progress = Progress(len(self.history) + 1, value, upper_bound, seconds)
        self.history.append(self.tracer(progress, seen) if seen else progress)
        if self._callback:
            self._callback(self.history[-1])


def has_stalled(history: Sequence[Progress], rounds: int, share: float) -> bool:
    """Whether the gap has closed by less than this share in so many rounds."""
    return len(history) > rounds and history[-1].gap >= (1 - share) * history[-1 - rounds].gap
