import math
from itertools import islice, pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import mwuflow
from mwuflow import learn
from mwuflow.learn import boost, hedge
from mwuflow.maxflow.boosting.classic import ClassicOracle
from mwuflow.maxflow.boosting.stage import Boosting
from mwuflow.maxflow.plan import Plan
from mwuflow.network.convert import as_network
from mwuflow.network.lookup import terminals
from mwuflow.network.problem import Reduction
from tests.graphs import assert_encloses, brute_force, networks


@settings(max_examples=60)
@given(networks(undirected=True))
def test_bounds_enclose_the_smallest_cut(network):
    result = mwuflow.max_flow(network, 0, 1, eps=0.05, method=mwuflow.Classic())
    assert_encloses(result, brute_force(network))


def test_directed_graphs_are_refused():
    with pytest.raises(mwuflow.InputError, match="undirected"):
        mwuflow.max_flow(mwuflow.Network.from_arrays([0], [1], [1]), 0, 1, method=mwuflow.Classic())


def test_congestion_invariant_holds_in_every_round():
    """k paths of k edges beside one direct edge, which the first flow overloads (k + 1)/2-fold."""
    k, eps = 6, 0.2
    graph = nx.Graph([("s", "t")])
    for path in range(k):
        graph.add_edges_from(pairwise(["s", *((path, i) for i in range(k - 1)), "t"]))
    network = as_network(graph)
    now = Boosting(Reduction(network, *terminals(network.nodes, "s", "t")).problem, Plan(eps, True))
    oracle, m = ClassicOracle(now, mwuflow.Multigrid(), eps), now.graph.edge_count
    beta, worst = math.sqrt(1 + eps / 3), []
    for step in islice(boost(hedge(m, eps), oracle), 200):
        assert step.point @ -step.reply.gradient <= beta * 1.001
        worst.append(np.max(np.abs(step.mean) / oracle.capacity))
        assert worst[-1] <= beta * math.expm1(eps) / eps + math.log(m) / (eps * step.total_weight)
    assert worst[0] == pytest.approx((k + 1) / 2, rel=0.01)
    assert worst[-1] <= 1 + eps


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
