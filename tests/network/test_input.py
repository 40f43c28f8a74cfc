import copy
import math
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from mwuflow.errors import InputError
from mwuflow.network.convert import as_network
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes, Nodes

seeded = settings(derandomize=True, deadline=None, max_examples=40)


def edges_of(network):
    return [(*network.edge_ends(e), c) for e, c in enumerate(network.capacity.tolist())]


def path_with(*attributes):
    return as_network(nx.DiGraph([(i, i + 1, data) for i, data in enumerate(attributes)]))


def test_arrays_are_one_way_unless_given_a_reverse():
    assert Network.from_arrays([0], [1], [5]).reverse_capacity.tolist() == [0]
    assert Network.from_arrays([0], [1], [5], [0.5]).reverse_capacity.tolist() == [0.5]
    assert edges_of(Network.from_arrays([0, 1], [1, 2], 3)) == [(0, 1, 3), (1, 2, 3)]
    assert Network.from_arrays([], [], [], node_count=4).node_count == 4


def test_arrays_are_copied():
    tail, capacity = np.array([0], np.int32), np.array([5])
    network = Network.from_arrays(tail, [1], capacity)
    tail[0] = capacity[0] = 1
    assert edges_of(network) == [(0, 1, 5)]


@pytest.mark.parametrize(
    "capacity",
    [
        [2**53 + 1, math.inf],
        [10**30 + 1, 1],
        np.array([2**64 - 1, 1], np.uint64),
        np.array([0.5, 3], np.float32),
        np.array([True, False]),
        [Fraction(1, 4), Decimal("2.5")],
        [Fraction(2**60 + 1), Decimal(10**20 + 1)],
    ],
)
def test_amounts_keep_their_value(capacity):
    expected = capacity.tolist() if isinstance(capacity, np.ndarray) else capacity
    assert Network.from_arrays([0, 1], [1, 2], capacity).capacity.tolist() == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([0], [1, 2], 1), "head has 2"),
        (([0.5], [1], 1), "integer node numbers"),
        (([[0], [1, 2]], [1, 2], 1), "integer node numbers"),
        (([-1], [1], 1), "between 0"),
        (([0], [1], [1, 2]), "shape"),
        (([0], [1], [-1]), "from 0 to 1 has a negative"),
        (([0], [1], [1], [-1]), "negative reverse"),
        (([0], [1], [math.nan]), "NaN"),
        (([0], [1], [1j]), "not a usable number"),
        (([0], [1], [Decimal("1e-400")]), "not a usable number"),
        (([0], [1], [Fraction(10**400, 3)]), "not a usable number"),
        (([0, 1], [1, 2], [10**400, 0.5]), "round them"),
        (([0], [1], [10**400], [0.5]), "round them"),
    ],
)
def test_bad_arrays(arguments, words):
    with pytest.raises(InputError, match=words):
        Network.from_arrays(*arguments)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@seeded
@given(st.lists(st.tuples(*[st.sampled_from(["a", 0, (1, 2), 7])] * 2, st.integers(0, 9))))
def test_networkx_edges_keep_their_order(kind, edges):
    graph = kind()
    graph.add_weighted_edges_from(edges, "capacity")
    before = copy.deepcopy(graph)
    network = as_network(graph)
    assert edges_of(network) == list(graph.edges(data="capacity"))
    assert (network.reverse_capacity == (0 if graph.is_directed() else network.capacity)).all()
    assert nx.utils.graphs_equal(graph, before)


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.dok_array])
def test_sparse_entries_are_arcs(kind):
    network = as_network(kind(np.array([[0, 4, 0], [2, 0, 0], [0, 0, 0]])))
    assert sorted(edges_of(network)) == [(0, 1, 4), (1, 0, 2)]
    assert (network.node_count, network.directed) == (3, True)


@pytest.mark.parametrize(("graph", "words"), [(sparse.eye(2, 3), "square"), ("a.gml", "read")])
def test_other_objects_are_refused(graph, words):
    with pytest.raises(InputError, match=words):
        as_network(graph)


@pytest.mark.parametrize(
    ("attributes", "options", "expected"),
    [
        ([{"CAPACITY": 3, "weight": 9}], {}, [3]),
        ([{"colour": "red", "id": 7}], {}, [1]),
        ([{"weight": "2.5"}], {"capacity": "weight"}, [2.5]),
        ([{"capacity": 3}, {}], {"default_capacity": math.inf}, [3, math.inf]),
        ([{}], {"default_capacity": 4}, [4]),
        ([{"capacity": -1}], {"unit": True}, [1]),
    ],
)
def test_capacity_rules(attributes, options, expected):
    assert path_with(*attributes).using(**options).capacity.tolist() == expected


@pytest.mark.parametrize(
    ("attributes", "options", "words"),
    [
        ([{"weight": 1, "km": 2}], {}, "'weight', 'km'"),
        ([{"km": 10**400}, {"km": 0.5}], {}, "'km'"),
        ([{}], {"capacity": "speed"}, "no attribute 'speed'"),
        ([{"capacity": 3}, {}], {}, "from 1 to 2.*--default-capacity"),
        ([{"Capacity": 1, "CAPACITY": 2}], {}, "spell out"),
        ([{}], {"default_capacity": -1}, "0 or more"),
        ([{"capacity": 10**400}, {}], {"default_capacity": 0.5}, "round them"),
        ([{}], {"unit": True, "capacity": "km"}, "leave out"),
    ],
)
def test_unclear_capacities_are_refused(attributes, options, words):
    with pytest.raises(InputError, match=words):
        path_with(*attributes).using(**options).checked()


@seeded
@given(st.lists(st.sampled_from([None, "", "a", "b", "0", "1", "2"]), max_size=5))
def test_every_file_node_is_found_by_its_name(labels):
    nodes = FileNodes(range(len(labels)), labels)
    assert [nodes.index(nodes[i]) for i in range(len(labels))] == list(range(len(labels)))


@pytest.mark.parametrize(
    ("nodes", "name", "words"),
    [
        (FileNodes([4, 5], ["Port", "Port"]), "Port", "ids 4, 5"),
        (FileNodes([4], ["Harbour"]), "harbor", "did you mean 'Harbour'"),
        (FileNodes([4], ["Harbour"]), 4, "--by-id"),
        (FileNodes(range(1, 9)), "007", "1 to 8"),
        (Nodes(["a"]), ["a"], "no node"),
    ],
)
def test_unknown_names_get_advice(nodes, name, words):
    with pytest.raises(InputError, match=words):
        nodes.index(name)


@pytest.mark.parametrize("name", [-1, "-1"])
def test_consecutive_ids_may_be_negative(name):
    assert FileNodes(range(-3, 2)).index(name) == 2
