"""What the planning commands share: their options, their progress line and their table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from mwuflow.cli.output import Row, aligned
from mwuflow.cli.progress import status

Top = Annotated[int, Option(metavar="N", min=0, help="Rows to show.")]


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


def listing(heading: Row, shown: Sequence[Row], total: int, names: int = 2) -> list[str]:
    """A table whose first columns are nodes, and a word on the rows left out."""
    lines = ["", *aligned([heading, *shown], range(names, len(heading)))] if shown else []
    if total > len(shown):
        lines.append(f"and {total - len(shown):,} more (--top N shows more, --output saves all)")
    return lines


@contextmanager
def counting_solves() -> Iterator[Callable[[int, int], None]]:
    with status("Solving") as show:
        yield lambda done, total: show(f"Solved {done:,} of {total:,}")
