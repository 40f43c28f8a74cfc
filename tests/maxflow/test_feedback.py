import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import mwuflow
from benchmarks.families import FAMILIES
from mwuflow.compiled.kernel import Interpreter
from mwuflow.peers.solvers import SCIPY
from tests import graphs
from tests.graphs import ALONE, FRACTIONS, assert_encloses, brute_force, networks


def solve(problem, **options):
    return graphs.solve(problem, **ALONE | options)


@given(networks() | networks(FRACTIONS))
def test_bounds_enclose_the_smallest_cut(network):
    assert_encloses(mwuflow.max_flow(network, 0, 1, **ALONE), brute_force(network))


@pytest.mark.parametrize("family", FAMILIES)
def test_families_converge_in_few_rounds(family):
    problem = FAMILIES[family](20_000, 7)
    result = solve(problem, eps=0.001)
    assert_encloses(result, SCIPY(result.network, [problem.source], [problem.sink]))
    assert 1 <= result.rounds <= 10


@pytest.mark.parametrize("family", ["segment3d", "social", "mesh", "layered", "denoise2d"])
def test_graphs_in_several_blocks_converge(family, tune):
    tune(block_edges=20_000, split_edges=15_000, huge_level=50_000)
    result = solve(FAMILIES[family](100_000, 7))
    mwuflow.verify(result)
    assert result.converged and result.rounds <= 7


def test_hedge_does_the_work():
    problems = [FAMILIES[family](100_000, 7) for family in ("grid2d", "segment2d", "mesh")]
    with_hedge, without = (
        sum(solve(problem, method=method).rounds for problem in problems)
        for method in (mwuflow.Feedback(), mwuflow.Feedback(eta=0))
    )
    assert 2 * with_hedge <= without


@pytest.mark.parametrize("family", ["digrid", "mesh", "layered", "frames_long"])
@pytest.mark.parametrize("options", [{"eps": 0}, {}, {"eps": 0.001, **ALONE}], ids=str)
def test_interpreted_and_compiled_kernels_give_the_same_bits(family, options):
    problem = FAMILIES[family](200, 3)
    compiled = graphs.solve(problem, **options)
    Interpreter.seconds_left = 1000
    interpreted = graphs.solve(problem, **options)
    assert 0 < Interpreter.seconds_left < 1000
    assert np.array_equal(compiled.flow, interpreted.flow)
    assert np.array_equal(compiled.source_side, interpreted.source_side)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_graphs_are_answered_in_their_own_names(kind):
    graph = kind()
    graph.add_weighted_edges_from([("s", (1, 2), 9), ((1, 2), "b", 2), ("b", "t", 7)], "width")
    before = graph.copy()
    result = mwuflow.max_flow(graph, "s", "t", capacity="width")
    assert result.cut_edges == [((1, 2), "b")]
    assert result.flow == pytest.approx([2, 2, 2], rel=0.01)
    assert nx.utils.graphs_equal(graph, before)


def test_flow_against_an_edge_is_negative():
    result = mwuflow.max_flow(mwuflow.Network.from_arrays([1], [0], [3], [5]), 0, 1)
    assert result.flow == pytest.approx([-5], rel=0.01)
    assert result.cut_edges == [(0, 1)]


def test_time_limit_returns_valid_bounds():
    result = solve(FAMILIES["grid2d"](20_000, 7), time_limit=0)
    mwuflow.verify(result)
    assert (result.converged, result.stopped) == (False, "time limit")


def test_interrupt_carries_the_best_answer_so_far():
    seen = []

    def interrupt(progress):
        seen.append(progress)
        if progress.value > 0:
            raise KeyboardInterrupt

    with pytest.raises(mwuflow.Interrupted) as caught:
        solve(FAMILIES["grid2d"](20_000, 7), eps=1e-5, callback=interrupt)
    result = caught.value.result
    mwuflow.verify(result)
    assert result.value >= seen[-1].value > 0
    assert (result.stopped, result.rounds) == ("interrupted", len(seen))


@pytest.mark.parametrize(
    "options",
    [{"eps": 1}, {"eps": -0.1}, {"eps": math.nan}, {"time_limit": -1}, {"solver": mwuflow.PyAMG}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(mwuflow.InputError, match="must be"):
        mwuflow.max_flow(mwuflow.Network.from_arrays([0], [1], [3]), 0, 1, **options)


def test_capacity_is_found_in_whichever_letter_case_each_edge_has():
    graph = nx.DiGraph([(0, 2, {"capacity": 5}), (2, 1, {"Capacity": 3})])
    assert mwuflow.max_flow(graph, 0, 1, default_capacity=100).upper_bound == 3


def test_a_named_capacity_overrides_the_one_a_network_uses():
    network = mwuflow.max_flow(nx.DiGraph([(0, 1, {"capacity": 5, "w": 2})]), 0, 1, "w").network
    assert mwuflow.max_flow(network, 0, 1).upper_bound == 2
    assert mwuflow.max_flow(network, 0, 1, "capacity").upper_bound == 5
    assert mwuflow.max_flow(network, 0, 1, unit=True).upper_bound == 1
