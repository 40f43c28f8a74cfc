"""CSV, TSV and edge lists, as people and programs write them."""

import csv
import pickle
import random

import networkx as nx
import pytest

import mwuflow
from mwuflow.errors import InputError, UnknownEnds
from mwuflow.formats.tables.edges import read_csv, read_edge_list
from mwuflow.formats.text import Text
from mwuflow.network.columns import numeric, numeric_names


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
        "here,there,capacity\na,b,2.5,\nb,c,4,",
        ",from,to,capacity,\n0,a,b,2.5,\n1,b,c,4,",
        "a,b,2.5\nb,c,4",
        'from,to,capacity,note\na,b,2.5,"to do:\n# 1, 2\n\n% 3"\nb,c,4,"a ""b"", c"',
        'from,to,capacity,address\na,b,2.5,"Mill\n1 Lane, Upton, Kent, UK"\nb,c,4,none',
        'from,to,note,capacity\na,b,"x\n1, y, z",2.5\nb,c,,4',
        'from,to,capacity\n# one,"open\na,b,2.5\n# a,c,9\n# so, it, goes\nb,c,4',
        '"from" "to" "capacity"\n"1" "a" "b" 2.5\n"7" "b" "c" 4',
        '"from"\t"to"\t"capacity"\n"1"\t"a"\t"b"\t2.5\n"2"\t"b"\t"c"\t4',
        "#,from,to,capacity\n1,a,b,2.5\n2,b,c,4",
        "#to\tfrom\tcapacity\nb\ta\t2.5\nc\tb\t4",
        "from,to,capacity\na,b,\"['3', '2.5']\"\nb,c,4",
        "a b 2.5\nb c 4",
        "#a c 9\na b 2.5\n#b c 9\nb c 4",
        "a b {'capacity': 2.5}\n#a c {'capacity': 9}\nb c {'capacity': 4}",
        "end,start,capacity\nb,a,2.5\nc,b,4",
        "nach;von;capacity\nb;a;2,5\nc;b;4",
        "ToCity,FromCity,capacity\nb,a,2.5\nc,b,4",
        "end 1,end 2,capacity\na,b,2.5\nb,c,4",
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
        ("s a\n#backbone links\na t", [("s", "a", 1), ("a", "t", 1)]),
        ("1 2 3\n2 3 4\n3 4 5", [("1", "2", 3), ("2", "3", 4), ("3", "4", 5)]),
        (",s,a,t\ns,0,1,1\na,0,0,0\nt,0,1,0", [("s", "a", 1), ("s", "t", 1), ("t", "a", 1)]),
        ("0 2 1", [("0", "2", 1)]),
        ("u v 3\nv t 2", [("u", "v", 3), ("v", "t", 2)]),
        ("s u\nu v\nv t", [("s", "u", 1), ("u", "v", 1), ("v", "t", 1)]),
        ("1 2 1,5\n2 3 2,5", [("1", "2", 1.5), ("2", "3", 2.5)]),
        ("1 2\t5\n2 3\t6", [("1", "2", 5), ("2", "3", 6)]),
        ("New York\tSan Jose\t5", [("New York", "San Jose", 5)]),
        ('"New  York"  b 5', [("New  York", "b", 5)]),
        ("#x,b,1\nb,#y,2", [("#x", "b", 1), ("b", "#y", 2)]),
        ("s,# 4 pump,5\n# 4 pump,t,6", [("s", "# 4 pump", 5), ("# 4 pump", "t", 6)]),
        ('a b 1\n"#c" a 4', [("a", "b", 1), ("#c", "a", 4)]),
        ("Friends,spring\nto,from\nb,a", [("a", "b", 1)]),
        ("//host,b,1\nb,c,2", [("//host", "b", 1), ("b", "c", 2)]),
        ('"from" "to"\n"1" "a" "b"', [("a", "b", 1)]),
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


@pytest.mark.parametrize("other", ['"1,2"', '"1.000,5"', "7"])
def test_between_commas_a_point_is_decimal(other):
    network = parse(f"from,to,capacity,lanes\na,b,1.250,{other}\nb,c,4,{other}")
    assert edges(network) == [("a", "b", 1.25), ("b", "c", 4)]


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


