import math
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mwuflow
from tests.graphs import FRACTIONS, SMALL_INTEGERS, networks


@given(
    st.one_of(
        map(networks, [SMALL_INTEGERS | st.just(math.inf), FRACTIONS, st.integers(0, 10**30)])
    )
)
def test_it_is_the_least_of_all_cuts(network):
    limits = network.capacity.tolist(), network.reverse_capacity.tolist()
    edges = list(zip(network.tail, network.head, *limits, strict=True))
    least = min(
        sum(cap if side[u] else back for u, v, cap, back in edges if side[u] != side[v])
        for side in product([0, 1], repeat=network.node_count)
        if len(set(side)) == 2
    )
    if least == math.inf:
        with pytest.raises(mwuflow.InputError, match="no cut is finite"):
            mwuflow.weakest_cut(network)
    else:
        mwuflow.verify(result := mwuflow.weakest_cut(network))
        assert result.value == (least if network.integral else pytest.approx(least, rel=1e-9))


@pytest.mark.parametrize("seed", range(6))
def test_two_clusters_agree_with_stoer_wagner(tune, seed):
    tune(stretch=50)
    graph, rng = nx.planted_partition_graph(2, 40, 0.4, 0.006, seed), np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {e: int(rng.integers(1, 99)) for e in graph.edges}, "weight")
    result = mwuflow.weakest_cut(graph, "weight")
    assert result.value == nx.stoer_wagner(graph)[0]
    graph.remove_edges_from(result.cut_edges)
    assert not nx.is_connected(graph)
