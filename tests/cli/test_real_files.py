"""Files with known answers, from a folder `shared` beside the repository. Skipped without it."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[3] / "shared"


def queries():
    manifest = SHARED / "data" / "manifest.json"
    for entry in json.loads(manifest.read_text("utf-8")) if manifest.exists() else []:
        for number, query in enumerate(entry["queries"]):
            yield pytest.param(
                entry["path"], query | {"file": entry}, id=f"{entry['path']}-{number}"
            )


def options(query):
    yield from ["--source", query["source"], "--sink", query["sink"]]
    yield from ["--capacity", query["capacity"]] if query["capacity"] else ["--unit"]
    if query["directed"] != query["file"]["directed"]:
        yield "--directed" if query["directed"] else "--undirected"
    if query["file"].get("columns", {}).get("source", "source") != "source":
        yield from ["--columns", *query["file"]["columns"].values()]
    if query["by"] == "id":
        yield "--by-id"
    if query["missing"] is not None:
        yield from ["--default-capacity", query["missing"]]


def cases():
    for folder in ("cases", "faults"):
        listing = SHARED / folder / "cases.json"
        entries = json.loads(listing.read_text("utf-8")) if listing.exists() else []
        for number, case in enumerate(entries):
            yield pytest.param(folder, case, id=f"{folder}-{case['file']}-{number}")


@pytest.mark.parametrize("eps", [0, 0.01, 0.001])
@pytest.mark.parametrize(("path", "query"), list(queries()))
def test_the_bounds_enclose_the_known_value(command, path, query, eps):
    check = [] if eps == 0 else ["--no-compare"]  # networkx need not answer three times
    arguments = *options(query), "--eps", eps, *check, "--json"
    outcome = command("solve", SHARED / "data" / path, *arguments)
    assert outcome.code == 0, outcome.err
    answer, known = outcome.json, query["value"]
    assert answer["value"] <= known * (1 + 1e-9)
    assert answer["upper_bound"] >= known * (1 - 1e-9)
    assert answer["value"] >= (1 - eps - 1e-9) * answer["upper_bound"]
    assert not answer["finished_exactly"]
    assert answer["networkx_value"] in (None, pytest.approx(known, rel=1e-9, abs=0))
    cut = sum(edge["capacity"] for edge in answer["cut"])
    assert cut == pytest.approx(answer["upper_bound"], rel=1e-9, abs=0)


@pytest.mark.parametrize("mode", [[], ["--exact"]], ids=["approximate", "exact"])
@pytest.mark.parametrize(("folder", "case"), list(cases()))
def test_inputs_that_trip_other_tools(command, tmp_path, folder, case, mode):
    graph, saved = SHARED / folder / case["file"], tmp_path / "solution.json"
    outcome = command("solve", graph, *case["args"], *mode, "--json", "--output", saved)
    if "error" in case and ("value" not in case or outcome.code):  # with both, either is right
        assert outcome.code == 2
        message = outcome.err.replace(str(graph), "") if "value" in case else outcome.err
        assert all(word in message.lower() for word in case["error"]), outcome.err
        return
    assert outcome.code == 0, outcome.err
    answer = outcome.json
    known = int(case["value"]) if isinstance(case["value"], str) else case["value"]
    slack = 0 if mode and isinstance(known, int) else 1e-9 * known
    assert answer["value"] - slack <= known <= answer["upper_bound"] + slack
    if mode:
        assert answer["upper_bound"] - answer["value"] <= slack
    if "cut" in case and answer["upper_bound"] <= (known if type(known) is int else known + slack):
        assert {(e["tail"], e["head"]) for e in answer["cut"]} == set(map(tuple, case["cut"]))
    assert command("verify", graph, saved).code == 0
