import math

import networkx as nx
import pytest

from mwuflow.formats.gml.syntax import MAX_KEYS

pytestmark = pytest.mark.usefixtures("both_ways")


def two_nodes(*edges, header=""):
    blocks = "".join(f"edge [ source 1 target 2 {edge} ]\n" for edge in edges)
    return f"graph [ {header}\nnode [ id 1 ]\nnode [ id 2 ]\n{blocks}]"


@pytest.mark.parametrize(
    "values",
    [
        {"1e-3": 0.001, "2E+2": 200, ".5": 0.5, "7.": 7, "+3": 3, "007": 7},
        {"INF": math.inf, "+Inf": math.inf, "infinity": math.inf, "0.1": 0.1},
        {str(2**53 + 1): 2**53 + 1, "INF": math.inf, "2.0": 2},
        {str(2**63 - 1): 2**63 - 1, "1": 1},
        {str(10**40 + 1): 10**40 + 1, "1": 1},
        {'"12"': 12, "5": 5},
    ],
)
def test_numbers_are_exact(load, values):
    network = load(two_nodes(*(f"capacity {word}" for word in values)))
    assert network.capacity.tolist() == list(values.values())


@pytest.mark.parametrize(
    ("header", "own", "back"),
    [
        ("", "", [1, 1]),
        ("directed 0", "", [1, 1]),
        ("directed 1", "", [0, 0]),
        ('Directed "true"', "", [0, 0]),
        ("", "directed 1", [1, 0]),
        ("", "Directed 1", [1, 0]),
        ("directed 1", "directed 0", [0, 1]),
    ],
)
def test_direction(load, header, own, back):
    assert load(two_nodes("", own, header=header)).reverse_capacity.tolist() == back


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("007", "007"),
        ("1e3", "1e3"),
        ('"Z&#252;rich &#x41; &amp; Orl&eacute;ans"', "Zürich A & Orléans"),
        ('"?a&copy=1 &notes; &#9999999; &#xD800;"', "?a&copy=1 &notes; &#9999999; &#xD800;"),
        ('"a [b] # c"', "a [b] # c"),
        ('""', "1"),
    ],
)
def test_labels(load, written, name):
    content = f"graph [ node [ id 1 label {written} ] ]"
    assert load(content).nodes[0] == name
    assert load(content, by_id=True).nodes[0] == "1"


@pytest.mark.parametrize("ids", [("9", "-4"), ('"a"', "b"), (str(2**70), str(2**70 + 1))])
def test_ids_of_any_kind_may_follow_their_edges(load, ids):
    a, b = ids
    network = load(f"graph[edge[target {a} source {b}]node[id {a}]node[id {b}]]")
    assert network.edge_ends(0) == (b, a.strip('"'))


@pytest.mark.parametrize("ids", [("1.1", "1.10"), ("7", "007"), ("1000", "1e3"), ("0", "-0")])
def test_ids_are_text_as_written(load, ids):
    a, b = ids
    network = load(f"graph [ node [ id {a} ] node [ id {b} ] edge [ source {b} target {a} ] ]")
    assert network.edge_ends(0) == (b, a)


def test_an_end_may_spell_its_number_otherwise_if_one_node_has_it(load, refusal):
    content = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 01 target 2.0 ] ]"
    assert load(content).edge_ends(0) == ("1", "2")
    assert "'01', is no node" in refusal(content.replace("id 2", "id 1.0")).cause


@pytest.mark.parametrize("name", ["New York", "A B C", "10 High St", "#4", "Pier [north]", "7"])
def test_gephi_leaves_ids_bare(load, name):
    nodes = f"node\n[\n  id {name}\n]\nnode\n[\n  id t\n]"
    edge = f"edge\n[\n  id 0\n  source {name}\n  target t\n]"
    assert load(f'graph\n[\n  Creator "Gephi"\n{nodes}\n{edge}\n]').edge_ends(0) == (name, "t")


@pytest.mark.parametrize(
    ("opening", "ends"),
    [('Creator "igraph version 1"', ("1", "07")), ("Version 1", ("1", "07")), ("", ("0", "1"))],
)
def test_igraph_keeps_names_in_name(load, opening, ends):
    nodes = 'node [ id 0 name "1" ] node [ id 1 name 07 ]'
    content = f"{opening} graph [ {nodes} edge [ source 0 target 1 ] ]"
    assert load(content).edge_ends(0) == ends
    assert load(content, by_id=True).edge_ends(0) == ("0", "1")


