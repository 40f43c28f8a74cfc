import pytest


def test_every_learner_is_tabled_beside_its_bound(command):
    found = command(
        "regret", "--learner=all", "--enemy=against-the-leader", "--rounds=200", "--json"
    )
    learners = {row["name"]: row for row in found.json["learners"]}
    assert learners["follow_the_leader"]["bound"] is None
    assert learners["follow_the_leader"]["regret"] >= 99
    assert learners["hedge"]["regret"] <= learners["hedge"]["bound"] < 30


@pytest.mark.parametrize(
    "content", ["1,0\n1,0.5\n", "Round;Ann;Bo\n1;1;0\n2;1;0,5\n", "Costs\n\nx,y\n1,0\n1,0.5"]
)
def test_a_table_of_losses(command, tmp_path, content):
    (path := tmp_path / "losses.csv").write_text(content)
    outcome = command("regret", "--losses", path, "--learner", "follow_the_leader")
    assert outcome.out.splitlines()[-1].split() == ["follow_the_leader", "1", "0.5", "none"]


def test_bad_input_is_named(command, tmp_path):
    (path := tmp_path / "losses.csv").write_text("a,b\n1,0\n2,\n")
    assert "line 3" in command("regret", "--losses", path).err
    assert "choose from hedge" in command("regret", "--learner", "hodge").err
