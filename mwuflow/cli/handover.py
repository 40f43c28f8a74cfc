"""How an answer is handed over: its labels, the saved file and the picture."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli.options import AsJson, Reading, Sheet
from mwuflow.cli.output import Row, say
from mwuflow.cli.progress import status
from mwuflow.errors import InputError


@dataclass(frozen=True)
class Handover:
    output: Annotated[
        str | None,
        Option(metavar="FILE", help="Save as .csv or .xlsx; a flow also as .json, .gml, .graphml."),
    ] = None
    title: Annotated[str | None, Option(metavar="TEXT", help="A heading for the answer.")] = None
    flow_unit: Annotated[
        str | None, Option(metavar="TEXT", help="What the capacities count, such as Gb/s.")
    ] = None

    def check(self, *inputs: str | None, table: bool = False) -> None:
        """Refuse a bad output before the long wait."""
        if inputs.count("-") > 1:
            raise InputError("only one of the input files can come from standard input")
        if self.output is not None:
            from mwuflow.formats.saving import check_savable

            check_savable(self.output, *inputs, table=table)

    @property
    def unit(self) -> str:
        return self.flow_unit or ""

    def save(self, result: Any) -> None:
        if self.output is not None:
            with status("Saving"):
                mwuflow.save(result, self.output)

    @property
    def saved(self) -> list[Row]:
        return [] if self.output is None else [("Saved", self.output)]

    def say(self, lines: Iterable[str]) -> None:
        say([*([self.title, ""] if self.title else []), *lines])


@dataclass(frozen=True)
class Showing(Handover):
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw the answer as .png, .svg or .pdf.")
    ] = None
    coordinates: Annotated[
        str | None,
        Option(metavar="FILE", help="Where to draw the nodes: a table, or a TNTP node file."),
    ] = None
    coordinates_sheet: Sheet = None
    as_json: AsJson = False

    def check(self, *inputs: str | None, table: bool = False) -> None:
        super().check(*inputs, self.coordinates, table=table)
        if self.plot is not None:
            from mwuflow.plot.files import check_plottable

            check_plottable(self.plot, *inputs, self.coordinates)

    def placed(self, network: "mwuflow.Network", reading: Reading) -> "mwuflow.Network":
        if self.coordinates is None:
            return network
        return mwuflow.read_coordinates(
            self.coordinates, network, encoding=reading.encoding, sheet=self.coordinates_sheet
        )

    def write(self, result: Any, picture: str) -> None:
        """`picture` names a function of `mwuflow.plot`."""
        self.save(result)
        if self.plot is not None:
            with status("Drawing"):
                draw = getattr(mwuflow.plot, picture)
                draw(result, self.plot, title=self.title or "", unit=self.unit)

    @property
    def saved(self) -> list[Row]:
        return super().saved + ([] if self.plot is None else [("Saved", self.plot)])
