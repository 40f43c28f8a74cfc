import pytest

RING = [("a", "b", 1), ("b", "c", 2), ("c", "a", 3)]


@pytest.mark.parametrize(
    ("edges", "header", "options", "ends", "reason"),
    [
        (RING, 'source "b" sink "a"', [], "ba", "the graph's attribute 'sink'"),
        (RING, "source 2 sink 0", [], "ca", "the graph's attribute 'source'"),
        (RING, 'source "b" sink "a"', ["--by-id"], "10", "the graph's attribute"),
        (RING, 'source "b" sink "a"', ["--source", "c"], "ca", "the graph's attribute 'sink'"),
        (RING, 'source "b" source 2 sink "a"', [], "bca", "b, c (the graph's attribute 'source')"),
        (RING, 'source "b"', ["--sink", "c", "--sink", "a", "--sink", "c"], "bca", "c, a\n"),
        ([("t", "x", 1), ("x", "s", 1)], "directed 1", [], "st", "going by its name"),
        ([("Sink", "Source", 1)], "", [], ["Source", "Sink"], "going by its name"),
        ([("s", "t", 1)], 'source "a survey"', [], "st", "going by its name"),
        ([("a", "a", 1), ("a", "s", 1)], "directed 1", [], "as", "the only node with no arc in"),
        ([("a", "c", 1), ("b", "c", 1)], "directed 1", ["--source", "b"], "bc", "no arc out"),
    ],
)
def test_terminals_come_from_the_file(command, gml, edges, header, options, ends, reason):
    path = gml(edges, header)
    answer = command("solve", path, *options, "--json").json
    assert answer["sources"] + answer["sinks"] == list(ends)
    assert reason in command("solve", path, *options).out


def test_dimacs_marks_its_terminals(command):
    assert "8 (marked in the file)" in command("solve", "data/freight.max").out


def test_dimacs_may_mark_several(command, tmp_path):
    path = tmp_path / "two.max"
    path.write_text("p max 4 2\nn 1 s\nn 2 s\nn 3 t\nn 4 t\na 1 3 5\na 2 4 7\n")
    answer = command("solve", path, "--json").json
    assert (answer["sources"], answer["sinks"]) == (["1", "2"], ["3", "4"])
    assert answer["upper_bound"] == answer["networkx_value"] == 12
    assert command("solve", path, "--source", 2, "--json").json["upper_bound"] == 7
    assert "'2' is both source and sink" in command("solve", path, "--sink", 2).err


@pytest.mark.parametrize(
    ("edges", "header", "complaint"),
    [
        (RING, "directed 1", "add --source NAME --sink NAME. Node names look like 'a', 'b'"),
        ([("a", "b", 1)], "", "--source NAME --sink NAME"),
        ([("a", "c", 1), ("b", "c", 1)], "directed 1", "--source NAME --sink NAME"),
        (RING, 'source "a" sink "z"', "'z', which is not a node"),
        ([("1", "2", 1), ("2", "3", 1)], "source 1 sink 3", "could mean 2 nodes"),
    ],
)
def test_unclear_terminals_are_not_guessed(command, gml, edges, header, complaint):
    code, _, err = command("solve", gml(edges, header))
    assert code == 2
    assert complaint in err


def test_names_that_look_alike_get_one_warning(command, tmp_path):
    file = tmp_path / "rail.csv"
    file.write_text("source,target,capacity\ns,Bern,5\nBERN,t,5\n")
    outcome = command("solve", file, "--directed")
    assert outcome.code == 0 and outcome.err.startswith("Warning: ")
    assert outcome.err.count("'Bern'") == outcome.err.count("'BERN'") == 1
