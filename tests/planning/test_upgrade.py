import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import mwuflow
from benchmarks.traffic import city
from mwuflow.peers.linear_program import upgrade_program

LINE = mwuflow.Network.from_arrays([0, 1], [1, 2], [4, 6])


def upgrade(*question, **options):
    mwuflow.verify(plan := mwuflow.upgrade(*question, **options))
    return plan


def upgrade_optimum(*question):
    return upgrade_program(*question).by_highs()


def instance(seed):
    rng = np.random.default_rng(seed)
    tail, head = np.c_[[np.arange(8), np.roll(np.arange(8), 1)], rng.integers(0, 8, (2, 9))]
    scale = (1, 0.37, 1e9)[seed % 3]
    cap = rng.integers(0, 9, len(tail)) * scale
    network = mwuflow.Network.from_arrays(tail, head, cap, cap if seed % 2 else None)
    return network, rng.integers(1, 9, len(tail)) * (1, 1, 0.1, 1)[seed % 4], scale, rng


@pytest.mark.parametrize("seed", range(30))
def test_one_flow_agrees_with_highs(seed):
    network, cost, scale, _ = instance(seed)
    plan = upgrade(network, 0, 4, target=20 * scale, cost=cost)
    demands = mwuflow.multicommodity.demands.as_demands(network.nodes, [(0, 4, scale)])
    assert plan.exact and plan.cost == pytest.approx(upgrade_optimum(network, demands, cost, 20))
    assert plan.added[plan.added > 0].min(initial=scale) > 0.99 * scale
    for share in (0, 0.31, 1):
        bought = upgrade(network, 0, 4, budget=share * plan.cost, cost=cost)
        assert bought.exact and bought.cost == pytest.approx(share * plan.cost)
        least = upgrade_optimum(network, demands, cost, bought.value / scale)
        assert least == pytest.approx(bought.cost, abs=1e-6 * scale)


@pytest.mark.parametrize("duplex", [False, True])
@pytest.mark.parametrize("seed", range(24))
def test_a_traffic_matrix_agrees_with_highs(seed, duplex):
    network, cost, scale, rng = instance(seed)
    demands = [(0, 4, scale), *((*rng.integers(0, 8, 2), 2 * scale) for _ in range(5))]
    question = {"demands": demands, "cost": cost, "duplex": duplex}
    plan = upgrade(network, target=3, **question)
    least = upgrade_optimum(network, plan.after.demands, cost, 3, duplex)
    assert plan.exact and plan.cost == pytest.approx(least, abs=1e-6 * scale)
    assert plan.added[plan.added > 0].min(initial=scale) > 0.01 * scale
    alone = upgrade(network, target=3, crossover=False, **question)
    assert alone.solved_by == "boosting" and alone.gap <= 0.01
    assert alone.lower_bound * (1 - 1e-7) <= least <= alone.cost * (1 + 1e-7)
    for crossover in (True, False) if least else ():
        bought = upgrade(network, budget=plan.cost, crossover=crossover, **question)
        assert bought.value == pytest.approx(3, rel=1e-7 if crossover else 0.01)


def test_a_small_city():
    network, trips = city(60, 8, 1)
    target = 1.5 * mwuflow.concurrent_flow(network, trips).value
    plan = upgrade(network, demands=trips, target=target)
    ones = np.ones(network.edge_count)
    assert plan.cost == pytest.approx(upgrade_optimum(network, plan.after.demands, ones, target))


def test_integers_stay_exact_and_a_target_that_is_met_costs_nothing():
    plan = upgrade(LINE, 0, 2, target=10**30)
    assert plan.added.tolist() == [10**30 - 4, 10**30 - 6] and plan.cost == 2 * 10**30 - 10
    assert (
        upgrade(LINE, 0, 2, target=3).cost == upgrade(LINE, demands=[(0, 2, 1)], target=3).cost == 0
    )
    assert upgrade(LINE, 0, 2, budget=6).additions == [(0, 0, 1, 4, 4, 4), (1, 1, 2, 6, 2, 2)]


