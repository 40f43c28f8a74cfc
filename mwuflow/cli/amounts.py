"""Supplies and demands in words: whether the plan fits, and who is short."""

import heapq
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

from mwuflow.cli import figures
from mwuflow.cli.output import Row, aligned

if TYPE_CHECKING:
    from mwuflow import FlowResult

_SHOWN = 20


class Shortfall(NamedTuple):
    name: Hashable
    wanted: int | float
    got: int | float

    @property
    def missing(self) -> int | float:
        return self.wanted - self.got


def amount_rows(result: "FlowResult") -> list[Row]:
    import numpy as np

    from mwuflow.network.numbers import total

    rows: list[Row] = []
    declared, unused = result.network.declared_amounts, False
    ends = ("Supply", 1, result.supply, result.sources), ("Demand", -1, result.demand, result.sinks)
    for heading, sign, amounts, unlimited in ends:
        if amounts is not None and amounts.any():
            nodes = figures.counted(int(np.count_nonzero(amounts)), "node")
            rows.append((heading, f"{figures.rounded(total(amounts))} at {nodes}"))
        if declared is not None:
            differs = np.maximum(sign * declared, 0) != (0 if amounts is None else amounts)
            endless = list(map(result.network.nodes.index, unlimited))
            differs[endless] = sign * declared[endless] != np.inf
            unused |= bool(differs.any())
    if unused:
        rows.append(("Not used", "the supplies and demands in the graph's file"))
    return rows


def fits(result: "FlowResult") -> bool | None:
    """Whether every demand can be met or, with no demands, every supply sent. None if unproven."""
    from mwuflow.network.numbers import total

    kind = "demand" if _has(result, "demand") else "supply"
    if not _has(result, kind):
        return None
    if not _short(result, kind):
        return True
    rivals = result.sinks if kind == "demand" else result.sources
    if rivals and result.network.lower is not None:  # their net amounts may be negative
        return None
    return False if result.upper_bound < total(getattr(result, kind)) else None


def plan_lines(result: "FlowResult") -> list[str]:
    """The verdict and its table, after an empty line. Nothing if there are no amounts."""
    if not (_has(result, "supply") or _has(result, "demand")):
        return []
    unmet, unsent = _short(result, "demand"), _short(result, "supply")
    if _has(result, "demand"):
        short, aim, fault = unmet, "every demand is met", "of the demand is not met"
        heading = "Node", "Demand", "Delivered", "Short"
    else:
        short, aim, fault = unsent, "all the supply is sent", "of the supply is not sent"
        heading = "Node", "Supply", "Sent", "Left"
    if not short:
        spare = f", and {_missing(unsent)} of the supply is left" if unsent else ""
        return ["", f"The plan fits: {aim}{spare}."]
    verdict = f"The plan does not fit: {_missing(short)} {fault}."
    if fits(result) is None:
        why = "unlimited terminals compete for it" if result.exact else "it may not be the maximum"
        verdict = f"In this flow {_missing(short)} {fault}, but the plan may fit: {why}."
    shown = heapq.nlargest(_SHOWN, short, key=lambda node: node.missing)
    rows = [("", str(x.name), *map(figures.rounded, (x.wanted, x.got, x.missing))) for x in shown]
    lines = ["", verdict, *aligned([("", *heading), *rows], right=[2, 3, 4])]
    if hidden := len(short) - len(shown):
        lines.append(f"  and {hidden:,} more; --json has every node's amount")
    return lines


def _has(result: "FlowResult", kind: str) -> bool:
    return (amounts := getattr(result, kind)) is not None and bool(amounts.any())


def _short(result: "FlowResult", kind: str) -> list[Shortfall]:
    from mwuflow.claims import TOLERANCE

    if not _has(result, kind):
        return []
    limits, got = getattr(result, kind), result.supplied if kind == "supply" else result.delivered
    nodes = limits.nonzero()[0]
    columns = result.network.nodes.named(nodes), limits[nodes].tolist(), got.array[nodes].tolist()
    exact = result.integral and got.array.dtype.kind != "f"
    return [
        x for x in map(Shortfall, *columns) if x.missing > (0 if exact else TOLERANCE * x.wanted)
    ]


def _missing(short: list[Shortfall]) -> str:
    return figures.rounded(sum(node.missing for node in short))
