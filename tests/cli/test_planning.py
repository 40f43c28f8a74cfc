import pytest

EDGES = [("s", "=a", 5), ("=a", "t", 3), ("s", "t", 1)]


def test_pairs_keep_their_order_in_csv(command, gml, tmp_path):
    asked, saved = tmp_path / "pairs.csv", tmp_path / "out.csv"
    asked.write_text("sink,source\nt,s\nt,=a\n")
    outcome = command("pairs", gml(EDGES), "--pairs", asked, "--output", saved)
    assert outcome.code == 0 and "2 pairs from 2 solves" in outcome.out
    assert saved.read_text().splitlines()[1:] == ['"s","t",4,4', '"\'=a","t",3,3']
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
    assert rows == ['0,"s","\'=a",3,3,1', '1,"\'=a","t",3,3,1', '2,"s","t",1,1,3']
