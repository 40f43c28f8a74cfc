import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from scipy.special import softmax

import mwuflow
from benchmarks.learners import NeverLearns, shortcut
from mwuflow import learn
from tests.graphs import assert_encloses, brute_force, networks


@settings(max_examples=60)
@given(networks(undirected=True))
def test_bounds_enclose_the_smallest_cut(network):
    result = mwuflow.max_flow(network, 0, 1, eps=0.05, method=mwuflow.Classic())
    assert_encloses(result, brute_force(network))


def test_directed_graphs_are_refused():
    with pytest.raises(mwuflow.InputError, match="undirected"):
        mwuflow.max_flow(mwuflow.Network.from_arrays([0], [1], [1]), 0, 1, method=mwuflow.Classic())


def test_it_is_the_textbook_and_nothing_else():
    graph, *ends = shortcut(k := 6)
    options = {"method": mwuflow.Classic(), "crossover": False, "trace": True}
    result = mwuflow.max_flow(graph, *ends, eps=(eps := 0.05), **options)
    flows, weights = (
        np.array([getattr(x, name) for x in result.history]) for name in ("flow", "weights")
    )
    assert np.abs(flows[0]).max() == pytest.approx((k + 1) / 2, rel=0.01)
    assert (np.abs(flows) * weights).sum(axis=1).max() <= math.sqrt(1 + eps / 3) * 1.001
    gains = np.abs(flows) / np.abs(flows).max()
    assert weights[-1] == pytest.approx(softmax(gains[:-1].sum(axis=0)))
    mean = flows.mean(axis=0)
    assert result.flow == pytest.approx(mean / np.abs(mean).max(), abs=1e-3)


def test_a_learner_that_never_learns_gets_nowhere(tune):
    tune(classic_patience=50)
    result = mwuflow.max_flow(*shortcut(), method=mwuflow.Classic(NeverLearns), crossover=False)
    assert result.stopped == "stalled" and result.value == pytest.approx(2, rel=1e-3)


@pytest.mark.parametrize("make", [learn.adagrad, learn.adaptive_mirror_descent])
def test_any_learner_on_the_simplex_can_drive_it(make):
    method = mwuflow.Classic(lambda m, eta: make(learn.Simplex(m)))
    result = mwuflow.max_flow(nx.karate_club_graph(), 0, 33, "weight", 0.02, method=method)
    assert_encloses(result, 22)
    assert result.rounds > 0 and not result.finished_exactly


def test_a_learner_that_never_closes_the_gap_still_ends(tune):
    tune(classic_patience=50)
    grid = nx.grid_2d_graph(16, 16)
    for number, edge in enumerate(grid.edges.values()):
        edge["capacity"] = 1 + number * 7919 % 100
    method = mwuflow.Classic(lambda m, eta: learn.follow_the_leader(learn.Simplex(m)))
    left, right = ([(x, y) for y in range(16)] for x in (0, 15))
    result = mwuflow.max_flow(grid, left, right, eps=1e-4, method=method)
    mwuflow.verify(result)
    assert result.finished_exactly
