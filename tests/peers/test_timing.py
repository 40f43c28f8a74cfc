from dataclasses import replace

import numpy as np

from mwuflow import Network
from mwuflow.peers.solvers import NETWORKX, SCIPY
from mwuflow.peers.timing import Timing, time_peer


def chain(edges, capacity):
    return Network.from_arrays(np.arange(edges), np.arange(edges) + 1, capacity), [0], [edges]


def test_a_peer_gives_its_value_and_time():
    value, seconds, failure = time_peer(NETWORKX, *chain(3, 2.5), float("inf"))
    assert (value, failure) == (2.5, None)
    assert seconds > 0


def test_a_peer_is_stopped_at_the_time_limit():
    timing = time_peer(NETWORKX, *chain(200_000, 1), 0)
    assert timing == Timing(failure="ran past the time limit of 0 s")


def test_a_refusal_is_reported():
    assert "32-bit" in time_peer(SCIPY, *chain(1, 2**40), 60).failure


def test_a_missing_peer_is_reported():
    absent = replace(SCIPY, module="no_such_package.flow")
    assert time_peer(absent, *chain(1, 1), 60) == Timing(failure="not installed")


def test_a_crash_is_reported():
    assert "TypeError" in time_peer(replace(SCIPY, prepare=len), *chain(1, 1), 60).failure
