"""Supplies, lower bounds and costs, against a linear program and against other solvers."""

import math
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import mwuflow
from mwuflow import Network

LINE = nx.DiGraph([("a", "b", {"capacity": 5}), ("b", "c", {"capacity": 9})])


def solve(*question, **options):
    result = mwuflow.max_flow(*question, **options)
    mwuflow.verify(result)
    return result


def random_question(seed, scale=1):
    rng = random.Random(seed)
    n, m = rng.randint(2, 7), rng.randint(1, 16)
    tail, head = rng.choices(range(n), k=m), rng.choices(range(n), k=m)
    cap = [
        rng.choice([0, 1, 2, 3, 5, 8, 13, math.inf if seed % 3 == 0 else 4]) * scale for _ in tail
    ]
    back = [rng.choice([0, 0, 0, c]) for c in cap]
    limits = [rng.choice([math.inf, 6, 11]) * scale for _ in range(n)] if seed % 5 == 0 else None
    options = {}
    if rng.random() < 0.5:
        lower = [
            0 if b or rng.random() < 0.8 else min(c, 2 * scale)
            for c, b in zip(cap, back, strict=True)
        ]
        options["lower"] = lower
    if rng.random() < 0.7:
        options["cost"] = [rng.randint(0 if b else -2, 9) * rng.choice([1, scale]) for b in back]
    for nodes, amounts, own in ("source", "supply", 0), ("sink", "demand", 1):
        kind = rng.randrange(3)
        if kind:
            options[nodes] = [own, own + 2] if n > 4 and rng.random() < 0.3 else [own]
        if kind != 1:
            options[amounts] = [rng.choice([0, 0, 3, 7]) * scale for _ in range(n)]
    return Network.from_arrays(tail, head, cap, back, node_count=n, node_capacity=limits), options


def by_linear_program(network, source=(), sink=(), supply=None, demand=None, lower=None, cost=None):
    """The value and its least cost, or what the error must say."""
    n, m = network.node_count, network.edge_count
    free = (-math.inf if lower is not None else 0, math.inf)
    bounds = list(zip(lower or [0] * m, network.capacity, strict=True))
    bounds += [(0, back) for back in network.reverse_capacity]
    for nodes, amounts in (source, supply), (sink, demand):
        bounds += [free if u in nodes else (0, amounts[u] if amounts else 0) for u in range(n)]
    own, (tail, head) = np.eye(n), (np.eye(n)[:, end] for end in (network.tail, network.head))
    enters, leaves = np.hstack([head, tail, own, 0 * own]), np.hstack([tail, head, 0 * own, own])
    limits = np.full(n, math.inf) if network.node_capacity is None else network.node_capacity
    rows = np.vstack([enters, -enters])[np.tile(limits < math.inf, 2)]
    most = np.r_[limits, np.zeros(n)][np.tile(limits < math.inf, 2)]
    value = np.r_[np.zeros(2 * m + n), np.ones(n)]
    first = linprog(
        -value, rows, most, enters - leaves, np.zeros(n), bounds, options={"presolve": False}
    )
    if first.status:
        return {2: "lower bounds", 3: "unbounded"}[first.status]
    if cost is None:
        return -first.fun, None
    fixed = np.vstack([enters - leaves, value]), np.r_[np.zeros(n), -first.fun]
    second = linprog(
        np.r_[cost, cost, np.zeros(2 * n)], rows, most, *fixed, bounds, options={"presolve": False}
    )
    return "without end" if second.status == 3 else (-first.fun, second.fun)


def check_seed(seed, scale):
    network, options = random_question(seed, scale)
    expected = by_linear_program(network, **options)
    if isinstance(expected, str):
        with pytest.raises(mwuflow.InputError, match=expected):
            mwuflow.max_flow(network, **options)
        return
    result = solve(network, **options)
    assert (result.value, result.cost) == pytest.approx(expected, abs=1e-6)
    assert result.exact and (scale != 1 or type(result.value) is int)
    for amounts in result.supplied, result.delivered:
        assert sum(amounts.values()) == pytest.approx(result.value, abs=1e-9)
    if "lower" not in options:
        assert sum(path.amount for path in result.paths()) == pytest.approx(result.value)