@pytest.mark.parametrize("question", [{"source": 0, "sink": 2}, {"demands": [(0, 2, 1)]}])
def test_zones_and_removed_edges_stay_closed_and_free_edges_are_used(question):
    graph = mwuflow.Network.from_arrays([0, 1, 0, 0, 3], [1, 2, 2, 3, 2], [9, 9, 9, 1, math.inf])
    graph = replace(graph, zones=np.arange(4) < 3).without([2])
    assert upgrade(graph, target=5, **question).added.tolist() == [0, 0, 0, 4, 0]
    assert upgrade(LINE, budget=2, cost=[0, 1], **question).value == 8


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"source": 0, "sink": 2}, "either a target"),
        ({"target": 5}, "either a source"),
        ({"source": 0, "sink": 2, "target": -1}, "not negative"),
        ({"source": 0, "sink": 2, "budget": "much"}, "finite number"),
        ({"source": 2, "sink": 0, "target": 1}, "no upgrade helps"),
        ({"demands": [(2, 0, 1)], "target": 1}, "from 2 to 0"),
        ({"source": 0, "sink": 2, "target": 9, "cost": [1, -1]}, "negative cost"),
        ({"source": 0, "sink": 2, "budget": 9, "cost": [0, 0]}, "for nothing"),
        ({"demands": [(0, 2, 1)], "budget": 9, "cost": [0, 0]}, "unbounded"),
    ],
)
def test_bad_questions(options, complaint):
    with pytest.raises(mwuflow.InputError, match=complaint):
        mwuflow.upgrade(LINE, **options)


@pytest.mark.parametrize("question", [{"source": 0, "sink": 2}, {"demands": [(0, 2, 1)]}])
def test_spoiled_plans_fail(question):
    plan = upgrade(nx.path_graph(3), budget=4, **question)
    for spoiled in [
        {"cost": 3},
        {"added": plan.added / 2, "cost": 2},
        {"lower_bound": 4.1},
        {"upper_bound": 2.9},
        {"budget": 3},
        {"target": 4},
        {"lane_price": 2 * plan.lane_price},
    ]:
        with pytest.raises(mwuflow.CertificateError):
            mwuflow.verify(replace(plan, **spoiled))


@pytest.mark.parametrize(
    ("capacity", "question", "added", "value"),
    [
        ([1, 1e6], {"budget": 10, "cost": [1, 5]}, [10, 0], 1_000_011),
        ([0, 10], {"budget": 0, "cost": [1, 5]}, [0, 0], 10),
        ([1, 1000], {"target": 2000, "cost": [0.1, 1e7]}, [999, 0], 2000),
        ([1, 1000], {"target": 2000, "cost": [1 / 3, 1e4]}, [999, 0], 2000),
        ([0, 1e12], {"target": 1e12 + 1e9, "cost": [1, 2]}, [1e9, 0], 1e12 + 1e9),
    ],
)
@pytest.mark.parametrize("ends", [{"source": 0, "sink": 1}, {"demands": [(0, 1, 1)]}])
def test_numbers_far_apart(ends, capacity, question, added, value):
    plan = upgrade(mwuflow.Network.from_arrays([0, 0], [1, 1], capacity), **ends, **question)
    assert not plan.stopped and plan.value == pytest.approx(value)
    assert plan.added == pytest.approx(added, rel=1e-4)


def test_a_free_edge_gains_no_more_than_it_needs():
    network = mwuflow.Network.from_arrays([0, 0, 1], [1, 1, 2], [1, 5, 1])
    assert upgrade(network, 0, 2, target=4, cost=[0, 0, 1]).added.tolist() == [0, 0, 3]
    assert upgrade(LINE, 0, 2, target=10**19, cost=[0, 0]).cost == 0
