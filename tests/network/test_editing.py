"""Edited networks, and grids."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import mwuflow
from mwuflow import Network

TOWNS = mwuflow.max_flow(
    nx.MultiGraph(["ab", "bc", "bc", "ac"]), "a", "c", [5, 1, 2, 4][:4]
).network


def test_edges_are_named_by_place_by_their_ends_or_from_a_cut():
    assert TOWNS.edge_ends(1) == ("a", "c")
    for edge in 1, ("a", "c"), ("c", "a"), mwuflow.max_flow(TOWNS, "a", "c").cut[1]:
        edited = TOWNS.with_capacity({edge: 2.5})
        assert edited.capacity.tolist() == edited.reverse_capacity.tolist() == [5, 2.5, 2, 4]
    assert TOWNS.capacity.tolist() == [5, 1, 2, 4]
    with pytest.raises(mwuflow.InputError, match=r"several edges.*2, 3"):
        TOWNS.with_capacity({("b", "c"): 1})


def test_without_keeps_names_and_places():
    assert TOWNS.without(edges=[("c", "b")]).capacity.tolist() == [5, 1, 0, 0]
    assert mwuflow.max_flow(TOWNS.without(nodes="b"), "a", "c").cut == [(1, "a", "c", 1)]


def test_an_arc_is_named_in_its_own_direction():
    arcs = Network.from_arrays([0, 1], [1, 2], [5, 6], [0, 2])
    assert arcs.with_capacity({(2, 1): 9}).reverse_capacity.tolist() == [0, 9]
    with pytest.raises(mwuflow.InputError, match="no edge leads from 1 to 0"):
        arcs.without(edges=[(1, 0)])


def test_zones_stay_closed_and_may_open_again():
    network = Network.from_arrays([0, 2, 0, 3], [2, 1, 3, 1], [5, 5, 2, 2])
    seen = mwuflow.max_flow(replace(network, zones=np.arange(4) < 3), 0, 1).network
    edited = seen.with_capacity({2: 9, 3: 9})
    assert [mwuflow.max_flow(edited, 0, sink).value for sink in (1, 2)] == [9, 5]


@pytest.mark.parametrize("shape", [(5,), (3, 4), (2, 3, 4), (1, 3)])
@pytest.mark.parametrize("diagonal", [False, True])
def test_a_grid_joins_each_pair_of_neighbours_once(shape, diagonal):
    grid, cells = Network.from_grid(shape, 2, diagonal), np.array(list(np.ndindex(shape)))
    apart = np.abs(cells[:, None] - cells[None])
    near = np.triu((apart.max(axis=2) if diagonal else apart.sum(axis=2)) == 1)
    assert sorted(np.sort([grid.tail, grid.head], axis=0).T.tolist()) == np.argwhere(near).tolist()


def test_capacities_for_each_direction_or_from_the_image():
    image = np.array([[0, 200, 200], [0, 0, 255]], np.uint8)
    steps = [np.abs(np.diff(image.astype(int), axis=axis)) for axis in (0, 1)]
    padded = [np.pad(steps[0], [(0, 1), (0, 0)]), np.pad(steps[1], [(0, 0), (0, 1)])]
    for capacity in steps, padded, lambda a, b: abs(a - b):
        grid = Network.from_grid(image.shape, capacity, values=image)
        assert grid.capacity.tolist() == [0, 200, 55, 200, 0, 0, 255]


def test_seeds_amounts_and_the_mask_have_the_grids_shape():
    image = np.add.outer(np.zeros(4), np.arange(6) > 2)
    grid = Network.from_grid(image.shape, lambda a, b: 9 - 8 * abs(a - b), values=image)
    for ends in {"source": image == 0, "sink": image == 1}, {"supply": 1 - image, "demand": image}:
        mwuflow.verify(result := mwuflow.max_flow(grid, **ends))
        assert result.value == 4 and np.array_equal(result.source_side, image == 0)
    with pytest.raises(mwuflow.InputError, match=r"shape \(6, 4\)"):
        mwuflow.max_flow(grid, image.T == 0, image == 1)


def test_an_edge_that_is_closed_and_opened_keeps_both_directions():
    network = Network.from_arrays([0, 1], [1, 2], [5, 1], [5, 0]).with_capacity({0: 0})
    assert network.with_capacity({(1, 0): 7}).capacity.tolist() == [7, 1]
    assert network.with_capacity([7, 2]).reverse_capacity.tolist() == [7, 0]


def test_what_is_taken_out_stays_out():
    network = Network.from_arrays([0], [1], 9).without(edges=[0])
    assert mwuflow.max_flow(network, 0, 1, unit=True).value == 0
    assert mwuflow.max_flow(network.with_capacity({0: 4}), 0, 1).value == 4
    with pytest.raises(mwuflow.InputError, match="list of edges"):
        network.without(edges=(0, 1))
