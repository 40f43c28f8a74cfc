import csv
import json

import networkx as nx
import pytest

TRIPS = (
    "<NUMBER OF ZONES> 3\n<TOTAL OD FLOW> 3.0\n<END OF METADATA>\n\nOrigin 1\n2 : 0.0; 3 : 2.0;\n"
)


@pytest.fixture
def concurrent(command, tmp_path):
    """On the path 1 - 2 - 3, whose capacities are 6 and 10."""
    (graph := tmp_path / "line.csv").write_text("from,to,capacity\n1,2,6\n2,3,10\n")

    def run(demands, *options, direction="--undirected"):
        (file := tmp_path / "demands.txt").write_text(demands)
        return command("concurrent", graph, direction, "--demands", file, *options)

    return run


@pytest.mark.parametrize(
    "demands",
    [
        TRIPS + "Origin 3\n1 : 1;\n",
        "origin,destination,amount\n1,3,2\n3,1,1\n",
        "Peak hour;;\n\nTrips;To;From\n1,5;3;1\n0,5;3;1\n1;1;3\n",
        "1 3 2\n3 1 1\n",
        ",1,2,3\n1,0,0,2\n2,,,\n3,1,0,9\n",
        "zone,3,1\n1,2,0\n3,0,1\n",
    ],
)
def test_every_kind_of_demand_file(concurrent, demands):
    answer = concurrent(demands, "--json", "--compare").json
    assert (
        answer["value"] <= 2.000001 and answer["upper_bound"] >= 1.999999 and answer["gap"] <= 0.01
    )
    assert answer["highs_value"] == pytest.approx(2)
    assert [(link["tail"], link["head"]) for link in answer["binding_links"]] == [("1", "2")]


def test_it_speaks_plainly(concurrent):
    assert "can grow by 100.0%" in concurrent("1 3 2\n3 1 1").out
    assert "can grow by 200.0%" in concurrent("1 3 2\n3 1 1", "--duplex").out
    assert "does not fit: 50.0% of it does" in concurrent("1 3 12").out
    stranded = concurrent("1 3 2\n3 1 1", direction="--directed")
    assert stranded.code == 0 and "3 -> 1" in stranded.out


@pytest.mark.parametrize(
    ("demands", "words"),
    [
        ("from,to,amount\n1,3,2\n1,9,2", ["line 3", "no node '9'"]),
        ("from,to,amount\n1,3,-2", ["line 2", "negative"]),
        (TRIPS, ["line 2", "cut short"]),
        ("9,2,3\n2,3,1\n1,3,2", ["line 1", "no node '9'"]),
        (",1,33\n1,0,1\n3,2,0", ["no node '33'"]),
        (TRIPS + "3 :", ["line 7"]),
        ("0,1,2,3\n1,0,0,0\n2,0,0,0\n3,0,0,0", ["no demand"]),
    ],
)
def test_bad_demands_get_one_clear_error(concurrent, demands, words):
    outcome = concurrent(demands)
    assert outcome.code == 2 and all(word in outcome.err for word in words), outcome.err


def test_saved_files(concurrent, tmp_path):
    for name in ("a.csv", "a.json", "a.gml", "a.graphml"):
        assert concurrent("1 3 3", "--output", tmp_path / name).code == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["utilisation"]) for row in rows] == pytest.approx([1, 0.6])
    (demand,) = json.loads((tmp_path / "a.json").read_text())["demands"]
    assert demand["paths"] == [{"amount": pytest.approx(6), "edges": [0, 1]}]
    for graph in nx.read_gml(tmp_path / "a.gml"), nx.read_graphml(tmp_path / "a.graphml"):
        assert [load for *_, load in graph.edges(data="load")] == pytest.approx([6, 6])
    assert concurrent("1 3 3", "--plot", tmp_path / "a.png").code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_demands_are_never_replaced(command, tmp_path):
    (demands := tmp_path / "d.csv").write_text("Westhaven,Eastport,5")
    assert (
        command("concurrent", "data/graph.gml", "--demands", demands, "--output", demands).code == 2
    )
    assert demands.read_text() == "Westhaven,Eastport,5"


@pytest.mark.parametrize(
    "demands",
    [
        "d_zone_id,o_zone_id,volume\n3,1,3",
        "trips,o,d\n3,1,3",
        "to\\from,1,3\n1,0,0\n3,3,0",
        "x,y,z\n1,3,3",
    ],
)
def test_headings_say_which_way_demands_go(concurrent, demands):
    assert concurrent(demands, "--json", direction="--directed").json["value"] == pytest.approx(2)
