"""Time a peer in a process of its own: nothing else can stop compiled code at a time limit."""

import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from mwuflow.arrays import Number
from mwuflow.network.network import Network
from mwuflow.peers.integer_problem import IntegerProblem
from mwuflow.peers.solvers import CannotHold, Peer

_CHILD = f"from {__name__} import _serve; _serve()"
_WATCHDOG_RANGE = (1e-6, 1e6)  # seconds that faulthandler accepts on every platform


class Timing(NamedTuple):
    """A value and the seconds that solving took, or why there is none."""

    value: Number | None = None
    seconds: float | None = None  # leaves out imports and our conversion to the peer's input
    failure: str | None = None


def time_peer(
    peer: Peer, network: Network, sources: Sequence[int], sinks: Sequence[int], time_limit: float
) -> Timing:
    """Building the peer's input may take `time_limit` seconds, and solving as long again."""
    if not peer.installed:
        return Timing(failure="not installed")
    child = subprocess.run(
        [sys.executable, "-P", "-c", _CHILD],
        input=pickle.dumps((peer, IntegerProblem.of(network, sources, sinks), time_limit)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if child.returncode == 0:
        return pickle.loads(child.stdout)
    if b"Timeout (" in child.stderr:
        return Timing(failure=f"ran past the time limit of {time_limit:g} s")
    last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return Timing(failure=f"failed: {last_words or f'exit status {child.returncode}'}")


def _serve() -> None:
    """The child's side: a pickled question on stdin, a pickled Timing on stdout."""
    peer, problem, time_limit = pickle.load(sys.stdin.buffer)
    import_module(peer.module)
    try:
        _exit_after(time_limit)
        solve = peer.prepare(problem)
        _exit_after(time_limit)
        start = time.perf_counter()
        value = solve()
        timing = Timing(problem.original_value(value), time.perf_counter() - start)
    except CannotHold as refusal:
        timing = Timing(failure=str(refusal))
    faulthandler.cancel_dump_traceback_later()
    pickle.dump(timing, sys.stdout.buffer)


def _exit_after(seconds: float) -> None:
    # This watchdog needs no GIL, and still ends the child if the parent has been killed.
    shortest, longest = _WATCHDOG_RANGE
    faulthandler.dump_traceback_later(min(max(seconds, shortest), longest), exit=True)