def test_blocks_may_be_capitalised(load):
    assert load("Graph [ Node [ id 1 ] EDGE [ source 1 target 1 ] ]").edge_count == 1


def test_attributes_are_kept(load):
    network = load("""# a comment with a " and a [
        graph [ name "net" stats [ nodes 2 ]
          node [ id 1 graphics [ x 1.5 fill #ff0000 ] size 3 ] # another
          node [ id 2 ]
          edge [ source 1 target 2 graphics [ Line [ point [ x 1 ] point [ x 2 ] ] capacity 9 ] ]
        ]""")
    assert network.graph_attributes == {"name": "net", "stats": {"nodes": 2}}
    assert network.node_attributes["graphics"] == [{"x": 1.5, "fill": "#ff0000"}, None]
    assert network.node_attributes["size"].tolist() == [3, None]
    line = {"point": [{"x": 1}, {"x": 2}]}
    assert dict(network.edge_attributes) == {"graphics": [{"Line": line, "capacity": 9}]}


def test_structural_keys_are_capacities_only_on_request(load):
    network = load(two_nodes('id 4 key 0 label "25"'))
    assert network.capacity.tolist() == [1]
    assert network.using("label").capacity.tolist() == [25]


def test_capacity_may_be_chosen_after_reading(load):
    network = load(two_nodes("value 4", ""))
    assert network.using("value", default_capacity=7).capacity.tolist() == [4, 7]


def test_reads_what_networkx_writes(load):
    graph = nx.MultiDiGraph()
    graph.add_edge('é "x"', "b", capacity=2**40)
    graph.add_edge('é "x"', "b", capacity=1e-9)
    network = load("\n".join(nx.generate_gml(graph)))
    found = [(*network.edge_ends(e), network.capacity[e]) for e in range(network.edge_count)]
    assert found == list(graph.edges(data="capacity"))


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (two_nodes("capacity 1", "capacity -2"), 5, "negative"),
        (two_nodes("capacity 1", ""), 5, "--default-capacity"),
        (two_nodes("capacity 1,5"), 4, "'1,5'"),
        (two_nodes("capacity 1e999"), 4, "not a usable number"),
        (two_nodes("capacity NAN"), 4, "NaN"),
        (two_nodes("capacity 1 capacity 2"), 4, "[1, 2]"),
        (two_nodes("capacity 1 000"), 4, "expected a key"),
        (two_nodes("capacity"), 4, "no value"),
        (two_nodes(header="\xa0edge [ source 1 target 2 ]"), 1, "invisible"),
        (two_nodes("source 2"), 4, "more than one source"),
        (two_nodes('label "open'), 4, "closing quote"),
        (two_nodes("edge [ source 1 target 2 ]"), 4, "not directly inside"),
        (two_nodes(header="directed 2"), 1, "write 1 or 0"),
        (two_nodes(header="directed 1 directed 0"), 1, "keep one"),
        (two_nodes(header="node [ id 2 ]"), 3, "second node has the id '2'"),
        (two_nodes("directed 1 directed 0"), 4, "keep one"),
        ("directed 1 " + two_nodes(), 1, "outside the graph"),
        (two_nodes(header='node [ id 3 label "a" label "b" ]'), 1, "second label"),
        (two_nodes(header="node [ ]"), 1, "no id"),
        (two_nodes(header="edge [ source 1 target 3 ]"), 1, "target, '3', is no node"),
        (two_nodes("")[:-3], 4, "cut short"),
        (two_nodes() + "]", 4, "closes nothing"),
        (two_nodes() + "\ngraph [ ]", 5, "second graph"),
        ("graph [ " * 5000, 1, "limit of 100"),
        ('Creator "x"', None, "no 'graph"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_bad_input_is_placed_and_explained(refusal, content, line, words):
    error = refusal(content, "bad.gml")
    assert error.line == line
    assert words in error.cause


def test_different_keys_are_limited(refusal):
    keys = " ".join(f"key{number} 1" for number in range(MAX_KEYS))
    assert "different keys" in refusal(f"graph [ {keys} ]").cause
