"""Supplies, demands, lower bounds and costs, from the command line to the saved files."""

import csv
import json
from pathlib import Path

import networkx
import numpy as np
import pytest

import mwuflow
from mwuflow.peers.question import plain_question
from mwuflow.peers.solvers import NETWORKX

DEPOTS = Path(__file__).parents[1] / "formats" / "fixtures" / "depots.min"
ROADS = "from,to,capacity,least,price\na,b,5,0,1\nb,c,3,0,2\nb,d,9,0,4\nc,a,2,1,0\n"


@pytest.fixture
def solve(command, tmp_path):
    def run(terminals, *options, name="solve"):
        (tmp_path / "roads.csv").write_text(ROADS)
        if terminals is not None:
            (tmp_path / "plan.csv").write_text(terminals)
            options = (*options, "--terminals", tmp_path / "plan.csv")
        return command(name, tmp_path / "roads.csv", "--directed", *options)

    return run


@pytest.mark.parametrize(
    "table",
    [
        "node,amount\na,inf\nc,-2\nd,-1\n",
        "a,inf\nc,-2\nd,-1\n",
        "a 3\nc -2\nd -1\n",
        "Plan for May\n\nAmount;Place\n9;a\n-2;c\n-1;d\n",
        "Node,Supply (t),Demand (t),Note\na,7,,x\nc,,2,y\nd,0,1,z\n",
    ],
)
def test_a_plan_that_fits(solve, table):
    record = solve(table, "--json", "--cost", "price").json
    assert (record["supplied"], record["delivered"]) == ({"a": 3}, {"c": 2, "d": 1})
    assert (record["fits"], record["cost"], record["networkx_value"]) == (True, 11, 3)


def test_who_is_short_is_tabled(solve):
    code, out, _ = solve("node,demand\nc,7\n", "--source", "a")
    assert code == 0
    assert "does not fit: 4 of the demand" in out
    assert ["c", "7", "3", "4"] in map(str.split, out.splitlines())


def test_an_unlimited_sink_never_refutes_a_plan_that_could_fit(solve):
    assert solve("a,inf\nc,-3\nd,-inf\n", "--json", "--cost", "price").json["fits"] is not False
    assert solve("a,inf\nd,-5\nc,-inf\n", "--json", "--cost", "price").json["fits"] is None


def test_the_bottleneck_names_supplies_and_lower_bounds(solve):
    assert "Bottleneck: the supply of 1 node" in solve("a,1\nd,-5\n").out
    options = "--source", "a", "--sink", "c", "--lower", "least"
    assert "1 edge and 1 lower bound forcing flow back" in solve(None, *options).out
    record = solve(None, *options, "--json").json
    assert (record["value"], record["networkx_value"]) == (2, None)
    assert record["cut_lower_bounds"] == [{"tail": "c", "head": "a", "lower": 1}]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("node,amount\na,1\nx,-1\n", "'x'"),
        ("node,amount\na,1\na,2\nc,-1\n", "second supply"),
        ("node,amount\na,1\nc,lots\n", "lots"),
        ("node,amount\na,1\nc,\n", "3"),
        ("node,amount\na,1\nc,NaN\n", "3"),
        ("a,lots\nc,-1\n", "plan.csv"),
        ("node,demand\na,-1\nc,1\n", "could mean"),
        ("node,amount\na,0\n", "no supply"),
        ("node,x,y\na,1,2\n", "needs the columns"),
    ],
)
def test_a_bad_table_is_refused(solve, table, cause):
    code, _, err = solve(table)
    assert code == 2
    assert cause in err


def test_the_table_is_not_overwritten(solve, tmp_path):
    assert "it is the input" in solve("a,1\nc,-1\n", "--output", tmp_path / "plan.csv").err


@pytest.mark.parametrize("name", ["compare", "failures", "pairs"])
def test_other_commands_refuse_costs(command, name):
    code, _, err = command(name, DEPOTS)
    assert code == 2
    assert "does not handle costs" in err


def test_info_suggests_no_terminals_for_a_file_with_amounts(command):
    assert "--source" not in command("info", DEPOTS).out


def test_a_circulation_needs_no_terminals(command, tmp_path):
    (tmp_path / "a.min").write_text("p min 2 2\na 1 2 1 4 -3\na 2 1 0 2 1\n")
    assert command("solve", tmp_path / "a.min", "--output", tmp_path / "a.json").code == 0
    assert mwuflow.load_solution(tmp_path / "a.json", tmp_path / "a.min").cost == -4


