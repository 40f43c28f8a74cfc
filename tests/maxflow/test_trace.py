import pickle
from pathlib import Path

import numpy as np
import pytest

import mwuflow
from benchmarks.families import FAMILIES
from mwuflow.maxflow import trace
from tests.graphs import solve

TOWN = mwuflow.read(Path(__file__).parents[2] / "data" / "town.gml")


def test_on_the_town_the_weight_moves_onto_the_cut():
    seen = []
    result = mwuflow.max_flow(TOWN, "West", "East", trace=True, callback=seen.append)
    plain = mwuflow.max_flow(TOWN, "West", "East")
    assert [step[:3] for step in seen] == [step[:3] for step in plain.history]
    first, *_, last = pickle.loads(pickle.dumps(result)).history
    cut = [edge.edge for edge in result.cut]
    assert result.rounds >= 3 and last.weights[cut].sum() > 5 * first.weights[cut].sum()
    assert last.weights.sum() == pytest.approx(1) and last.congestion.max() < first.congestion.max()
    control = mwuflow.max_flow(TOWN, "West", "East", method=mwuflow.Feedback(eta=0))
    assert control.rounds >= 2 * result.rounds and first.upper_bound > last.upper_bound
    assert np.abs(last.flow[cut]).sum() == pytest.approx(result.value, rel=0.05)
    assert last.potentials[[TOWN.nodes.index(x) for x in ("West", "East")]].tolist() == [1, 0]


@pytest.mark.parametrize("node_capacity", [None, 500])
def test_it_is_on_the_users_edges_whatever_the_reduction(node_capacity):
    made = FAMILIES["grid2d"](300, 1)
    ends = np.r_[made.tail, made.head], np.r_[made.head, made.tail]
    limits = node_capacity and np.r_[np.full(made.nodes - 2, node_capacity), np.inf, np.inf]
    arcs = mwuflow.Network.from_arrays(*ends, np.tile(made.cap, 2), node_capacity=limits)
    result = mwuflow.max_flow(arcs, made.source, demand={made.sink: 10**6}, trace=True, eps=0.001)
    last = result.history[-1]
    assert last.weights.shape == last.flow.shape == (arcs.edge_count,)
    assert last.potentials.shape == (made.nodes,) and 0 < last.weights.sum() <= 1 + 1e-9
    assert last.flow[arcs.head == made.sink].sum() == pytest.approx(result.value, rel=0.3)


def test_a_large_graph_is_boosted_and_too_long_a_trace_refused(monkeypatch):
    made = FAMILIES["grid2d"](30_000, 1)
    assert solve(made, trace=True).history[0].weights.any()
    with pytest.raises(mwuflow.InputError, match="scale the capacities"):
        mwuflow.max_flow(mwuflow.Network.from_arrays([0], [1], [10**400]), 0, 1, trace=True)
    monkeypatch.setattr(trace, "MOST_NUMBERS", 1000)
    with pytest.raises(mwuflow.InputError, match="smaller graph"):
        solve(made, trace=True)
