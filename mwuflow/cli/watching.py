"""Watching Hedge: a line for each round, and the animation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli import figures
from mwuflow.cli.handover import Showing
from mwuflow.cli.output import Row, aligned, warn
from mwuflow.cli.progress import status

if TYPE_CHECKING:
    from mwuflow import FlowResult

_HEAVIEST = 3


@dataclass(frozen=True)
class Watching:
    trace: Annotated[
        bool, Option("--trace", help="Show each round: bounds, worst overload, heaviest edges.")
    ] = False
    animate: Annotated[str | None, Option(metavar="FILE", help="Draw the rounds as .gif.")] = None

    def check(self, *inputs: str | None) -> None:
        if self.animate is not None:
            from mwuflow.plot.files import ANIMATED, check_plottable

            check_plottable(self.animate, *inputs, kinds=ANIMATED)

    def write(self, result: "FlowResult", showing: Showing) -> list[Row]:
        if self.animate is None:
            return []
        if not result.history:
            warn(f"Warning: Hedge played no round, so {self.animate} was not drawn")
            return []
        with status("Drawing the rounds"):
            mwuflow.plot.animate(result, self.animate, title=showing.title or "", unit=showing.unit)
        return [("Saved", self.animate)]


def round_records(result: "FlowResult") -> Iterator[dict[str, Any]]:
    from mwuflow.formats.json_text import finite

    steps: Any = result.history
    for step in steps:
        ends = result.network.edge_ends
        heaviest = [
            {"tail": str(ends(edge)[0]), "head": str(ends(edge)[1]), "weight": step.weights[edge]}
            for edge in (-step.weights).argsort(kind="stable")[:_HEAVIEST].tolist()
        ]
        bounds = {
            "round": step.rounds,
            "value": step.value,
            "upper_bound": finite(step.upper_bound),
        }
        overload = max(0.0, step.congestion.max(initial=0) - 1)
        yield bounds | {"worst_overload": finite(overload), "heaviest": heaviest}


def round_lines(result: "FlowResult") -> list[str]:
    rows: list[Row] = [("Round", "Flow", "Upper bound", "Worst overload", "Heaviest edges")]
    dash = " - " if result.network.directed is False else " -> "
    for step, record in zip(result.history, round_records(result), strict=True):
        edges = (f"{x['tail']}{dash}{x['head']} {x['weight']:.1%}" for x in record["heaviest"])
        bounds = figures.bounds(step.value, step.upper_bound, 1)
        overload = f"{record['worst_overload'] or 0:,.1%}"
        rows.append((str(step.rounds), *bounds, overload, ", ".join(edges)))
    return aligned(rows, right=range(4)) if result.history else ["No round was played."]