def test_version_2_as_first_written_opens(command):
    result = mwuflow.load_solution(DEPOTS.with_name("depots.v2.json"), DEPOTS)
    assert (result.cost, dict(result.delivered)) == (39, {"4": 5, "5": 5})
    assert "prices prove" in command("verify", DEPOTS, DEPOTS.with_name("depots.v2.json")).out


@pytest.mark.parametrize(
    "change",
    [
        {"cost": 38},
        {"prices": {}},
        {"prices": None},
        {"prices": {"1": "x"}},
        {"tolls": {"3": 1}},
        {"supply": {"1": 5, "2": 4}},
        {"supplied": {"1": 5, "2": 5}},
        {"delivered": {"4": 4, "5": 6}},
        {"demand": {"4": 5, "9": 5}},
        {"version": 1},
    ],
)
def test_a_changed_claim_is_caught(command, tmp_path, change):
    record = json.loads(DEPOTS.with_name("depots.v2.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(record | change))
    code, _, err = command("verify", DEPOTS, tmp_path / "a.json")
    assert code in (1, 2)
    assert "a.json" in err


def test_the_other_outputs_hold_the_terms(solve, tmp_path):
    for name in "a.csv", "a.gml", "a.graphml":
        options = "--lower", "least", "--cost", "price", "--output", tmp_path / name
        assert solve("a,9\nc,-9\n", *options).code == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert sum(int(x["capacity"]) for x in rows if x["in_cut"] == "1") == 3
    assert [x["lower"] for x in rows if x["in_cut"] == "-1"] == ["1"]
    graph = networkx.read_gml(tmp_path / "a.gml")
    assert (graph.graph["flow_cost"], graph.nodes["c"]["delivered"]) == (9, 2)


@pytest.mark.parametrize("seed", range(24))
def test_random_questions_agree_with_networkx_and_load_again(seed, tmp_path):
    random, unit = np.random.default_rng(seed), (1, 0.1)[seed % 2]
    supply, demand, limits = random.integers(0, 6, (3, 6)) * unit
    capacity, cost = random.integers(0, 9, (2, 14))
    network = mwuflow.Network.from_arrays(
        *random.integers(0, 6, (2, 14)),
        capacity,
        capacity if seed % 3 else None,
        node_count=6,
        node_capacity=limits if seed % 4 < 2 else None,
    ).using(cost=cost if seed % 5 else None)
    sink = 5 if seed > 12 else None
    result = mwuflow.max_flow(network, sink=sink, supply=supply, demand=demand, eps=0)
    assert NETWORKX(*plain_question(result)) == pytest.approx(result.value)
    mwuflow.save(result, tmp_path / "a.json")
    again = mwuflow.load_solution(tmp_path / "a.json", network)
    assert (again.cost, again.supplied) == (result.cost, result.supplied)


def test_a_grid_is_saved_and_loaded_in_its_shape(tmp_path):
    grid = mwuflow.Network.from_grid((2, 3), 1)
    result = mwuflow.max_flow(grid, [0], [5])
    for name in "a.json", "a.csv", "a.gml", "a.graphml":
        mwuflow.save(result, tmp_path / name)
    assert json.loads((tmp_path / "a.json").read_text())["version"] == 1
    again = mwuflow.load_solution(tmp_path / "a.json", grid)
    assert np.array_equal(again.source_side, result.source_side)


def test_a_column_of_roles_is_not_ignored(solve):
    outcome = solve("node,type,amount\na,supply,10\nc,demand,25\n", "--sink", "d")
    assert outcome.code == 2 and "who supplies" in outcome.err


def test_a_table_whose_supplies_were_not_read_says_so(solve):
    assert "head the supplies 'supply'" in solve("node,stock,demand\na,5,\nc,,2\n").err
    outcome = solve("node,stock,demand\na,5,0\nc,0,2\n")
    assert outcome.code == 2 and "plan.csv: it gives no node a supply" in outcome.err


def test_an_unlimited_amount_in_the_graphs_file_counts_as_used(command, tmp_path):
    (file := tmp_path / "a.min").write_text("p min 2 1\nn 1 inf\nn 2 -3\na 1 2 0 5 1\n")
    assert "in the graph's file" not in command("solve", file).out
    assert "in the graph's file" in command("solve", file, "--source", 1, "--sink", 2).out
