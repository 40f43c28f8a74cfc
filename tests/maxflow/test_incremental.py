"""Sequences of updates, against cold solves."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

import mwuflow
from mwuflow.maxflow import incremental


def run_updates(seed):
    rng, side = random.Random(seed), 4 + seed % 9
    n, scale = side * side, [1, 0.37, 1, 2**28][seed % 4]

    def amount():
        return (
            rng.choice([0, 1, 2, 3, 9, 20, math.inf if seed % 7 == 0 and rng.random() < 0.3 else 5])
            * scale
        )

    grid = mwuflow.Network.from_grid((side, side), 1)
    cap = [amount() for _ in grid.tail]
    back = rng.choice([cap, None, [amount() for _ in cap]])
    limits = [rng.choice([math.inf, 7 * scale]) for _ in range(n)] if seed % 5 == 0 else None
    network = mwuflow.Network.from_arrays(grid.tail, grid.head, cap, back, node_capacity=limits)
    if seed % 11 == 0:
        network = replace(network, zones=np.arange(n) % 9 == 0)
    terms = {"source": [0], "sink": [n - 1], "supply": {}, "demand": {}}
    flow, results = mwuflow.IncrementalFlow(network, **terms), []
    for _ in range(12):
        try:
            cold = mwuflow.max_flow(network, eps=0, **terms)
        except mwuflow.InputError:
            with pytest.raises(mwuflow.InputError, match="unbounded"):
                flow.solve()
        else:
            results.append((flow.solve(), cold))
        free = [u for u in range(n) if u not in terms["source"] + terms["sink"]]
        kind = rng.choice(["capacity", "capacity", "supply", "demand", "source", "sink"])
        if kind == "capacity":
            change = {rng.randrange(len(cap)): amount() for _ in range(rng.randint(1, 3))}
            network = network.with_capacity(change)
        elif kind in ("source", "sink"):
            change = [
                rng.choice(
                    [u for u in free if u not in terms["supply"] | terms["demand"]] or terms[kind]
                )
            ]
            terms[kind] = terms[kind] + change
        else:
            plain = [u for u in free if u % 9 or kind == "supply"]  # no zone may have both
            change = {rng.choice(plain): rng.randint(0, 30) * scale for _ in range(2)}
            terms[kind] = terms[kind] | change
        flow.update(**{kind: change})
    for result, cold in results:  # read only now, after all the later calls
        mwuflow.verify(result)
        assert result.exact and result.value == pytest.approx(cold.value, rel=1e-10)
        assert scale == 0.37 or np.array_equal(result.source_side, cold.source_side)


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_updates_agree_with_cold_solves(first):
    for seed in range(first, first + 30):
        run_updates(seed)


def test_a_scribble_needs_no_cold_solve(monkeypatch):
    image = np.random.default_rng(0).random((40, 50))
    grid = mwuflow.Network.from_grid(image.shape, lambda a, b: a + b, values=image)
    flow = mwuflow.IncrementalFlow(grid, image < 0.01, image > 0.99)
    before, scribble = flow.solve(), (image > 0.5) & (image < 0.51)
    with monkeypatch.context() as patch:
        patch.setattr(incremental.IncrementalFlow, "_solve_cold", None)
        flow.update(source=scribble)
        after = flow.solve()
    assert after.source_side[scribble].all() and not before.source_side[scribble].all()
    cold = mwuflow.max_flow(grid, (image < 0.01) | scribble, image > 0.99)
    assert after.value == pytest.approx(cold.value, rel=1e-10)


def test_a_refused_update_changes_nothing():
    flow = mwuflow.IncrementalFlow(mwuflow.Network.from_arrays([0, 1], [1, 2], [3, 5]), 0, 2)
    with pytest.raises(mwuflow.InputError, match="negative"):
        flow.update(source=1, capacity={0: -1})
    assert flow.solve().value == 3


def test_costs_are_kept():
    network = mwuflow.Network.from_arrays([0, 0], [1, 1], [3, 5])
    flow = mwuflow.IncrementalFlow(network, sink=1, supply={0: 4}, cost=[1, 2])
    assert flow.solve().cost == 5
    flow.update(capacity={0: 0})
    assert flow.solve().cost == 8


@pytest.mark.parametrize("finite", [{0: 3}, [3, 0, 0]])
def test_an_infinite_supply_can_be_limited_again(finite):
    network = mwuflow.Network.from_arrays([0, 1], [1, 2], 9)
    flow = mwuflow.IncrementalFlow(network, sink=2, supply=[math.inf, 0, 0])
    assert flow.solve().value == 9
    flow.update(supply=finite)
    assert flow.solve().value == 3


def test_a_large_graph_is_planned_as_one(tune):
    tune(small_edges=100, most_rounds=1)
    grid = mwuflow.Network.from_grid(
        (30, 30), lambda a, b: a + b, values=np.arange(900).reshape(30, 30) % 17
    )
    ends = list(range(30)), list(range(870, 900))
    assert mwuflow.IncrementalFlow(grid, *ends, presolve=False).solve().rounds == 1
