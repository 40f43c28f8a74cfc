"""CSV in which a spreadsheet finds no formula."""

import csv
import re
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from mwuflow.formats.digits import unlimited_digits

# A negative number is no formula. A leading apostrophe is doubled, so that names stay distinct.
_NEEDS_APOSTROPHE = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(['\t\r\n]|\s*[-=+@－＝＋＠])")


def write_csv(stream: TextIO, columns: Mapping[str, Iterable[Any]]) -> None:
    """Cells are Python numbers, which are written in full, or text."""
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    with unlimited_digits():
        writer.writerows(zip(*(map(_inert, cells) for cells in columns.values()), strict=True))


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_APOSTROPHE.match(cell) else cell
