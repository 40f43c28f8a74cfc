"""The options that say when a run stops and what it may use."""

import numbers

from mwuflow.errors import InputError

_REAL = float, int, numbers.Real  # the last is slow to test


def check_limits(
    eps: float, time_limit: float | None = None, threads: int | None = None, crossover: bool = True
) -> None:
    if not (isinstance(eps, _REAL) and 0 <= eps < 1):
        raise InputError(f"eps must be 0 or more and below 1, not {eps!r}")
    if not (eps or crossover):
        raise InputError("an exact answer needs the crossover: leave out --no-crossover")
    if not (time_limit is None or (isinstance(time_limit, _REAL) and time_limit >= 0)):
        raise InputError(f"the time limit must be 0 or more seconds, not {time_limit!r}")
    if not (threads is None or (isinstance(threads, numbers.Integral) and threads >= 1)):
        raise InputError(f"threads must be 1 or more, not {threads!r}")
