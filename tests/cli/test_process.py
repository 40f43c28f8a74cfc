"""What only a real process shows: imports, pipes, encodings and terminals."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOLVE = [sys.executable, "-m", "mwuflow", "solve"]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "cli.py", *arguments]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_loads_no_heavy_library():
    modules = imported_by("solve", "--help")
    assert "typer" in modules
    assert not modules & {"numpy", "scipy", "networkx", "numba"}


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        process = subprocess.run(
            [*SOLVE, "data/freight.max"], cwd=ROOT, stdout=pipe, stderr=subprocess.PIPE
        )
    assert (process.returncode, process.stderr) == (141, b"")


def test_names_survive_a_narrow_encoding(gml):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([*SOLVE, gml([("Łódź", "b", 1)])], cwd=ROOT, env=environment)
    assert rb"\u0141\xf3d\u017a" in out


def test_a_terminal_sees_the_gap_while_stdout_stays_json():
    screen, terminal = pytest.importorskip("pty").openpty()
    with subprocess.Popen(
        [*SOLVE, "data/graph.gml", "--json"],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(terminal)
        seen = b""
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(screen, 4096):
                seen += chunk
        os.close(screen)
        assert json.load(process.stdout)["converged"]
    assert b": gap " in seen
