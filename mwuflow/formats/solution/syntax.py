"""A saved solution's text as a record in which every field is present and of the right kind."""

import json
from types import NoneType
from typing import Any, get_args

from mwuflow.errors import InputError
from mwuflow.formats.json_text import parse_json
from mwuflow.formats.solution.writer import KIND, NODE_NUMBERS, ROUTING_KIND, VERSIONS
from mwuflow.formats.text import load_text
from mwuflow.watch import StopReason

# A shape is a set of types, a list of one shape, or a dict of shapes.
_NUMBER, _TEXT, _FLAG, _NULL = {int, float}, {str}, {bool}, {NoneType}
_READING = {
    "format": _TEXT | _NULL,
    "by_id": _FLAG,
    "capacity": _TEXT | _NULL,
    "default_capacity": _TEXT | _NULL,
    "unit": _FLAG,
    "node_capacity": _TEXT | _NULL,
    "directed": _FLAG | _NULL,
}
_IF_CHOSEN: dict[str, Any] = {"columns": [_TEXT], "encoding": _TEXT, "sheet": _TEXT | {int}}
_IF_CHOSEN |= {"lower": _TEXT, "cost": _TEXT}
_STAGES: dict[str, Any] = {  # which 0.1 did not record
    "solved_by": _TEXT,
    "boosted": {"value": _NUMBER, "upper_bound": _NUMBER | _NULL, "rounds": {int}},
}
_SOLUTION = {
    "reading": _READING,
    "node_count": {int},
    "eps": _NUMBER,
    "stopped": _TEXT | _NULL,
    "value": _NUMBER,
    "upper_bound": _NUMBER | _NULL,
    "gap": _NUMBER,
    "converged": _FLAG,
    "exact": _FLAG,
    "finished_exactly": _FLAG,
    "sources": [_TEXT],
    "sinks": [_TEXT],
    "cut": [{"tail": _TEXT, "head": _TEXT, "capacity": _NUMBER | _NULL}],
    "cut_nodes": [_TEXT],
    "rounds": {int},
    "source_side": [_TEXT],
    "edges": [{"tail": _TEXT, "head": _TEXT, "flow": _NUMBER}],
}
_AMOUNTS = {key: {dict} | _NULL for key in NODE_NUMBERS} | {"supplied": {dict}, "delivered": {dict}}
_TERMS = _AMOUNTS | {"cost": _NUMBER | _NULL}  # version 2
_LANE = {"load": _NUMBER, "price": _NUMBER}
_ROUTING = {
    **{key: _SOLUTION[key] for key in ("eps", "stopped", "value", "upper_bound", "gap", "rounds")},
    **dict.fromkeys(["converged", "exact", "duplex", "minimal"], _FLAG),
    **dict.fromkeys(["worst_utilisation", "binding_limit"], _NUMBER | _NULL),
    "solved_by": _TEXT,
    "binding_links": [{"edge": {int} | _NULL, "capacity": _NUMBER, "price": _NUMBER}],
    "unreachable": [[_TEXT]],
    "rest": {dict} | _NULL,
    "nodes": [_LANE],
    "edges": [{"tail": _TEXT, "head": _TEXT, **_LANE}],
    "demands": [
        {"origin": _TEXT, "destination": _TEXT, "amount": _NUMBER}
        | {"paths": [{"amount": _NUMBER, "edges": [{int}]}]}
    ],
}


def parse_solution(file: str) -> dict[str, Any]:
    record = parse_json(load_text(file))
    if not isinstance(record, dict) or record.get("format") not in (KIND, ROUTING_KIND):
        raise InputError("this is not a saved solution: write one with --output FILE.json", file)
    if (version := record.get("version")) not in VERSIONS:
        cause = f"its format version is {version!r:.40}, and this mwuflow reads versions 1 and 2"
        raise InputError(cause, file)
    shape: dict[str, Any] = _SOLUTION | _TERMS if version == 2 else _SOLUTION
    if record["format"] == ROUTING_KIND:
        if version == 1:
            raise InputError("this report from mwuflow 0.1 holds no whole proof: solve again", file)
        shape = _ROUTING | {key: _SOLUTION[key] for key in ("reading", "node_count")}
        shape |= {"rest": _ROUTING | {"rest": _NULL}} if record.get("rest") is not None else {}
    record |= dict.fromkeys(_TERMS.keys() - shape.keys())
    if fault := _misfit(record, shape) or _out_of_range(record):
        raise InputError(f"the solution is malformed: {fault.lstrip('.')}", file)
    reading = {option: record["reading"].get(option) for option in _READING | _IF_CHOSEN}
    return record | {"reading": reading}


def _misfit(value: Any, shape: Any) -> str | None:
    """Where `value` first departs from `shape`, and how."""
    if type(value) not in (shape if isinstance(shape, set) else [type(shape)]):
        return f" cannot be {json.dumps(value):.40}"
    if isinstance(shape, list):
        for place, item in enumerate(value):
            if fault := _misfit(item, shape[0]):
                return f"[{place}]{fault}"
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            if fault := _misfit(value[key], inner) if key in value else " is missing":
                return f".{key}{fault}"
    return None


def _out_of_range(record: dict[str, Any]) -> str | None:
    if not 0 <= record["eps"] < 1:
        return "eps must be 0 or more and below 1"
    for option, shape in _IF_CHOSEN.items():
        if (given := record["reading"].get(option)) is not None and (
            fault := _misfit(given, shape)
        ):
            return f"reading.{option}{fault}"
    for key, shape in _STAGES.items():
        if record.get(key) is not None and (fault := _misfit(record[key], shape)):
            return f"{key}{fault}"
    if record["stopped"] not in (None, *get_args(StopReason)):
        return f"stopped cannot be {record['stopped']!r:.40}"
    for key in _AMOUNTS:
        for name, number in (record[key] or {}).items():
            if type(number) not in _NUMBER or number != number:
                return f"{key} of {name!r:.40} cannot be {json.dumps(number):.40}"
    if record["format"] == ROUTING_KIND:
        rows = *record["edges"], *record["nodes"], *(record["rest"] or {}).get("edges", ())
        cells = [x[f"reverse_{name}"] for x in rows for name in _LANE if f"reverse_{name}" in x]
        return (fault := _misfit(cells, [_NUMBER])) and f"a reverse load or price, {fault}"
    ends = ("sources", "supply"), ("sinks", "demand")
    complete = all(record[nodes] or record[amounts] is not None for nodes, amounts in ends)
    return None if complete else "it needs a source and a sink"
