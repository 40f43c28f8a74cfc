import io
import re
import shlex
import sys
import tracemalloc
from dataclasses import replace
from typing import get_args

import pytest

import mwuflow
from mwuflow.cli.summary import bound_rows
from mwuflow.maxflow.result import StopReason

PIPES = "from;to;length;width\nwell;tank;12,5;3\ntank;town;7;\nmill;pond;1;1\n"


def suggested(outcome):
    line = next(line for line in outcome.out.splitlines() if line.startswith("  mwuflow "))
    return shlex.split(line)[1:]


def test_it_describes_a_file_that_solve_needs_options_for(command, tmp_path):
    (path := tmp_path / "my pipes.csv").write_text(PIPES)
    assert command("solve", path).code == 2
    outcome = command("info", path)
    rows = [line.split() for line in outcome.out.splitlines()]
    assert ["length", "1", "12.5", "0"] in rows and ["width", "1", "3", "1"] in rows
    assert "2; the largest has 3 nodes" in outcome.out and "not stated" in outcome.out
    assert "--capacity NAME" in outcome.out
    assert "--default-capacity N" in command("info", path, "--capacity", "width").out
    outcome = command("info", path, "--capacity", "length")
    assert command(*suggested(outcome), "--exact", "--json").json["value"] == 7


@pytest.mark.parametrize(
    ("table", "commands", "value"),
    [
        ("u,v,capacity\n1,2,90\n2,1,90\n2,3,60\n3,2,60\n", 1, 60),
        ("u,v,capacity\n1,2,90\n2,1,90\n2,3,100\n", 2, 90),
        ("u,v,length,capacity_MW\ns,a,3.5,40\na,t,1.5,25\n", 2, 25),
        ("u,v,speed_limit,Bandwidth (Gb/s)\nx,x,1,1\nx,a,3,40\na,y,1,25\n", 2, 25),
    ],
)
def test_the_first_command_gives_the_right_value(command, tmp_path, table, commands, value):
    (path := tmp_path / "links.csv").write_text(table)
    outcome = command("info", path)
    assert outcome.out.count("mwuflow solve") == commands
    assert command(*suggested(outcome), "--exact", "--json").json["value"] == value


@pytest.mark.parametrize(
    "table",
    [
        "u,v,length\ns,t,3\n",
        "u,v,capacity_cost\ns,t,3\n",
        "u,v,cap_MW,cap_MVA\ns,t,3,4\n",
        "u,v,bandwidth,BandwidthUnits\ns,a,10,G\na,t,45,M\n",
        "u,v,bandwidth,LinkUnits\ns,a,1,G\na,t,100,M\n",
        "u,v,bandwidth,Unit of measure\ns,a,1,G\na,t,100,M\n",
    ],
)
def test_it_guesses_no_capacity(command, tmp_path, table):
    (path := tmp_path / "links.csv").write_text(table)
    assert "--capacity NAME" in command("info", path).out


def test_it_shows_lists_of_numbers(command, gml):
    outcome = command(
        "info", gml([("s", "a", "1 lanes \"['3', '2']\""), ("a", "t", '1 lanes "4"')])
    )
    assert ["lanes", "2", "4", "0"] in [line.split() for line in outcome.out.splitlines()]


def test_the_summary_names_numbers_that_were_not_used(command, gml):
    path = gml([("s", "t", '5 length 3 road "A1"')])
    assert re.search(r"Not used +'length' \(", command("solve", path).out)
    assert re.search(r"Not used +'capacity', 'length' \(", command("solve", path, "--unit").out)
    assert "Not used" not in command("solve", gml([("s", "t", 5)])).out


@pytest.mark.parametrize("reason", get_args(StopReason))
def test_the_summary_words_every_stop(gml, reason):
    result = mwuflow.max_flow(mwuflow.read(gml([("s", "t", 5)])), "s", "t")
    assert "both bounds still hold" in dict(bound_rows(replace(result, stopped=reason)))["Stopped"]


def test_many_rare_attributes_take_little_memory(command, gml, tmp_path):
    path = gml([("s", "t", f"1 k{edge} 1") for edge in range(2000)])
    runs = ["info", path], ["solve", path, "--exact", "--output", tmp_path / "out.graphml"]
    for arguments in runs:
        command(*arguments)  # imports and compiling are not measured
        tracemalloc.start()
        outcome = command(*arguments)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert outcome.code == 0 and peak < 4 * 2000**2


def test_it_lists_the_columns_when_the_ends_are_unclear(command, tmp_path):
    (path := tmp_path / "lines.csv").write_text("name,bus0,bus1,limit\nl1,a,b,5\nl2,b,c,4\n")
    outcome = command("info", path)
    assert outcome.code == 0 and "name, bus0, bus1, limit" in outcome.out
    outcome = command("info", path, "--columns", "bus0", "bus1")
    saved = tmp_path / "answer.json"
    assert command(*suggested(outcome), "--json", "--output", saved).json["upper_bound"] == 4
    assert command("verify", path, saved).code == 0


@pytest.mark.parametrize(
    "content",
    [
        "p max 3 2\na 1 2 5\na 2 3 4\n",
        "3 2 1\n2 5\n1 5 3 4\n2 4\n",
        "1 2 5\n2 3 4\n",
        "u,v,capacity\n1,2,5\n2,3,4\n",
        "%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 2 5\n2 3 4\n",
        '{"directed": true, "nodes": [{"id": 1}, {"id": 2}, {"id": 3}], "edges": ['
        '{"source": 1, "target": 2, "capacity": 5}, {"source": 2, "target": 3, "capacity": 4}]}',
    ],
)
def test_standard_input_is_recognised_by_its_first_lines(command, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    outcome = command("solve", "-", "--source=1", "--sink=3", "--undirected", "--exact", "--json")
    assert outcome.json["value"] == 4
