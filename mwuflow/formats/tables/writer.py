"""CSV in which a spreadsheet finds no formula."""

import csv
import re
from collections.abc import Mapping
from typing import Any, TextIO

from mwuflow.formats.digits import unlimited_digits
from mwuflow.network.columns import Column, cells

# A negative number is no formula. A leading apostrophe is doubled, so that names stay distinct.
_NEEDS_APOSTROPHE = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(['\t\r\n]|\s*[-=+@－＝＋＠])")


def write_csv(stream: TextIO, columns: Mapping[str, Column]) -> None:
    """Numbers are written in full."""
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    with unlimited_digits():
        writer.writerows(
            zip(*(map(_inert, cells(column)) for column in columns.values()), strict=True)
        )


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_APOSTROPHE.match(cell) else cell
