import csv
import errno
import json
import os

import pytest

import mwuflow


def rows(path):
    with open(path, encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def test_csv_has_a_row_for_each_edge(command, gml, tmp_path):
    graph = gml([("s", "a", 4), ("t", "a", 1), ("s", "t", 0)], header="")
    assert "Saved" in command("solve", graph, "--exact", "--output", tmp_path / "a.CSV").out
    assert rows(tmp_path / "a.CSV") == [
        [
            "tail",
            "head",
            "capacity",
            "flow",
            "utilisation",
            "in_cut",
            "from",
            "to",
            "amount",
            "helps_alone",
        ],
        ["s", "a", "4", "1", "0.25", "0", "s", "a", "1", "0"],
        ["t", "a", "1", "-1", "1.0", "1", "a", "t", "1", "1"],
        ["s", "t", "0", "0", "0.0", "0", "s", "t", "0", "0"],
    ]


@pytest.mark.parametrize("mode", [[], ["--exact"]])
@pytest.mark.parametrize("narrow", [3, 10**400], ids=["small", "huge"])
def test_utilisation_of_huge_and_infinite_edges(command, gml, tmp_path, narrow, mode):
    graph = gml([("s", "a", "inf"), ("a", "b", narrow), ("b", "t", 10**800)])
    assert command("solve", graph, *mode, "--output", tmp_path / "a.csv").code == 0
    shares = [float(row[4]) for row in rows(tmp_path / "a.csv")[1:]]
    assert shares == pytest.approx([0, 1, 0], abs=0.01)


@pytest.mark.parametrize(
    ("name", "prefix"),
    [(name, "'") for name in ["=1+1", "+a", "-1+1", "@SUM(A1)", "\t=1", "'=1"]]
    + [(name, "") for name in ["-5", "a,=1", "東京"]],
)
def test_names_are_never_formulas(command, gml, tmp_path, name, prefix):
    command("solve", gml([(name, "end", 1)]), "--output", tmp_path / "a.csv")
    assert rows(tmp_path / "a.csv")[1][0] == prefix + name


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("a.txt", ".csv or .xlsx or .json"),
        ("absent/a.csv", "folder does not exist"),
        ("folder.csv", "a folder"),
        ("graph.gml", "is the input"),
        ("soft.csv", "is the input"),
        ("hard.json", "is the input"),
        pytest.param("x" * 300 + ".csv", "too long", id="long"),
    ],
)
def test_a_bad_output_is_refused_before_solving(command, gml, monkeypatch, name, complaint):
    graph = gml([("s", "t", 1)])
    graph.with_name("folder.csv").mkdir()
    graph.with_name("soft.csv").symlink_to(graph)
    graph.with_name("hard.json").hardlink_to(graph)
    monkeypatch.setattr(mwuflow, "max_flow", None)
    code, out, err = command("solve", graph, "--output", graph.parent / name)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_a_failed_write_leaves_the_old_file(command, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    (old := tmp_path / "a.csv").write_text("old")
    code, _, err = command("solve", "data/freight.max", "--output", old)
    assert (code, old.read_text(), list(tmp_path.iterdir())) == (1, "old", [old])
    assert "a.csv" in err


def test_replacing_keeps_links_and_permissions(command, tmp_path):
    (old := tmp_path / "old.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(old)
    command("solve", "data/freight.max", "--output", link)
    assert (link.is_symlink(), old.stat().st_mode & 0o777, len(rows(old))) == (True, 0o600, 13)


@pytest.mark.parametrize(
    "options",
    [
        ["--capacity", "limit", "--undirected", "--exact", "--source", "Town", "--sink", "Booster"],
        ["--unit", "--by-id", "--source", 2, "--source", 3, "--format", "gml"],
        ["--capacity", "limit", "--default-capacity", "inf", "--time-limit", 0],
    ],
    ids=str,
)
def test_verify_needs_no_options_and_no_solver(command, tmp_path, monkeypatch, options):
    solved = command("solve", "data/water.gml", *options, "--output", tmp_path / "a.json")
    monkeypatch.setattr(mwuflow, "max_flow", None)
    code, out, _ = command("verify", "data/water.gml", tmp_path / "a.json")
    assert (code, "Valid" in out) == (0, True)
    assert out.splitlines()[5:8] == solved.out.splitlines()[5:8]


@pytest.mark.parametrize(
    ("change", "code", "complaint"),
    [
        (lambda s: s["edges"][0].update(flow=9), 1, "from 's' to 'a' carries 9"),
        (lambda s: s["edges"][0].update(flow=1), 1, "not conserved at 'a'"),
        (lambda s: s.update(value=1), 1, "the value is 1"),
        (lambda s: s.update(source_side=["s"]), 1, "the cut's capacity is 4"),
        (lambda s: s.update(cut=[]), 1, "listed cut"),
        (lambda s: s.update(gap=0.5), 1, "gap is given as 0.5"),
        (lambda s: s.update(version=3), 2, "version is 3"),
        (lambda s: s.pop("format"), 2, "not a saved solution"),
        (lambda s: s.pop("value"), 2, "malformed: value is missing"),
        (lambda s: s["edges"][1].update(flow="2"), 2, 'edges[1].flow cannot be "2"'),
        (lambda s: s["edges"][1].update(flow=float("nan")), 2, "NaN"),
        (lambda s: s["edges"].pop(), 2, "another graph"),
        (lambda s: s["edges"].reverse(), 2, "another graph"),
        (lambda s: s.update(sinks=["z"]), 2, "'z'"),
    ],
)
def test_verify_names_the_first_fault(command, gml, tmp_path, change, code, complaint):
    graph, saved = gml([("s", "a", 4), ("a", "t", 2)]), tmp_path / "a.json"
    command("solve", graph, "--exact", "--output", saved)
    change(solution := json.loads(saved.read_text()))
    saved.write_text(json.dumps(solution))
    outcome = command("verify", graph, saved)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (code, "", 1)
    assert complaint in outcome.err
    assert "bug" not in outcome.err


def test_verify_notices_that_the_file_changed_direction(command, gml, tmp_path):
    command("solve", gml([("t", "s", 4)], header=""), "--output", tmp_path / "a.json")
    assert command("verify", gml([("t", "s", 4)]), tmp_path / "a.json").code == 1
