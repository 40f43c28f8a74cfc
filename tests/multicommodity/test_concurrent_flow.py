import json
import math
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mwuflow
from benchmarks.traffic import city
from mwuflow.compiled.kernel import Interpreter
from mwuflow.peers.linear_program import concurrent_optimum
from tests.graphs import FRACTIONS, SMALL_INTEGERS, networks

DATA = Path(__file__).parents[3] / "shared" / "data"
MANIFEST = json.loads((DATA / "manifest.json").read_text("utf-8")) if DATA.exists() else []
LINE = nx.Graph([("a", "b", {"capacity": 6}), ("b", "c", {"capacity": 10})])


def solve(*question, **options):
    result = mwuflow.concurrent_flow(*question, **options)
    mwuflow.verify(result)
    return result


def assert_encloses(result, optimum):
    assert result.converged and result.gap <= result.eps
    assert result.value * (1 - 1e-6) - 1e-9 <= optimum <= result.upper_bound * (1 + 1e-6) + 1e-9


@settings(max_examples=120)
@given(networks(st.integers(1, 20) | SMALL_INTEGERS | st.just(math.inf)), st.data())
def test_bounds_enclose_the_linear_programs_optimum(network, data):
    node, n = st.integers(0, network.node_count - 1), network.node_count
    demands = [
        (0, 1, 2.5),
        *data.draw(st.lists(st.tuples(node, node, st.integers(0, 9)), max_size=4)),
    ]
    zones = data.draw(st.none() | st.lists(st.booleans(), min_size=n, max_size=n).map(np.array))
    network, duplex = replace(network, zones=zones), data.draw(st.booleans())
    if data.draw(st.booleans()):
        limits = data.draw(st.lists(st.sampled_from([None, 0, 3, 7]), min_size=n, max_size=n))
        network = replace(network, node_attributes={"most": limits}, node_limits="most")
    try:
        result = solve(network, demands, 0.001, duplex=duplex)
    except mwuflow.InputError as error:
        assert "unbounded" in str(error)
        wanted = mwuflow.multicommodity.demands.as_demands(network.nodes, demands)
        assert concurrent_optimum(network, wanted, duplex) is None
    else:
        assert_encloses(result, concurrent_optimum(network, result.demands, duplex))
        assert result.exact and (result.rest or result).exact
        alone = solve(network, demands, 0.001, duplex=duplex, crossover=False)
        assert_encloses(alone, result.value)
        assert alone.solved_by == "boosting" and alone.upper_bound <= alone.bottleneck.limit


@pytest.mark.parametrize("seed", range(4))
def test_small_cities(seed):
    result = solve(*city(60, 8, seed), 0.001, crossover=False)
    assert_encloses(result, concurrent_optimum(result.network, result.demands))
    links, limit = result.bottleneck
    capacity = np.full(result.network.edge_count, math.inf)
    capacity[[link.edge for link in links]] = [link.capacity for link in links]
    upgraded = mwuflow.Network.from_arrays(result.network.tail, result.network.head, capacity)
    assert (
        concurrent_optimum(upgraded, result.demands)
        <= limit * (1 + 1e-6)
        <= 1.011 * result.upper_bound
    )


@given(networks(FRACTIONS))
@settings(max_examples=60)
def test_one_demand_agrees_with_max_flow(network):
    assert_encloses(
        solve(network, [(0, 1, 2)], 0.001), mwuflow.max_flow(network, 0, 1, eps=0).value / 2
    )


@pytest.mark.parametrize("eps", [0.01, 0.001])
@pytest.mark.parametrize(
    "entry", [e for e in MANIFEST if "concurrent" in e], ids=lambda e: e["path"]
)
def test_real_road_networks(entry, eps):
    network = mwuflow.read(DATA / entry["path"])
    demands = mwuflow.read_demands(DATA / entry["demands"], network)
    assert_encloses(solve(network, demands, eps, crossover=False), entry["concurrent"])
    result = solve(network, demands, eps)
    assert result.exact and result.value == pytest.approx(entry["concurrent"], rel=1e-5)