@pytest.mark.parametrize("words", [("TRUE", "false"), ("1", "0"), ("Yes", "No")])
def test_a_direction_for_each_row(words):
    network = parse("link_id,from_node_id,to_node_id,Directed\n1,7,8,{}\n2,8,9,{}".format(*words))
    assert network.using(unit=True).reverse_capacity.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (",s,u,v,t\ns,0,3,1.5,0\nu,0,0,0,2\nv,0,0,0,4\nt,0,0,0,0", "suvt"),
        ("Limits\nnode;t;b;a;s\ns;;1,5;3;-\na;2;;-;\nb;4;-;;\nt;-;;;", "sabt"),
        ("to\\from,s,a,b,t\ns,0,0,0,0\na,3,0,0,0\nb,1.5,0,0,0\nt,0,2,4,0", "sabt"),
        ("  s a b t\ns 0 3 1.5 0\na 0 0 0 2\nb 0 0 0 4\nt 0 0 0 0", "sabt"),
        ("s,a,b,t\n0,3,1.5,0\n0,0,0,2\n0,0,0,4\n0,0,0,0", "sabt"),
        (",1,2,3,4\n1,0,3,1.5,0\n2,0,0,0,2\n3,0,0,0,4\n4,0,0,0,0", "1234"),
        ("0,1,2,3\n0,3,1.5,0\n0,0,0,2\n0,0,0,4\n0,0,0,0", "0123"),
        ("0.0e+00 3 1.5 0\n0 0 0 2\n0 0 0 4\n0 0 0 0", "0123"),
    ],
)
def test_adjacency_matrices(content, names):
    s, a, b, t = names
    assert edges(parse(content)) == [(s, a, 3), (s, b, 1.5), (a, t, 2), (b, t, 4)]


@pytest.mark.parametrize("directed", [None, True, False])
def test_a_symmetric_matrix_counts_each_pair_once(directed):
    network = parse(",s,a,t\ns,0,3,1\na,3,0,2\nt,1,2,0").using(directed=directed)
    assert mwuflow.max_flow(network, "t", "s", eps=0).value == 3


def test_an_undirected_matrix_is_symmetric_or_one_triangle():
    assert parse(",s,t\ns,0,3\nt,0,0").using(directed=False).reverse_capacity.tolist() == [3]
    with pytest.raises(InputError, match=r"has 3\.0 but the way back has 3\.01"):
        parse(",s,a,t\ns,0,5,2\na,5,0,3\nt,2,3.01,0").using(directed=False).checked()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("from,to,directed\na,b,1\nb,c,", "line 3.*true or false"),
        ("from,to,type\na,b,directed\nb,c,fiber", "line 3.*directed or undirected"),
        ("from,to,directed,Type\na,b,1,Directed\nb,c,0,Directed", "line 3.*two directions"),
    ],
)
def test_an_option_settles_an_unclear_direction(content, cause):
    with pytest.raises(InputError, match=cause):
        parse(content).checked()
    assert parse(content).using(directed=False).reverse_capacity.tolist() == [1, 1]


def test_an_option_settles_a_small_square(tmp_path):
    (path := tmp_path / "net.txt").write_text("0 5 3\n1 0 0\n1 2 0")
    with pytest.raises(InputError, match="--format matrix or --columns 1 2"):
        mwuflow.read(path)
    assert edges(mwuflow.read(path, format="matrix"))[:2] == [("0", "1", 5), ("0", "2", 3)]
    assert edges(mwuflow.read(path, columns=("1", "2")))[0] == ("0", "5", 3)


def test_demands_know_their_file(tmp_path):
    (path := tmp_path / "demands.csv").write_text("from,to,amount\na,b,1")
    network = parse("a b 2").using(directed=True)
    demands = mwuflow.read_demands(path, network)
    for graph in network, parse("b a 2").using(directed=False):
        assert mwuflow.concurrent_flow(graph, demands).demands.file == str(path)
    assert mwuflow.concurrent_flow(network, [("a", "b", 1)]).demands.file is None


