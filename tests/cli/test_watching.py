import pytest
from PIL import Image

from mwuflow.learn.contest import LEARNERS


def test_a_line_and_a_frame_for_each_round(command, tmp_path):
    answer = command("solve", "data/town.gml", "--trace", "--json").json
    out = command("solve", "data/town.gml", "--trace", "--animate", tmp_path / "a.gif").out
    heading, *rounds = out.partition("\n\n")[0].splitlines()
    assert "Worst overload" in heading
    assert len(rounds) == len(answer["trace"]) == answer["rounds"] >= 3
    assert Image.open(tmp_path / "a.gif").n_frames == len(rounds)


def test_nothing_to_watch(command, gml, tmp_path):
    outcome = command("solve", gml([("s", "t", 0)]), "--trace", "--animate", tmp_path / "a.gif")
    assert "No round" in outcome.out and "not drawn" in outcome.err
    assert ".gif" in command("solve", "absent.gml", "--animate", tmp_path / "a.png").err


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_can_play(command, gml, tune, learner):
    tune(classic_patience=20)
    graph = gml([("s", "a", 1), ("a", "t", 3), ("s", "t", 1)], "")
    answer = command("solve", graph, "--learner", learner, "--no-crossover", "--json").json
    assert answer["solved_by"] == "boosting" and 1 <= answer["value"] <= 2


def test_a_learner_needs_the_classic_method(command):
    solve = "solve", "data/graph.gml", "--learner"
    assert "classic" in command(*solve, "hedge", "--method", "feedback").err
    assert "\nadagrad " in command(*solve, "adagrad", "--eps", 0.3).out
    assert "choose from" in command(*solve, "nobody").err
