import logging
import re
from dataclasses import replace

import networkx
import pytest

import mwuflow

EXAMPLE = "data/graph.gml"
MAXIMUM = 390


def interrupt(*_):
    raise KeyboardInterrupt


def test_the_summary_says_what_was_read_and_found(command):
    code, out, err = command("solve", EXAMPLE)
    assert code == 0
    assert "Error" not in err
    for phrase in ["36 nodes, 68 edges, undirected", "attribute 'capacity'", "Westhaven"]:
        assert phrase in out
    assert f"{MAXIMUM} (exact)" in out
    assert re.search(r"Old Ferry +-> +Reedmouth +200", out)


@pytest.mark.parametrize(
    "options", [[], ["--solver", "pyamg"], ["--solver", "cg"], ["--method", "classic"]], ids=str
)
def test_json_holds_a_certified_answer(command, options):
    answer = command("solve", EXAMPLE, "--json", "--eps", 0.1, *options).json
    fields = """value upper_bound gap converged exact finished_exactly solved_by boosted
        sources sinks cut cut_nodes other_cuts_tie rounds supplied delivered cost cut_supplies
        cut_demands cut_lower_bounds fits networkx_value seconds"""
    assert list(answer) == fields.split()
    assert 0.9 * answer["upper_bound"] <= answer["value"] <= MAXIMUM * (1 + 1e-9)
    assert answer["converged"]
    assert answer["networkx_value"] == MAXIMUM
    assert sum(edge["capacity"] for edge in answer["cut"]) == answer["upper_bound"] >= MAXIMUM


@pytest.mark.parametrize(
    ("options", "said", "value"),
    [(["--capacity", "limit"], "attribute 'limit'", 128.75), (["--unit"], "counts 1", 1)],
)
def test_capacity_options(command, options, said, value):
    out = command("solve", "data/water.gml", *options).out
    assert said in out
    assert f" {value} (exact)" in out


def test_edges_without_numbers_count_one(command, gml):
    assert "every edge counts 1" in command("solve", gml([("s", "t", None)])).out


def test_a_huge_default_capacity_stays_exact(command, gml):
    path = gml([("s", "t", 2), ("s", "t", None)])
    answer = command("solve", path, "--default-capacity", 2**70 + 1, "--json").json
    assert answer["upper_bound"] == answer["networkx_value"] == 2**70 + 3


def test_no_path_is_the_answer_zero(command, gml):
    code, out, _ = command("solve", gml([("t", "s", 4)]))
    assert code == 0
    assert re.search(r"^Flow +0$", out, re.M)
    assert "No path" in out


def test_a_long_cut_is_shortened_in_the_summary_only(command, gml):
    path = gml([("s", "t", capacity) for capacity in range(1, 26)])
    out = command("solve", path).out
    assert re.findall(r"-> +t +(\d+)", out) == [str(c) for c in range(25, 15, -1)]
    assert "15 more" in out
    assert len(command("solve", path, "--json").json["cut"]) == 25


@pytest.mark.parametrize(
    ("edges", "options", "expected"),
    [(5000, [], 5000), (5001, [], None), (5001, ["--compare"], 5001), (1, ["--no-compare"], None)],
)
def test_when_networkx_is_asked(command, gml, edges, options, expected):
    path = gml([("s", "t", 1)] * edges)
    assert command("solve", path, "--json", *options).json["networkx_value"] == expected


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("x[in][/b] :smile:", "x[in][/b] :smile:"),
        ("\x1b[2J\x9b", r"\x1b[2J\x9b"),
        ("a\u202eb", r"a\u202eb"),
        ("東京", "東京"),
    ],
)
def test_names_stay_text(command, gml, name, shown):
    path = gml([(name, "end", 1)])
    assert command("solve", path).out.count(shown) == 2
    assert command("solve", path, "--json").json["sources"] == [name]
    assert shown in command("solve", name + ".gml").err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["absent.gml"], "absent.gml"),
        (["data"], "data"),
        (["data/water.gml"], "'limit', 'length'"),
        ([EXAMPLE, "--sink", "Eastprot"], "did you mean 'Eastport'"),
        ([EXAMPLE, "--sink", "Westhaven"], "source"),
        ([EXAMPLE, "--eps", "2"], "eps"),
        ([EXAMPLE, "--eps", "nan"], "eps"),
        ([EXAMPLE, "--time-limit", "-1"], "time"),
        ([EXAMPLE, "--default-capacity", "lots"], "'lots' is not a number"),
        ([EXAMPLE, "--exact", "--eps", "0.1"], "leave one out"),
        ([EXAMPLE, "--node-capacity", "size"], "no node has the attribute 'size'"),
        (["data/freight.max", "--method", "classic"], "undirected"),
    ],
)
def test_bad_input_gets_one_line_on_stderr(command, arguments, complaint):
    code, out, err = command("solve", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_a_time_limit_gives_valid_bounds_and_code_3(command):
    outcome = command("solve", EXAMPLE, "--eps", 1e-6, "--time-limit", 1e-9, "--json")
    assert (outcome.code, outcome.json["converged"]) == (3, False)
    assert outcome.json["value"] <= MAXIMUM <= outcome.json["upper_bound"]


@pytest.mark.parametrize("name", ["solve", "compare"])
def test_ctrl_c_prints_the_best_answer_so_far(command, monkeypatch, name):
    monkeypatch.setattr("mwuflow.cli.progress._round_line", interrupt)
    code, out, _ = command(name, EXAMPLE, "--eps", 1e-6)
    assert code == 130
    assert "upper bound" in out.lower()
    assert "interrupted" in out


def test_ctrl_c_during_the_check_keeps_the_answer(command, monkeypatch):
    monkeypatch.setattr(networkx, "maximum_flow_value", interrupt)
    outcome = command("solve", EXAMPLE, "--json")
    assert outcome.code == 130
    assert outcome.json["converged"]
    assert outcome.json["networkx_value"] is None


def test_disagreement_with_networkx_is_loud(command, monkeypatch):
    monkeypatch.setattr(networkx, "maximum_flow_value", lambda *_: 2 * MAXIMUM)
    code, out, err = command("solve", EXAMPLE)
    assert (code, out) == (1, "")
    assert "CHECK FAILED: networkx finds 780" in err


def test_an_answer_without_proof_is_not_printed(command, monkeypatch):
    honest = mwuflow.max_flow
    monkeypatch.setattr(mwuflow, "max_flow", lambda *a, **k: replace(honest(*a, **k), value=999))
    code, out, err = command("solve", EXAMPLE, "--no-compare")
    assert (code, out) == (1, "")
    assert "CHECK FAILED" in err


def test_library_notices_go_to_stderr(command, monkeypatch):
    monkeypatch.setattr(mwuflow, "verify", lambda _: logging.getLogger("mwuflow").info("Wait."))
    outcome = command("solve", EXAMPLE, "--json")
    assert outcome.err.count("Wait.\n") == 1
    assert outcome.json["converged"]
