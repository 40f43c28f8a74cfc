import math
import random

import pytest

pytestmark = pytest.mark.usefixtures("both_ways")

HEADER = "p max 3 2\nn 1 s\nn 3 t\n"


def test_loose_layout(load):
    network = load("c p max 9 9\n\n p  max\t4 2\nn 3 t\nn 1 s\nn 4 s\n\ta 1 2  5 \nc\nA 2 3 7")
    assert (network.node_count, network.directed) == (4, True)
    assert (network.declared_sources, network.declared_sinks) == ((0, 3), (2,))
    assert [network.edge_ends(edge) for edge in range(2)] == [("1", "2"), ("2", "3")]
    assert network.capacity.tolist() == [5, 7]


@pytest.mark.parametrize("amount", [0, 2**31, 2**63, 10**30 + 1, 0.25, 1e-30, math.inf])
def test_capacities_are_exact(load, amount):
    assert load(f"{HEADER}a 1 2 {amount}\na 2 3 1\n").capacity.tolist() == [amount, 1]


@pytest.mark.parametrize("name", ["capacity", "weight", "Weight"])
def test_the_number_has_two_names(load, name):
    assert load(f"{HEADER}a 1 2 5\na 2 3 7").using(name).capacity.tolist() == [5, 7]


def test_decimals_round_as_python_rounds_them(load):
    rng = random.Random(0)
    words = [f"{rng.random() * 10 ** rng.randrange(9):.{rng.randrange(20)}f}" for _ in range(500)]
    network = load(HEADER + "".join(f"a 1 2 {word}\n" for word in words))
    assert network.capacity.tolist() == list(map(float, words))


@pytest.mark.parametrize("arcs", ["a 1 2 5\na 2 3 7", "a 1 2 9\na 2 3 3 "])
def test_no_line_end_is_needed_where_more_digits_would_change_no_flow(load, arcs):
    assert load(HEADER + arcs).capacity[-1] == int(arcs.split()[-1])


def test_a_last_number_matters_only_when_used(load):
    assert load(HEADER + "a 1 2 900\na 2 3 25", unit=True).capacity.tolist() == [1, 1]


def test_arcs_past_the_declared_count_are_kept(load):
    assert load(HEADER + "a 1 2 5\n" * 3).edge_count == 3


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (HEADER + "a 1 2 5", 1, "declares 2 edges but the file holds 1"),
        (HEADER + "a 1 2 5\na 2 3", 5, "TAIL HEAD CAPACITY"),
        (HEADER + "a 1 2 5\na 2 3 0 9", 5, "TAIL HEAD CAPACITY"),
        (HEADER + "a 1 2 5\na 2 3.5", 5, "TAIL HEAD CAPACITY"),
        (HEADER + "a 1 2 5\na 0 2 1", 5, "numbered from 1"),
        (HEADER + "a 1 2 5\na 2 4 1", 5, "1 to 3"),
        (HEADER + f"a 1 2 5\na 2 {2**64 + 1} 1", 5, "not a node number"),
        (HEADER + "a 1 2 5\na 2 3 50%\n", 5, "'50%'"),
        (HEADER + "a 1 2 900\na 2 3 25", 5, "add a line end"),
        (HEADER + "a 2 3 900\na 1 2 2.", 5, "add a line end"),
        ("p max 3 2\na 1 2 5\na 2 3 7", 3, "add a line end"),
        (HEADER + "a 1 2 5\nc\na 2 3 -1", 6, "negative"),
        (HEADER + "a 1 2 5\na 2 3 1,5", 5, "'1,5'"),
        (HEADER + "n 2 x", 4, "n NODE s"),
        (HEADER + "e 1 2", 4, "comment"),
        (HEADER * 2, 4, "once"),
        ("p max 3 0\nn 4 s", 2, "1 to 3"),
        ("p sp 3 0", 1, "p max"),
        ("p min 3 1\na 1 2 5\n", 2, "LOWER CAPACITY COST"),
        ("p min 3 0\nn 1 s\n", 2, "not an amount"),
        ("p min 3 0\nn 1 2\nn 1 3\n", 3, "amount already"),
        (f"p max {10**12} 0", 1, "limit"),
        (f"p max 2 {10**12}", 1, "holds 0"),
        ("a 1 2 3", None, "no problem line"),
    ],
)
def test_bad_input_is_placed_and_explained(refusal, content, line, words):
    error = refusal(content, "bad.max")
    assert error.line == line
    assert words in error.cause