@pytest.mark.parametrize("scale", [1, 0.37])
@pytest.mark.parametrize("first", range(0, 400, 100))
def test_random_questions_agree_with_a_linear_program(first, scale):
    for seed in range(first, first + 100):
        check_seed(seed, scale)


@pytest.mark.parametrize("seed", range(1, 60, 3))
def test_huge_integers_are_exact(seed):
    (network, options), (large, scaled) = random_question(seed), random_question(seed, 10**30)
    if "cost" in options:
        scaled["cost"] = [cost * 10**20 for cost in options["cost"]]
    if not isinstance(by_linear_program(network, **options), str):
        small, result = solve(network, **options), solve(large, **scaled)
        assert result.value == small.value * 10**30
        assert result.cost == (small.cost and small.cost * 10**50)


@pytest.mark.parametrize("seed", range(8))
def test_costs_agree_with_networkx(seed):
    graph, rng = nx.gnm_random_graph(150, 900, seed, directed=True), random.Random(seed)
    for edge in graph.edges.values():
        edge.update(capacity=rng.randint(1, 50), weight=rng.randint(0, 10 ** (seed + 1)))
    expected = nx.cost_of_flow(graph, nx.max_flow_min_cost(graph, 0, 1))
    assert solve(graph, 0, 1, cost="weight").cost == expected


def test_amounts_in_every_form():
    graph = LINE.copy()
    nx.set_node_attributes(graph, {"a": 7, "b": 2}, "stock")
    for supply in {"a": 7, "b": 2}, pd.Series({"b": 2, "a": 7}), np.array([7, 2, 0]), "stock":
        result = solve(graph, sink="c", supply=supply)
        assert (result.supplied, result.delivered) == ({"a": 5, "b": 2}, {"c": 7})


def test_what_a_node_supplies_to_itself_counts():
    result = solve(LINE, supply={"a": 1, "c": 4}, demand={"c": 10})
    assert (result.value, result.supplied, result.delivered) == (5, {"a": 1, "c": 4}, {"c": 5})
    assert [(path.amount, path.nodes) for path in result.paths()] == [(4, ["c"]), (1, list("abc"))]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"sink": "c"}, "name a source"),
        ({"sink": "c", "supply": {"a": -1}}, "'a' has a negative supply"),
        ({"sink": "c", "supply": {"x": 1}}, "no node 'x'"),
        ({"sink": "c", "supply": [1, 2]}, "array of 3 numbers"),
        ({"supply": {"a": math.inf}, "demand": {"a": math.inf}}, "both a source and a sink"),
        ({"source": "a", "sink": "c", "lower": [6, 0]}, "above its capacity"),
        ({"source": "a", "sink": "c", "lower": [1, 0], "directed": False}, "runs both ways"),
        (
            {"source": "a", "sink": "c", "lower": [0, 7]},
            r"7 must leave the nodes \{'b'\}, but only 5",
        ),
        ({"source": "a", "sink": "c", "cost": [-1, 0], "directed": False}, "negative cost"),
        ({"source": "a", "sink": "c", "cost": "toll"}, "no edge has the attribute 'toll'"),
    ],
)
def test_refusals(options, complaint):
    with pytest.raises(mwuflow.InputError, match=complaint):
        mwuflow.max_flow(LINE, **options)


def test_the_value_is_net():
    result = solve(Network.from_arrays([0, 1], [1, 0], [2, 9]), 0, 1, lower=[0, 5])
    assert (result.value, result.upper_bound, result.flow.tolist()) == (-3, -3, [2, 5])


ROUTES = Network.from_arrays([0, 2, 2, 3], [2, 1, 3, 1], [4, 9, 9, 9]).using(cost=[1, 5, 1, 1])


