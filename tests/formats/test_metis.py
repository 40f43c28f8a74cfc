import pytest


@pytest.mark.usefixtures("both_ways")
def test_an_empty_line_is_a_node_and_a_comment_is_not(load):
    network = load("% note\n5 2\n3\n\n% note\n1 4\n3\n", "a.graph")
    assert (network.node_count, network.directed) == (5, False)
    assert [network.edge_ends(edge) for edge in range(2)] == [("1", "3"), ("3", "4")]
    assert network.capacity.tolist() == [1, 1]


def test_sizes_and_weights(load):
    network = load(f"2 1 111 2\n1 2 3 2 {2**70}\n4 5 6 1 {2**70}\n", "a.graph")
    assert network.capacity.tolist() == [2**70]
    columns = {name: list(column) for name, column in network.node_attributes.items()}
    assert columns == {"size": [1, 4], "weight_1": [2, 5], "weight_2": [3, 6]}


@pytest.mark.parametrize("weight", [7, 2**70])
def test_parallel_edges_in_any_order(load, weight):
    network = load(f"2 2 1\n2 5 2 {weight}\n1 {weight} 1 5\n", "a.graph")
    assert network.capacity.tolist() == [5, weight]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("3 2\n2\n1\n", 1, "declares 2 edges"),
        ("3 2\n2\n1 3\n", 3, "node 2 lists node 3"),
        ("2 1 1\n2 5\n1 6\n", 2, "weight 5"),
        ("2 1 1\n2 5\n1\n", 3, "a weight after each neighbour"),
        ("2 1\n2\n0\n", 3, "from 1 to 2"),
        ("2 1\n2\n1\n1\n", 4, "more lines"),
        (f"{10**12} 1\n2\n1\n", 1, "1,000,000,000,000 nodes"),
        ("2 1 1\n2 25\n1 2", 2, "weight 25"),
        ("2 1 7\n2\n1\n", 1, "NODES EDGES"),
    ],
)
def test_refusals(refusal, content, line, cause):
    error = refusal(content, "a.graph")
    assert error.line == line and cause in error.cause


def test_a_last_number_that_is_listed_twice_needs_no_line_end(load):
    assert load("2 1 1\n2 25\n1 25", "a.graph").capacity.tolist() == [25]


def test_a_last_node_weight_matters_only_when_used(load, refusal):
    content = "3 1 10\n4 2\n4 1\n4"
    assert load(content, "a.graph").checked().edge_count == 1
    assert "add a line end" in refusal(content, "a.graph", node_capacity="weight").cause


def test_edges_have_no_direction_to_keep(refusal):
    assert "symmetric" in refusal("2 1\n2\n1\n", "a.graph", directed=True).cause
