"""The contract of every Laplacian solver."""

import math

import networkx as nx
import numpy as np
import pytest

import mwuflow
from benchmarks.families import FAMILIES, as_network
from mwuflow.electrical.graph import BlockGraph
from mwuflow.electrical.laplacian import Laplacian
from mwuflow.network.lookup import terminals
from mwuflow.network.problem import Reduction


@pytest.fixture(params=[mwuflow.Multigrid(), mwuflow.PyAMG(), mwuflow.JacobiCG()], ids=repr)
def solver(request):
    return request.param


@pytest.mark.parametrize("family", FAMILIES)
def test_meets_the_demand_on_every_family(solver, family):
    problem = FAMILIES[family](20_000, 5)
    network = as_network(problem)
    graph = BlockGraph(
        Reduction(network, *terminals(network.nodes, problem.source, problem.sink)).problem
    )
    laplacian = Laplacian(graph, network.capacity[graph.origin >> 1].astype(float))
    truth = np.random.default_rng(0).random(graph.node_count) * graph.inner
    demand = -laplacian.inflow(truth) * graph.inner
    prepared = solver.prepare(laplacian)

    x = prepared.solve(demand, 1e-8)
    assert not x[~graph.inner].any()
    residual = (demand + laplacian.inflow(x))[graph.inner]
    assert np.linalg.norm(residual) <= 1e-7 * np.linalg.norm(demand)

    rough = np.zeros(graph.node_count)
    prepared.improve(rough, demand)
    energy = [-error @ laplacian.inflow(error) for error in (truth - rough, truth)]
    assert energy[0] < 0.5 * energy[1]


@pytest.mark.parametrize("family", FAMILIES)
def test_serves_max_flow_on_every_family(solver, family):
    problem = FAMILIES[family](20_000, 5)
    result = mwuflow.max_flow(
        as_network(problem), problem.source, problem.sink, solver=solver, crossover=False
    )
    mwuflow.verify(result)
    assert result.converged and 1 <= result.rounds <= 15


def test_effective_resistance_agrees_with_networkx(solver):
    graph = nx.les_miserables_graph()
    found = mwuflow.electrical_flow(graph, "Marius", "Myriel", "weight", solver=solver)
    expected = nx.resistance_distance(graph, "Marius", "Myriel", "weight", invert_weight=False)
    assert found.effective_resistance == pytest.approx(expected, rel=1e-8)
    potential = dict(zip(graph, found.potentials, strict=True))
    ohm = [w * (potential[u] - potential[v]) for u, v, w in graph.edges(data="weight")]
    assert found.currents == pytest.approx(ohm, abs=1e-9)
    assert (potential["Marius"], potential["Myriel"]) == (pytest.approx(expected), 0)


def test_current_is_conserved_beside_a_weak_cut(solver):
    conductance = [1, 1, 1e-12, 1, 5]
    network = mwuflow.Network.from_arrays([0, 2, 3, 4, 5], [2, 3, 4, 1, 6], conductance)
    found = mwuflow.electrical_flow(network, 0, 1, solver=solver)
    assert found.currents == pytest.approx([1, 1, 1, 1, 0], rel=1e-9)
    assert found.effective_resistance == pytest.approx(1e12 + 3, rel=1e-9)


def test_no_path_is_infinite_resistance():
    found = mwuflow.electrical_flow(mwuflow.Network.from_arrays([0, 1], [2, 3], 1), 0, 1)
    assert found.effective_resistance == math.inf
    assert not found.currents.any()


def test_a_symmetric_matrix_is_an_undirected_graph():
    matrix = nx.to_scipy_sparse_array(nx.path_graph(3))
    assert mwuflow.electrical_flow(matrix, 0, 2).effective_resistance == pytest.approx(2)
    assert mwuflow.max_flow(matrix, 0, 2, method=mwuflow.Classic()).upper_bound == 1