@pytest.mark.parametrize(
    ("spoiled", "complaint"),
    [
        ({"cost": 11}, "the cost is 11"),
        ({"flow": np.array([4, 4, 0, 0]), "cost": 24}, "would pay"),
        ({"prices": np.zeros(4, int)}, "would pay"),
        ({"prices": np.full(4, math.nan)}, "finite"),
        ({"prices": None}, "would pay"),
        ({"tolls": np.array([0, 0, 9, 0])}, "would pay|toll"),
    ],
)
def test_a_spoiled_cost_fails(spoiled, complaint):
    result = solve(ROUTES, 0, 1)
    assert result.cost == 12
    with pytest.raises(mwuflow.CertificateError, match=complaint):
        mwuflow.verify(replace(result, **spoiled))


@pytest.mark.parametrize(
    "spoiled",
    [
        {"supply": np.array([3, 0, 0])},
        {"demand": np.array([0, 0, 3])},
        {"delivery": np.array([1, 0, 4]), "value": 5, "upper_bound": 5},
        {"supply": np.array([9, 0, 0])},
    ],
)
def test_spoiled_amounts_fail(spoiled):
    result = solve(LINE, supply={"a": 4}, demand={"c": 8})
    with pytest.raises(mwuflow.CertificateError):
        mwuflow.verify(replace(result, **spoiled))


def test_the_dearer_supplier_must_not_be_used_first():
    graph = Network.from_arrays([0, 1], [2, 2], 9).using(cost=[1, 5])
    result = solve(graph, supply=[3, 3, 0], demand=[0, 0, 3])
    forged = {"flow": np.array([0, 3]), "cost": 15, "prices": np.array([4, 0, 5])}
    with pytest.raises(mwuflow.CertificateError, match="another source"):
        mwuflow.verify(replace(result, **forged))


def test_other_questions_refuse_lower_bounds():
    network = Network.from_arrays([0, 1], [1, 2], 5).using(lower=[1, 0])
    for ask, *question in [
        (mwuflow.max_flows,),
        (mwuflow.failures, 0, 2),
        (mwuflow.concurrent_flow, [(0, 2, 1)]),
    ]:
        with pytest.raises(mwuflow.InputError, match="lower bounds"):
            ask(network, *question)


@pytest.mark.parametrize("wide", [1e12, 1e17, 2**63 - 1, math.inf])
def test_a_wide_edge_does_not_blur_a_small_flow(wide):
    network = Network.from_arrays([0, 1, 0], [1, 2, 2], [wide] * 3).using(cost=[1, -2, 9])
    result = solve(network, sink=2, supply={0: 2.5})
    assert (result.cost, result.flow.tolist()) == (-2.5, [2.5, 2.5, 0])
    with pytest.raises(mwuflow.CertificateError):
        mwuflow.verify(replace(result, flow=np.zeros(3), cost=0.0))


def test_a_forbidding_cost_does_not_blur_the_others():
    result = solve(
        Network.from_arrays([0] * 3, [1] * 3, 1), sink=1, supply={0: 1}, cost=[0.9, 0.1, 1e15]
    )
    assert result.cost == 0.1
    with pytest.raises(mwuflow.CertificateError, match="would pay"):
        mwuflow.verify(replace(result, flow=np.array([1, 0, 0]), cost=0.9))


def test_a_small_bound_that_cannot_be_met_is_seen_beside_a_large_one():
    with pytest.raises(mwuflow.InputError):
        mwuflow.max_flow(Network.from_arrays([0, 2], [1, 3], [1e9, 1]), 0, 1, lower=[1e9, 0.005])


@pytest.mark.parametrize("dear", [2**63 - 1, 2**63, 10**40])
def test_huge_costs_are_exact(dear):
    network = Network.from_arrays([0, 0, 2], [2, 1, 1], 5)
    assert solve(network, 0, 1, cost=[dear, 1, 1]).cost == 5 * dear + 10


def test_a_zone_with_an_amount_is_not_passed_through():
    network = replace(
        Network.from_arrays([0, 1, 0], [1, 2, 2], [50, 50, 5]), zones=np.ones(3, bool)
    )
    assert solve(network, 0, 2, demand={1: 1}).value == 6
    with pytest.raises(mwuflow.InputError, match="both a supply and a demand"):
        mwuflow.max_flow(network, 0, 2, supply={1: 1}, demand={1: 1})
