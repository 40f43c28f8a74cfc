import pandas as pd
import pytest

EDGES = [("s", "=a", 5), ("=a", "t", 3), ("s", "t", 1)]


def test_pairs_keep_their_order_in_csv(command, gml, tmp_path):
    asked, saved = tmp_path / "pairs.csv", tmp_path / "out.csv"
    asked.write_text("sink,source\nt,s\nt,=a\n")
    outcome = command("pairs", gml(EDGES), "--pairs", asked, "--output", saved)
    assert outcome.code == 0 and "2 pairs from 2 solves" in outcome.out
    assert saved.read_text().splitlines()[1:] == [
        '"s","t",4,4,"s","t",4',
        '"\'=a","t",3,3,"\'=a","t",3',
    ]
    assert (
        "it is the input" in command("pairs", gml(EDGES), "--pairs", asked, "--output", asked).err
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("from,to\ns,t\ns,x\n", "line 3: there is no node 'x'"),
        ("from,to\ns,t\ns,s\n", "both source and sink"),
        ("from,to\ns,t\ns,\n", "no node under 'to'"),
        ("from,to\n", "no pairs"),
    ],
)
def test_a_bad_table_of_pairs(command, gml, tmp_path, text, complaint):
    (tmp_path / "pairs.csv").write_text(text)
    outcome = command("pairs", gml(EDGES), "--pairs", tmp_path / "pairs.csv")
    assert outcome.code == 2 and complaint in outcome.err


def test_failures_are_ranked(command, gml, tmp_path):
    outcome = command("failures", gml(EDGES), "--top", 1, "--output", tmp_path / "out.csv")
    assert "3 of 3 edges cost flow (1 needed a solve)" in outcome.out
    assert "and 2 more" in outcome.out
    rows = (tmp_path / "out.csv").read_text().splitlines()[1:]
    assert rows[::2] == ['0,"s","\'=a",3,3,1,"s","\'=a",3', '2,"s","t",1,1,3,"s","t",1']


def test_nodes_pairs_and_demands_fail(command, gml, tmp_path):
    (trips := tmp_path / "d.csv").write_text("s,t,1\n=a,t,3\n")
    graph = gml(EDGES)
    assert command("failures", graph, "--nodes", "--json").json["ranking"][0]["node"] == "=a"
    assert command("failures", graph, "--together", 2, "--json").json["ranking"][0]["lost"] == 4
    worst = command("failures", graph, "--demands", trips, "--json").json["ranking"][0]
    assert (worst["tail"], worst["multiple"], worst["cut_off"]) == ("=a", 1, 0.75)
    assert "75%" in command("failures", graph, "--demands", trips).out
    assert "1 or 2" in command("failures", graph, "--together", 3).err


def test_the_summary_says_what_helps(command, gml):
    graph = gml([("s", "a", 3), ("a", "t", 3), ("s", "t", 1)])
    out = command("solve", graph, "--cut", "smallest", "--flow-unit", "MW", "--title", "Grid").out
    assert out.startswith("Grid\n") and "4 MW" in out and "Other cuts tie" in out
    assert "s  ->  a  3 MW  gains nothing alone" in out and "1 MW  helps alone" in out


def test_upgrade(command, gml, tmp_path):
    plan = command("upgrade", gml(EDGES), "--target", 9, "--cost", "capacity", "--json").json
    assert (plan["cost"], plan["lower_bound"], plan["value"]) == (5, 5, 9)
    assert [(row["tail"], row["added"]) for row in plan["added"]] == [("s", 5)]
    (trips := tmp_path / "d.csv").write_text("s,t,2\n")
    out = command("upgrade", gml(EDGES), "--demands", trips, "--budget", 2).out
    assert "2 times the demands" in out and "3 times the demands" in out and "best plan" in out
    assert "--target" in command("upgrade", gml(EDGES)).err


def test_weakest(command, gml):
    found = command("weakest", gml(EDGES, "directed 0"), "--json").json
    assert (found["value"], found["smaller_side"]) == (4, ["t"])
    assert "split already" in command("weakest", gml(EDGES)).out


@pytest.mark.parametrize(
    "question",
    ["weakest", "upgrade --target 500", "failures", "failures --nodes --together 2"]
    + [f"{x} --demands data/demands.csv" for x in ("concurrent", "failures", "upgrade --budget 9")],
)
def test_every_answer_is_drawn_and_saved(command, tmp_path, question):
    files = "--plot", tmp_path / "a.svg", "--output", tmp_path / "a.xlsx"
    outcome = command(*question.split(), "data/graph.gml", *files, "--title", "$Title")
    assert outcome.code == 0, outcome.err
    assert "$Title" in (tmp_path / "a.svg").read_text("utf-8")
    assert len(pd.read_excel(tmp_path / "a.xlsx")) > 1


def test_verify_reads_a_concurrent_answer(command, tmp_path):
    saving = "--demands", "data/demands.csv", "--output", tmp_path / "a.json"
    assert "not duplex" in command("concurrent", "data/graph.gml", *saving).out
    assert "Valid" in command("verify", "data/graph.gml", tmp_path / "a.json").out
    assert command("verify", "data/water.gml", tmp_path / "a.json").code == 2
