"""Which parts of a cut help alone, and the smallest source side."""

import math
import pickle
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mwuflow
from tests.graphs import SMALL_INTEGERS, networks

GEANT = next(Path(__file__).parents[3].glob("shared/data/*/Geant2009.gml"), None)


@given(networks(SMALL_INTEGERS), st.sampled_from([1, 0.1, 10**30]), st.booleans(), st.data())
def test_an_edge_helps_alone_if_widening_it_raises_the_flow(network, scale, supplied, data):
    n, limits = network.node_count, (network.capacity, network.reverse_capacity)
    amounts = st.lists(st.sampled_from([0, 1, 2, 3, math.inf]), min_size=n, max_size=n)
    most = (
        np.array([x * scale for x in data.draw(amounts)], object)
        if data.draw(st.booleans())
        else None
    )
    cap, back = (np.array([x * scale for x in column.tolist()], object) for column in limits)
    supply = {n - 1: 2 * scale} if supplied and n > 2 else None

    def solve(cap=cap, back=back, most=most, **options):
        arrays = network.tail, network.head, cap, back
        graph = mwuflow.Network.from_arrays(*arrays, node_count=n, node_capacity=most)
        return mwuflow.max_flow(graph, 0, 1, supply=supply, **options)

    largest, smallest = solve(eps=0), solve(cut="smallest")
    mwuflow.verify(smallest)
    assert not (smallest.side & ~largest.side).any()
    if (smallest.cut, smallest.node_cut) != (largest.cut, largest.node_cut):
        assert largest.other_cuts_tie and smallest.other_cuts_tie
    enough = largest.value + (0 if scale >= 1 else 1e-9)
    for entry in largest.cut + smallest.cut:
        more = np.array([scale * (e == entry.edge) for e in range(len(cap))], object)
        wider = (cap + more, back) if entry.tail == network.tail[entry.edge] else (cap, back + more)
        assert entry.helps_alone == (solve(*wider, eps=0).value > enough)
    for entry in largest.node_cut + smallest.node_cut:
        more = np.array([scale * (u == entry.node) for u in range(n)], object)
        assert entry.helps_alone == (solve(most=most + more, eps=0).value > enough)


def test_entries_unpack_and_pickle_and_an_open_gap_gives_no_verdict():
    result = mwuflow.max_flow(mwuflow.Network.from_arrays([0, 1, 0], [1, 2, 2], 4), 0, 2)
    assert result.cut == [(1, 1, 2, 4), (2, 0, 2, 4)] and result.other_cuts_tie
    assert [edge.helps_alone for edge in pickle.loads(pickle.dumps(result)).cut] == [False, True]
    rough = replace(result, value=7)
    assert rough.cut[0].helps_alone is rough.other_cuts_tie is None


def test_the_smallest_cut_with_lower_bounds_costs_and_updates():
    line = mwuflow.Network.from_arrays([0, 1, 2], [1, 2, 3], [4, 4, 4])
    result = mwuflow.max_flow(line, 0, 3, lower=[0, 4, 0], cost=[1, 2, 3], cut="smallest")
    mwuflow.verify(result)
    assert result.cut_edges == [(0, 1)]
    flow = mwuflow.IncrementalFlow(line, 0, 3, cut="smallest")
    assert flow.solve().cut_edges == [(0, 1)]
    flow.update(capacity={0: 5})
    assert flow.solve().cut_edges == [(1, 2)]


@pytest.mark.skipif(GEANT is None, reason="needs the shared data")
def test_geant():
    network = mwuflow.read(GEANT, capacity="LinkSpeedRaw")
    cuts = (
        mwuflow.max_flow(network, *ends, eps=0).cut for ends in combinations(network.nodes.names, 2)
    )
    assert sum(not all(edge.helps_alone for edge in cut) for cut in cuts) == 244
