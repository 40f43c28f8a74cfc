"""CSV, TSV and edge lists, as people and programs write them."""

import random

import networkx as nx
import pytest

import mwuflow
from mwuflow.errors import InputError, UnknownEnds
from mwuflow.formats.tables import read_csv, read_edge_list
from mwuflow.formats.text import Text
from mwuflow.network.columns import numeric_names


def parse(content, columns=None, reader=read_edge_list):
    return reader(Text("net.txt", content.encode() + b"\n"), columns)


def edges(network):
    amounts = network.using(directed=True).capacity.tolist()
    return [(*network.edge_ends(edge), amount) for edge, amount in enumerate(amounts)]


@pytest.mark.parametrize("reader", [read_csv, read_edge_list])
@pytest.mark.parametrize(
    "content",
    [
        "source,target,capacity\na,b,2.5\nb,c,4",
        "Capacity;TO;From\n2,5;b;a\n4;c;b",
        "u\tv\tcapacity\na\tb\t2,5\nb\tc\t4",
        "Limits,,\nExported,2024,\n,,\nfrom,to,capacity\na,b,2.5\n,,\n\n  \nb,c,4\n,,",
        "Limits, winter\nhere,there,capacity\na,b,2.5\nb,c,4",
        'sep=;\n"tail"; "head"; "capacity"\n"a"; "b"; "2,5"\n b ; c ; 4',
        'from,to,capacity,note\na,b,2.5,"two\nlines"\n# closed\nb,c,4,5" pipe',
        "from,to,capacity\na,b,2.5,\nb,c,4,",
        ",from,to,capacity,\n0,a,b,2.5,\n1,b,c,4,",
        "a,b,2.5\nb,c,4",
        "a b 2.5\nb c 4",
        "a,b\0,2.5\nb,c,4",
        "# note\n  a \t b   2.5 # first\n\n% note\nb c 4 ",
        "# to from capacity\nb a 2.5\nc b 4",
        "a b {'capacity': 2.5}\nb c {'capacity': np.int64(4), 'k': 'x y'}",
    ],
)
def test_spellings_of_one_table(content, reader):
    network = parse(content, reader=reader)
    assert edges(network) == [("a", "b", 2.5), ("b", "c", 4)]
    assert network.directed is None


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("007 7 1\nNA 7.0 2", [("007", "7", 1), ("NA", "7.0", 2)]),
        ("007 7 1", [("007", "7", 1)]),
        ("5 900000000000 1", [("5", "900000000000", 1)]),
        ("0 2 1", [("0", "2", 1)]),
        ("u v 3\nv t 2", [("u", "v", 3), ("v", "t", 2)]),
        ("s u\nu v\nv t", [("s", "u", 1), ("u", "v", 1), ("v", "t", 1)]),
        ("1 2 1,5\n2 3 2,5", [("1", "2", 1.5), ("2", "3", 2.5)]),
        ("1 2\t5\n2 3\t6", [("1", "2", 5), ("2", "3", 6)]),
        ("New York\tSan Jose\t5", [("New York", "San Jose", 5)]),
        ('"New  York"  b 5', [("New  York", "b", 5)]),
        ("#x,b,1\nb,#y,2", [("#x", "b", 1), ("b", "#y", 2)]),
        ("% bip unweighted\n1 1", [("L1", "R1", 1)]),
        ("% sym positive\n1 2 5 1700000000", [("1", "2", 5)]),
    ],
)
def test_names(content, expected):
    assert edges(parse(content)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.000", "2,5"], [1000, 2.5]),
        (["1,000", "2.5"], [1000, 2.5]),
        (["1,000", "0,125"], [1, 0.125]),
        (["1.000", "2.000.000"], [1000, 2_000_000]),
        (["1 000", "1'500"], [1000, 1500]),
        ([str(2**63 + 1), "inf"], [2**63 + 1, float("inf")]),
        (["+5", "1E3"], [5, 1000]),
    ],
)
def test_numbers(cells, expected):
    network = parse("\n".join(f"a;b;{cell}" for cell in cells))
    assert [amount for *_, amount in edges(network)] == expected


def test_another_column_can_show_the_decimal_mark():
    assert edges(parse("from;to;capacity;cost\na;b;1.000;2,5")) == [("a", "b", 1000)]


def test_an_ambiguous_column_matters_only_when_used():
    network = parse("from;to;capacity;cost\na;b;3;1,000")
    assert edges(network) == [("a", "b", 3)]
    assert numeric_names(network.edge_attributes) == ["capacity", "cost"]


@pytest.mark.parametrize(
    ("content", "directed"),
    [
        ("# Directed graph: x\n1\t2", True),
        ("# Undirected graph: x\n1\t2", False),
        ("# Directed graph: x\n# undirected edges\n1\t2", None),
        ("% asym unweighted\n% 1 2 2\n1 2", True),
        ("c note\np tw 5 1\nc note\n1 2", False),
        ("Source,Target,Type\na,b,Undirected", False),
        ("Source,Target,Type\na,b,cable", None),
    ],
)
def test_stated_direction(content, directed):
    assert parse(content).directed is directed


