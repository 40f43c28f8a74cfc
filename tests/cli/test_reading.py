"""Encodings, workbooks, and the formats that have to be converted."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

BRANCH = "\t{}\t{}\t0.01\t0.1\t0\t{}\t0\t0\t0\t0\t{}\t-360\t360;\n".format
# Each has the flow 4 from 1 to 3. By name: the tool that converts it, its text, and options.
FOREIGN = {
    "Pajek": (
        "igraph",
        '*Vertices 3\n1 "3"\n2 "Old Mill"\n3 "1"\n*Arcs\n3 2 6\n1 3 9\n*Edges\n1 2 4\n',
        ["--capacity", "weight"],
    ),
    "Graphviz": (
        "gv2gml",
        "digraph G {\n1 [label=A]\n1 -> 2 [capacity=6]\n2 -> 3 [capacity=4]\n}\n",
        [],
    ),
    "LEMON": (
        "awk",
        "@nodes\nlabel\n1\n2\n3\n@arcs\n\t\tlabel\tcapacity\n1\t2\t0\t6\n2\t3\t1\t4\n"
        "@attributes\nsource 1\n",
        ["--directed"],
    ),
    "MATPOWER": (
        "awk",
        "function mpc = line\nmpc.bus = [\n\t1\t1\t0;\n];\nmpc.branch = [\n"
        f"{BRANCH(1, 2, 0, 1)}{BRANCH(3, 2, 4, 1)}{BRANCH(1, 3, 9, 0)}];\n",
        ["--undirected"],
    ),
    "LGL": ("igraph", "# 1\n2 6\n# 2\n3 4\n", ["--capacity", "weight"]),
    "adjacency list": (
        "networkx",
        "#make.py\n# GMT Mon Jan  5 10:00:00 2026\n# \n1 3 4 5 6\n4 3\n5 3\n6 3\n3\n",
        ["--directed"],
    ),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_the_advised_conversion_works(command, tmp_path, name):
    tool, text, options = FOREIGN[name]
    (path := tmp_path / "my net.txt").write_text(text)
    outcome = command("solve", path)
    assert outcome.code == 2 and name in outcome.err
    if os.name != "posix" or not (shutil.which(tool) or importlib.util.find_spec(tool)):
        pytest.skip(f"needs {tool}")
    line = re.search(r"convert it: (.*)", outcome.err)[1]
    programs = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(line, shell=True, check=True, cwd=tmp_path, env=os.environ | programs)
    (made,) = set(tmp_path.iterdir()) - {path}
    outcome = command("solve", made, "--source=1", "--sink=3", *options, "--exact", "--json")
    assert outcome.json["value"] == 4


def test_an_encoding_serves_all_inputs_and_is_replayed(command, tmp_path):
    graph, demands, saved = tmp_path / "net.csv", tmp_path / "trips.csv", tmp_path / "out.json"
    graph.write_text("from,to,capacity\nŁódź,t,6\n", "cp1250")
    demands.write_text("origin,destination,amount\nŁódź,t,2\n", "cp1250")
    reading = graph, "--directed", "--encoding", "cp1250"
    assert command("solve", *reading, "--output", saved).code == 0
    assert "Łódź" in command("verify", graph, saved).out
    assert "Łódź" in command("pairs", *reading, "--pairs", demands).out
    outcome = command("concurrent", *reading, "--demands", demands, "--json")
    assert outcome.json["value"] == pytest.approx(3, rel=0.01)


def test_one_workbook_holds_the_graph_and_the_demands(command, tmp_path):
    book, path, saved = openpyxl.Workbook(), tmp_path / "plan.xlsx", tmp_path / "out.json"
    for title, column, amount in ("Trips", "amount", 2), ("Links", "capacity", 6):
        sheet = book.create_sheet(title)
        sheet.append(["from", "to", column])
        sheet.append(["s", "t", amount])
    book.save(path)
    reading = path, "--directed", "--sheet", "Links"
    assert command("solve", *reading, "--exact", "--json", "--output", saved).json["value"] == 6
    assert command("verify", path, saved).code == 0
    assert command("verify", shutil.copy(path, tmp_path / "download"), saved).code == 0
    assert command("info", tmp_path / "download", *reading[1:]).code == 0
    assert command("pairs", *reading, "--pairs", path, "--pairs-sheet", "Trips").code == 0
    outcome = command("concurrent", *reading, "--demands", path, "--demands-sheet=Trips", "--json")
    assert outcome.json["value"] == pytest.approx(3, rel=0.01)