def test_a_matrix_of_demands_is_read_like_one_of_capacities(tmp_path):
    (path := tmp_path / "demands.csv").write_text(";a;b\na;-;1.000\nb;2,5;")
    demands = mwuflow.read_demands(path, parse("a b 2").using(directed=False))
    assert demands.amount.tolist() == [1000, 2.5]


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
        ("a b 1\n#c a 4", 2, "comment or a row"),
        ("from,to,capacity\na,b,1\n#c,a", 3, "comment or a row"),
        ("#c a 4\na b 1", 1, "comment or a row"),
        ("%c,a,4\na,b,1", 1, "comment or a row"),
        ("a b {}\n#c a {}", 2, "comment or a row"),
        ("id\tfrom\tto\n7\ts\tt\n#8\ts\tt", 3, "comment or a row"),
        ("from,to,capacity\ns,t,1\n# 4 pump,t,5", 3, "comment or a row"),
        ("s a\n1 2\n2 3", 1, "header or an edge"),
        ("s,a,4O\nb,c,3", 1, "usable number"),
        ("s,a,NA\nb,c,3", 1, "has no capacity"),
        ("from\tto\tcapacity\tlanes\na\tb\t1.125\t1,2", 2, "ambiguous"),
        ('from,to,capacity\na,b,"2,5"\nb,c,1.000', 3, "ambiguous"),
        ("a b c\nb d\nc d\nd", 2, "adjacency list"),
        ("1: 2 3\n2: 3 1", 1, "adjacency list"),
        ("name,x,y\nl,a,b\nm,b,", 1, "--columns"),
        ("from,to\na,#N/A", 2, "spreadsheet error #N/A under 'to'"),
        ("from;to\na;b\nb;#BEZUG!", 3, "spreadsheet error"),
        ("end,other,capacity\na,b,1", 1, "or the other way"),
        (",s,t,Total\ns,0,5,5\nt,0,0,0\nTotal,0,5,", 4, "totals"),
        (",All,s,t\nAll,6,1,5\ns,5,0,5\nt,1,1,0", 2, "totals"),
        (",s,a,t,Σ\ns,0,5,2,7\na,0,0,3,3\nt,0,0,0,0\nΣ,0,5,5,", 5, "totals"),
        ("0 1 5 2\n1 0 3 1\n1 2 0 4\n2 3 7 0", 1, "--format matrix or --columns"),
        ("1 1 0\n1 1 1\n0 1 1", 1, "--format matrix or --columns"),
        ("pipe\tfrom\tto\n7\t8\t9\n#8\t8\t9", 3, "comment or a row"),
        ("a #b 1\n#a c 2", 2, "comment or a row"),
        (",1,2,4\n1,0,1,1\n2,0,0,1\n3,0,0,0", 1, "matrix needs the same names"),
        (",s,t\ns,0,NA\nt,1,0", 2, "ambiguous"),
        (",s,a,T\ns,0,1,1\na,0,0,1\nt,0,0,0", 1, "matrix needs the same names"),
        (",s,t\ns,0,1\nt,inf,0", 3, "adjacency matrix has inf"),
        ("0 1 1 1\n1 0 -1 1\n1 1 0 1\n1 1 1 0", 2, "adjacency matrix has -1"),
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
    ",s,a,t\ns,0,3,1\na,0,0,2\nt,0,0,0",
    '"from" "to" "directed"\n"1" "a" "b" TRUE\n"2" "b" "c" FALSE',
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


def test_tidy_and_untidy_rows_are_read_alike():
    rng, cells = random.Random(0), ["a", " b ", "", '"c, d"', '"e""f"', 'g"h', "i#", "é", '" j"']
    for _ in range(100):
        rows = "\n".join(f"s,t,{rng.choice(cells)},{rng.choice(cells)}" for _ in range(3))
        endings = "", '\n# a "note, too'
        tidy, untidy = (parse(f"from,to,x,y\n{rows}{end}").edge_attributes for end in endings)
        assert [list(tidy[name]) for name in "xy"] == [list(untidy[name]) for name in "xy"]


def test_na_among_numbers_is_a_gap():
    network = parse("from,to,capacity\nNA,b,NA\nb,c,2.5").using(default_capacity=9)
    assert edges(network) == [("NA", "b", 9), ("b", "c", 2.5)]


def test_numeric_columns_are_saved_as_numbers(tmp_path):
    network = parse("from,to,capacity,code\na,b,5,007").using(directed=True)
    mwuflow.save(mwuflow.max_flow(network, "a", "b"), tmp_path / "out.graphml")
    saved = nx.read_graphml(tmp_path / "out.graphml").edges["a", "b"]
    assert (saved["capacity"], saved["code"]) == (5, "007")


def test_a_long_cell_leaves_the_limit_of_the_csv_module_alone():
    network = parse(f'from,to,capacity,shape\na,b,-1,"{"1 2, " * 100_000}\n"')
    assert (network.line_of_edge(0), csv.field_size_limit()) == (2, 128 * 1024)


def test_columns_are_numbers_where_that_loses_nothing():
    table = "from;to;capacity;code;note;cost\na;b;2,5;007;NA;1.000\nb;c;NA;1;x;2"
    columns = pickle.loads(pickle.dumps(parse(table))).edge_attributes
    assert columns["capacity"].tolist() == [2.5, None]
    assert [columns[name][0] for name in ("code", "note", "cost")] == ["007", "NA", "1.000"]
    with pytest.raises(InputError, match=r"line 2.*ambiguous"):
        numeric(columns["cost"])
