"""Concurrent flow and its checker with numbers at the ends of floating point."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mwuflow
from benchmarks.traffic import city
from mwuflow import watch

LINE = mwuflow.Network.from_arrays([0, 1], [1, 2], [6, 10], node_count=4)
POWERS = st.sampled_from([-300, -200, -160, -60, -9, 0, 9, 60, 160, 200, 300]).map(
    lambda k: 10.0**k
)


@pytest.mark.parametrize(
    "spoiled",
    [
        {"value": math.inf},
        {"value": math.inf, "upper_bound": math.inf},
        {"value": math.nan},
        {"upper_bound": 0.0, "lane_price": np.full(4, 1e308)},
        {"upper_bound": 1e-300, "lane_price": np.full(4, 5e-324)},
        {"lane_price": np.full(4, math.nan)},
        {"lane_load": np.zeros(4)},
        {"unreachable": [(0, 2)]},
    ],
    ids=str,
)
def test_a_spoiled_answer_fails(spoiled):
    result = mwuflow.concurrent_flow(LINE, [(0, 2, 2)])
    mwuflow.verify(result)
    with pytest.raises(mwuflow.CertificateError):
        mwuflow.verify(replace(result, **spoiled))


def test_a_pair_without_a_path_must_be_listed():
    result = mwuflow.concurrent_flow(LINE, [(0, 2, 2), (0, 3, 1)])
    mwuflow.verify(result)
    with pytest.raises(mwuflow.CertificateError, match="unreachable"):
        mwuflow.verify(replace(result, unreachable=[]))


@given(POWERS, POWERS, POWERS, POWERS)
def test_any_scale_is_right_or_refused(first, second, near, far):
    network = mwuflow.Network.from_arrays([0, 1], [1, 2], [first, second])
    try:
        result = mwuflow.concurrent_flow(network, [(0, 1, near), (0, 2, far)])
    except mwuflow.InputError as error:
        assert (
            "too far apart" in str(error)
            and max(map(abs, np.log10([first, second, near, far]))) > 9
        )
        return
    mwuflow.verify(result)
    first, second, near, far = map(Fraction, (first, second, near, far))
    truth = min(first / (near + far), second / far)
    assert 0.99 <= Fraction(result.value) / truth <= 1 + 1e-9


def test_the_time_limit_is_looked_at_within_a_round(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(watch, "clock", lambda: next(ticks))
    result = mwuflow.concurrent_flow(*city(600, 40, 1), time_limit=1, threads=1)
    mwuflow.verify(result)
    assert (result.stopped, result.rounds, result.value) == ("time limit", 0, 0)