def test_directions_share_an_edge_unless_it_is_duplex():
    demands = [("a", "c", 1), ("c", "a", 1), ("c", "a", 1), ("b", "b", 50), ("a", "b", 0)]
    shared = solve(LINE, demands)
    assert_encloses(shared, 2)
    assert shared.load == pytest.approx([6, 6]) and shared.price[0] == pytest.approx(
        1 / 3, rel=0.03
    )
    assert shared.paths("c", "a") == [(pytest.approx(4), ["c", "b", "a"], [1, 0])]
    assert_encloses(solve(LINE, demands, duplex=True), 3)


@pytest.mark.parametrize(
    "demands",
    [
        {("a", "c"): 3},
        pd.DataFrame({"trips": [3], "to": ["c"], "from": ["a"], "km": [9]}),
        pl.DataFrame({"origin": ["a"], "destination": ["c"], "amount": [3]}),
        pd.DataFrame([[0, 3], [0, 0]], index=["a", "c"], columns=["a", "c"]),
        np.array([[0, 0, 3], [0, 0, 0], [0, 0, 0]]),
    ],
)
def test_every_form_of_demands(demands):
    assert_encloses(solve(LINE, demands), 2)


def test_an_unreachable_destination_gives_zero_and_is_named():
    result = solve(nx.DiGraph([(0, 1), (1, 2)]), [(0, 2, 1), (2, 0, 1)])
    assert (result.value, result.upper_bound, result.unreachable) == (0, 0, [(2, 0)])
    assert result.rest.value == 1
    with pytest.raises(mwuflow.CertificateError, match="rest"):
        mwuflow.verify(replace(result, rest=solve(result.network, [(0, 1, 1)])))


@pytest.mark.parametrize(
    ("demands", "cause"),
    [
        ([("a", "z", 1)], "unknown node"),
        ([("a", "b", -1)], "negative"),
        ([], "no demand"),
        ([1], "triples"),
    ],
)
def test_bad_demands_are_refused(demands, cause):
    with pytest.raises(mwuflow.InputError, match=cause):
        mwuflow.concurrent_flow(LINE, demands)


def test_spoiled_answers_fail():
    result = solve(*city(30, 4, 0), crossover=False)
    routing = result.routing
    for spoiled in [
        {"value": result.value * 1.001},
        {"upper_bound": result.upper_bound * 0.999},
        {"lane_price": np.ones_like(result.lane_price)},
        {"lane_load": result.lane_load / 2},
        {"routing": routing._replace(darts=np.roll(routing.darts, 1))},
        {"value": 2 * result.value, "routing": routing._replace(amount=2 * routing.amount)},
        {"eps": result.gap / 2},
    ]:
        with pytest.raises(mwuflow.CertificateError):
            mwuflow.verify(replace(result, **spoiled))


def test_a_time_limit_leaves_valid_bounds():
    assert solve(*city(100, 10, 0), time_limit=0).stopped == "time limit"


def test_the_answer_depends_neither_on_threads_nor_on_compiling():
    large, small = city(600, 30, 2), city(12, 3, 2)
    assert np.array_equal(*(solve(*large, threads=count).load for count in (1, 4)))
    compiled = solve(*small)
    Interpreter.seconds_left = 1000
    assert np.array_equal(compiled.load, solve(*small).load)


def test_a_frame_of_numbered_zones_is_a_matrix():
    matrix = np.array([[0, 1, 2], [1, 0, 2], [2, 1, 0]])
    assert_encloses(solve(nx.path_graph(3), pd.DataFrame(matrix)), 1 / 7)
    pivot = pd.DataFrame({"c": [3, math.nan]}, index=["a", "c"])
    assert_encloses(solve(LINE, pivot), 2)


def test_demands_follow_their_names_to_another_network():
    demands = solve(LINE, [("a", "b", 1)]).demands
    other = nx.Graph([("c", "b", {"capacity": 1}), ("b", "a", {"capacity": 100})])
    assert_encloses(solve(other, demands), 100)
