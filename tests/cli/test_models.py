"""Exact mode, direction, node capacities and paths."""

import re
from decimal import Decimal

import networkx as nx
import pytest

STATION = """graph [
  node [ id 0 label "s" ] node [ id 1 label "pump" limit 3 ] node [ id 2 label "t" ]
  edge [ source 0 target 1 capacity 9 ] edge [ source 1 target 2 capacity 9 ]
  edge [ source 0 target 2 capacity 2 ] ]"""


def test_exact_mode_gives_the_maximum(command):
    out = command("solve", "data/graph.gml", "--exact").out
    assert re.search(r"^Flow +390$", out, re.M)
    assert "this is the maximum" in out


def test_json_integers_have_any_size(command, gml):
    path = gml([("s", "t", "9" * 4300)] * 2)
    out = command("solve", path, "--exact", "--json", "--paths").out
    assert Decimal(re.search(r'"value": (\d+),', out)[1]) == 2 * (10**4300 - 1)


@pytest.mark.parametrize(
    ("header", "options", "value"),
    [("directed 1", [], 1), ("directed 1", ["--undirected"], 5), ("", ["--directed"], 1)],
)
def test_direction_options_override_the_file(command, gml, header, options, value):
    path = gml([("s", "t", 1), ("t", "s", 4)], header)
    answer = command("solve", path, *options, "--json").json
    assert answer["upper_bound"] == answer["networkx_value"] == value


def test_cut_nodes_are_reported_as_nodes(command, tmp_path):
    path = tmp_path / "station.gml"
    path.write_text(STATION)
    arguments = path, "--node-capacity", "limit", "--exact"
    answer = command("solve", *arguments, "--json").json
    assert (answer["value"], answer["networkx_value"], answer["cut_nodes"]) == (5, 5, ["pump"])
    assert "1 node and 1 edge\n  pump  3\n  s  ->  t  2\n" in command("solve", *arguments).out
    assert re.search(r"^scipy +5 ", command("compare", *arguments).out, re.M)


def test_the_summary_says_who_did_the_work(command):
    out = command("solve", "data/graph.gml").out
    assert re.search(r"^Solved by +crossover$", out, re.M)
    assert re.search(r"^Hedge +\S+ to 390 in \d+ rounds?, with a true error of", out, re.M)
    assert "did not run" in command("solve", "data/graph.gml", "--exact").out
    alone = command("solve", "data/graph.gml", "--no-presolve", "--no-crossover", "--json").json
    assert alone["solved_by"] == "boosting"
    assert alone["boosted"] == {key: alone[key] for key in ("value", "upper_bound", "rounds")}
    assert command("solve", "data/graph.gml", "--exact", "--no-crossover").code == 2


def test_a_stall_is_reported(command, gml, tune):
    tune(finest_gap=2, steps=1)
    edges = nx.grid_2d_graph(9, 9).edges
    named = {(0, 0): "s", (8, 8): "t"}
    graph = gml(
        [
            (named.get(u, u), named.get(v, v), 1 + i * 7 % 11 + 50 * (u in named or v in named))
            for i, (u, v) in enumerate(edges)
        ]
    )
    options = "solve", graph, "--eps", 1e-9
    assert "as Hedge's gap had stopped closing" in command(*options).out
    stalled = command(*options, "--no-crossover")
    assert stalled.code == 3 and "the gap stopped closing" in stalled.out


def test_paths_in_text_and_json(command, gml):
    path = gml([("s", "t", 2), ("s", "\x1b", 30), ("\x1b", "t", 40)])
    out = command("solve", path, "--exact", "--paths").out
    assert out.endswith("largest first:\n  30  s -> \\x1b -> t\n   2  s -> t\n")
    assert command("solve", path, "--exact", "--paths", "--json").json["paths"] == [
        {"amount": 30, "nodes": ["s", "\x1b", "t"], "edges": [1, 2]},
        {"amount": 2, "nodes": ["s", "t"], "edges": [0]},
    ]


def test_no_flow_has_no_paths(command, gml):
    path = gml([("t", "s", 2)])
    assert command("solve", path, "--paths").out.endswith("Paths: none\n")
    assert command("solve", path, "--paths", "--json").json["paths"] == []
