"""What `pairs` and `failures` share: their options, their progress line and their table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli.output import Row, aligned
from mwuflow.cli.progress import status
from mwuflow.errors import InputError


@dataclass(frozen=True)
class Solving:
    """The fields are named after the arguments of `max_flows` and `failures`."""

    eps: Annotated[float, Option(metavar="E", help="Allow each solve this gap. 0 is exact.")] = 0.0
    workers: Annotated[
        int | None, Option(metavar="N", min=1, help="Solves at a time. Default: one for each core.")
    ] = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Solve on the Dask cluster at this address.")
    ] = None


@dataclass(frozen=True)
class Listing:
    top: Annotated[int, Option(metavar="N", min=0, help="Rows to show.")] = 20
    output: Annotated[str | None, Option(metavar="FILE", help="Save every row as .csv.")] = None

    def check(self, inputs: Sequence[str | None]) -> None:
        """Refuse a bad output before the long wait."""
        from mwuflow.formats.atomic import destination

        if self.output is not None:
            destination(self.output, inputs)
            if not self.output.lower().endswith(".csv"):
                raise InputError("the rows are saved as CSV: end the name in .csv", self.output)

    def save(self, result: Any) -> None:
        if self.output is not None:
            with status("Saving"):
                mwuflow.save(result, self.output)

    def lines(self, heading: Row, shown: Sequence[Row], total: int) -> list[str]:
        """A table whose first two columns are nodes, and a word on the rows left out."""
        lines = ["", *aligned([heading, *shown], range(2, len(heading)))] if shown else []
        if total > len(shown):
            advice = "" if self.output else " (--top N shows more, --output FILE.csv saves all)"
            lines.append(f"and {total - len(shown):,} more{advice}")
        return lines if self.output is None else [*lines, "", f"Saved {self.output}"]


@contextmanager
def counting_solves() -> Iterator[Callable[[int, int], None]]:
    with status("Solving") as show:
        yield lambda done, total: show(f"Solved {done:,} of {total:,}")
