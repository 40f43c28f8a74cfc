import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from mwuflow.cli import main

ROOT = Path(__file__).parents[2]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `mwuflow ARGUMENTS...` in this process, from the top of the repository."""
    monkeypatch.chdir(ROOT)

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        # Whichever test first needs a kernel would get the notice about compiling.
        return Outcome(ending.value.code, out, re.sub(r"Compiling .*\n", "", err))

    return run


@pytest.fixture
def gml(tmp_path):
    """Writes (tail, head, capacity) edges as a GML file. Ids count from 0 as labels appear."""

    def write(edges, header="directed 1"):
        labels = list(dict.fromkeys(label for edge in edges for label in edge[:2]))
        lines = [f'node [ id {i} label "{label}" ]' for i, label in enumerate(labels)]
        for tail, head, capacity in edges:
            amount = "" if capacity is None else f"capacity {capacity}"
            lines.append(
                f"edge [ source {labels.index(tail)} target {labels.index(head)} {amount} ]"
            )
        path = tmp_path / "graph.gml"
        path.write_text("\n".join(["graph [", header, *lines, "]"]), encoding="utf-8")
        return path

    return write
