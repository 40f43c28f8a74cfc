import os
import subprocess
import sys

import pytest

COMMANDS = [("solve", "data/graph.gml"), ("regret", "--rounds", 20)]


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (COMMANDS[0], "a.png", b"\x89PNG"),
        (COMMANDS[0], "a.PDF", b"%PDF"),
        (COMMANDS[1], "a.svg", b"<?xml"),
    ],
)
def test_the_name_chooses_the_kind(command, tmp_path, arguments, name, start):
    outcome = command(*arguments, "--json", "--plot", tmp_path / name)
    assert outcome.code == 0 and outcome.json
    assert [file.read_bytes()[: len(start)] for file in tmp_path.iterdir()] == [start]


@pytest.mark.parametrize("arguments", [("solve", "absent.gml"), ("regret", "--losses", "absent")])
@pytest.mark.parametrize(
    ("name", "cause"), [("a.jpg", ".png or"), ("no/a.png", "folder"), ("a.png", "pip install")]
)
def test_refusals_come_before_reading(command, tmp_path, monkeypatch, arguments, name, cause):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = command(*arguments, "--plot", tmp_path / name)
    assert outcome.code == 2 and cause in outcome.err


@pytest.mark.parametrize("backend", ["module://absent", "absent"])
@pytest.mark.parametrize("arguments", COMMANDS)
def test_the_users_settings_need_not_work(tmp_path, arguments, backend):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\n")
    settings = {"MPLBACKEND": backend, "MATPLOTLIBRC": str(tmp_path)}
    words = [sys.executable, "-m", "mwuflow", *map(str, arguments), "--plot", tmp_path / "a.png"]
    ended = subprocess.run(words, env=os.environ | settings, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
