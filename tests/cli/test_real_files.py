"""Files with known answers, from a folder `shared` beside the repository. Skipped without it."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[3] / "shared"
FORMATS = ["gml", "dimacs"]


def queries():
    manifest = SHARED / "data" / "manifest.json"
    for entry in json.loads(manifest.read_text("utf-8")) if manifest.exists() else []:
        if entry["format"] in FORMATS:
            for number, query in enumerate(entry["queries"]):
                yield pytest.param(entry["path"], query, id=f"{entry['path']}-{number}")


def options(query):
    yield from ["--source", query["source"], "--sink", query["sink"]]
    yield from ["--capacity", query["capacity"]] if query["capacity"] else ["--unit"]
    if query["by"] == "id":
        yield "--by-id"
    if query["missing"] is not None:
        yield from ["--default-capacity", query["missing"]]


@pytest.mark.parametrize(("path", "query"), list(queries()))
def test_the_bounds_enclose_the_known_value(command, path, query):
    outcome = command("solve", SHARED / "data" / path, *options(query), "--json")
    assert outcome.code == 0, outcome.err
    answer, known = outcome.json, query["value"]
    assert answer["value"] <= known * (1 + 1e-9)
    assert answer["upper_bound"] >= known * (1 - 1e-9)
    assert answer["value"] >= 0.99 * answer["upper_bound"]
    assert answer["networkx_value"] in (None, pytest.approx(known, rel=1e-9, abs=0))
    cut = sum(edge["capacity"] for edge in answer["cut"])
    assert cut == pytest.approx(answer["upper_bound"], rel=1e-9, abs=0)