def test_mixed_directions():
    network = parse("Source,Target,Type\na,b,Directed\nb,c,Undirected")
    assert network.reverse_capacity.tolist() == [0, 1]


def test_doubtful_ends_must_be_named():
    content = "name,bus0,bus1,capacity\n1,2,3,9"
    with pytest.raises(UnknownEnds) as caught:
        parse(content)
    assert list(caught.value.columns) == ["name", "bus0", "bus1", "capacity"]
    assert edges(parse(content, ("BUS0", "bus1"))) == [("2", "3", 9)]
    assert edges(parse("9 a b", ("2", "3"))) == [("a", "b", 9)]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("from;to;capacity\n\na;b;7\nb;c;1.000", 4, "ambiguous"),
        ('from,to,capacity\na,b,"1,000"', 2, "ambiguous"),
        ("a b 250\nb c 1.500", 2, "ambiguous"),
        ("a b 1\n# note\nb c 1e999", 3, "usable number"),
        ("a b 1\nb c 0x10", 2, "usable number"),
        ("a b 1\nb c 1e-999", 2, "usable number"),
        ('from,to,capacity,x\na,b,1,"p\nq"\nb,c,-1,r', 4, "negative"),
        ("from,to,capacity\na,b,1\nb,c", 3, "expected 3 fields"),
        ("from,to,capacity\na,b,1\nTotal,,1", 3, "no node"),
        ('from,to,note\na,b,"x\nb,c,y', 2, "quote"),
        ("from,to\na,b\n#b,c", 3, "comment or a row"),
        ("target,capacity\na,2.5", 1, "--columns"),
        ("u v\nv t", 1, "header or an edge"),
        ("# Nodes: 3 Edges: 2\n1 2", 1, "declares 2 edges"),
        ("c x\np tw 3 2\n1 2", 2, "declares 2 edges"),
        ("p tw 1000000000000 1\n1 2", 1, "limit"),
        ("p tw 3 2\n1 2\n2 4", 3, "outside"),
        ("p sp 2 1\na 1 2 7", 1, "DIMACS"),
    ],
)
def test_refusals_name_the_line(content, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        edges(parse(content))
    assert (caught.value.file, caught.value.line) == ("net.txt", line)


SAMPLES = [
    'Title,,\nSource,Target,Type,capacity\n"a, b",c,Directed,1.5\nc,d,Undirected,2',
    "x;y;capacity\na;b;1.000,5\nb;c;2",
    "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n1\t2",
    "% bip posweighted\n% 2 2 2\n1 2  1.5\n2 1  3",
    "c x\np tw 3 2\n1 2\n2 3",
    "a b {'capacity': 1}\nb c {'capacity': 2}",
]
PIECES = [*'"#%,;|\t\n .-0{}é\0\xa0\x0c\ufeff', "", '""', "nan", "1e999", "9" * 25, "9" * 5000]


@pytest.mark.parametrize("sample", SAMPLES)
def test_only_input_errors_escape(sample):
    rng, loaded = random.Random(0), 0
    for _ in range(300):
        content = sample
        for _ in range(rng.randint(1, 3)):
            at, removed = rng.randint(0, len(content)), rng.choice([0, 0, 1, 2, 6, 99])
            content = content[:at] + rng.choice(PIECES) + content[at + removed :]
        try:
            network = parse(content)
            numeric_names(network.edge_attributes)
            assert len(edges(network)) == network.edge_count
            loaded += 1
        except InputError as error:
            assert error.file == "net.txt"
    assert 0 < loaded < 300


@pytest.mark.parametrize(
    "content",
    ["3 2\n1 2 5\n2 3 4", "from,to,capacity\n1,2.0,5\n2,3.0,4", "# a graph [v2]\n1 2 5\n2 3 4"],
)
def test_count_lines_and_float_ids_do_not_change_the_graph(tmp_path, content):
    (path := tmp_path / "net.txt").write_text(content)
    assert edges(mwuflow.read(path)) == [("1", "2", 5), ("2", "3", 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("4 3\n1 2\n2 3\n3 4", "counts of nodes"),
        ("New York Boston 5\nBoston Salem 3\nSalem Lynn 2", "fields"),
        ('from,to,capacity,note\na,b,5,"6 inch\nb,c,3,ok\nc,d,4,8"', "swallows"),
        ("from,to\na,b\nfrom,to\nb,c", "repeats the header"),
        ("node1 node2\nnode2 node3", "header or an edge"),
        ("0 5 3\n0 0 2\n0 0 0", "adjacency matrix"),
    ],
)
def test_a_table_that_may_not_mean_its_rows_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        parse(content)


def test_na_among_numbers_is_a_gap():
    network = parse("from,to,capacity\nNA,b,NA\nb,c,2.5").using(default_capacity=9)
    assert edges(network) == [("NA", "b", 9), ("b", "c", 2.5)]


def test_numeric_columns_are_saved_as_numbers(tmp_path):
    network = parse("from,to,capacity,code\na,b,5,007").using(directed=True)
    mwuflow.save(mwuflow.max_flow(network, "a", "b"), tmp_path / "out.graphml")
    saved = nx.read_graphml(tmp_path / "out.graphml").edges["a", "b"]
    assert (saved["capacity"], saved["code"]) == (5, "007")
