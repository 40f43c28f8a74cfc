"""The exact multiple, and binding links of which each is needed."""

import json
import math
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import mwuflow
from benchmarks.traffic import city
from mwuflow.peers.linear_program import concurrent_optimum

GEANT = next(Path(__file__).parents[3].glob("shared/data/*/Geant2009.gml"), None)


def assert_minimal(result):
    network, edges = result.network, [link.edge for link in result.bottleneck.links]

    def with_only(kept):
        limited = np.isin(np.arange(network.edge_count), kept) | (network.capacity == 0)
        freed = network.with_capacity(np.where(limited, network.capacity, math.inf))
        return concurrent_optimum(freed, result.demands, result.duplex) or math.inf

    mwuflow.verify(result)
    assert result.exact and result.minimal and result.solved_by == "crossover"
    assert len(set(edges)) == len(edges) and with_only(edges) == pytest.approx(result.value)
    for fewer in combinations(edges, len(edges) - 1):
        assert with_only(fewer) > result.value * (1 + 1e-6)


@pytest.mark.parametrize("duplex", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_binding_links_are_minimal_where_much_ties(seed, duplex):
    graph = nx.connected_watts_strogatz_graph(10, 2 + 2 * (seed % 2), 0.3, seed=seed)
    pairs = np.random.default_rng(seed).integers(0, 10, (3 + seed, 2)).tolist()
    assert_minimal(mwuflow.concurrent_flow(graph, [(*ends, 1) for ends in pairs], duplex=duplex))


@pytest.mark.parametrize("seed", range(3))
def test_small_cities_are_exact(seed):
    result = mwuflow.concurrent_flow(*city(50, 7, seed))
    assert_minimal(result)
    assert result.boosted.value <= result.value * (1 + 1e-9) <= result.boosted.upper_bound * 1.001


@pytest.mark.skipif(GEANT is None, reason="needs the shared data")
@pytest.mark.parametrize("duplex", [False, True])
def test_geant(duplex):
    network = mwuflow.read(GEANT, capacity="LinkSpeedRaw")
    assert_minimal(mwuflow.concurrent_flow(network, np.ones((34, 34)), duplex=duplex))


@pytest.mark.parametrize("budget", [{"program_darts": (0, 0)}, {"program_entries": 0}])
def test_past_its_budget_the_boosted_answer_stands_unless_eps_is_zero(tune, budget):
    tune(**budget)
    mwuflow.verify(result := mwuflow.concurrent_flow(*city(100, 10, 0)))
    assert result.solved_by == "boosting" and result.converged and not result.exact
    assert mwuflow.concurrent_flow(*city(100, 10, 0), eps=0).exact
    with pytest.raises(mwuflow.InputError, match="needs the crossover"):
        mwuflow.concurrent_flow(*city(100, 10, 0), eps=0, crossover=False)


@pytest.mark.parametrize("wide", [10**6, 10**7, 10**10])
def test_a_tiny_share_is_exact_too(wide):
    twins = mwuflow.Network.from_arrays([0, 0], [1, 1], [1, wide])
    result = mwuflow.concurrent_flow(twins, [(0, 1, 1)], eps=0)
    assert result.exact and result.value == pytest.approx(wide + 1, rel=1e-9)


def test_a_node_can_bind():
    graph = nx.path_graph("abc")
    nx.set_edge_attributes(graph, 9, "capacity")
    graph.nodes["b"]["most"] = 6
    result = mwuflow.concurrent_flow(graph, [("a", "c", 1), ("b", "a", 2)], node_capacity="most")
    assert result.value == 2 and result.bottleneck.links == [
        (None, "b", "b", 6, pytest.approx(1 / 3))
    ]
    assert result.paths("a", "c")[0][1:] == (["a", "b", "c"], [0, 1])


@pytest.mark.parametrize("crossover", [False, True])
def test_a_saved_answer_is_rechecked(tmp_path, crossover):
    graph, file = nx.cycle_graph(5), tmp_path / "a.json"
    graph.add_node(5)
    nx.set_node_attributes(graph, {0: 3, 1: 1}, "most")
    demands = [(0, 2, 1), (1, 3, 1), (4, 5, 1)]
    result = mwuflow.concurrent_flow(graph, demands, node_capacity="most", crossover=crossover)
    mwuflow.save(result, file)
    assert mwuflow.load_solution(file, graph).rest.value == result.rest.value > 0
    saved = file.read_text()
    for spoil in [
        lambda rest: rest.update(value=2 * rest["value"]),
        lambda rest: rest["demands"][0]["paths"][0].update(edges=[99]),
        lambda rest: rest["demands"][0]["paths"][0]["edges"].append(0),
        lambda rest: rest["binding_links"].pop(),
        lambda rest: rest["demands"].pop(),
    ]:
        spoil((record := json.loads(saved))["rest"])
        file.write_text(json.dumps(record))
        with pytest.raises(mwuflow.CertificateError):
            mwuflow.load_solution(file, graph)
