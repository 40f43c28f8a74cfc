"""Tables in which a spreadsheet finds no formula."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TextIO

from mwuflow.errors import InputError
from mwuflow.formats.digits import unlimited_digits
from mwuflow.network.columns import cells
from mwuflow.tabular import Tabular, names_nodes

MOST_ROWS = 2**20
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# A negative number is no formula. A leading apostrophe is doubled, so that names stay distinct.
_NEEDS_APOSTROPHE = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)(['\t\r\n]|\s*[-=+@－＝＋＠])")


def write_csv(stream: TextIO, result: Tabular) -> None:
    """Numbers are written in full."""
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    with unlimited_digits():
        writer.writerows(map(_inert, row) for row in _rows(result))


@unlimited_digits()
def write_xlsx(stream: TextIO, result: Tabular) -> None:
    """A number that a spreadsheet would round to 15 digits, or cannot hold, is text."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = list(islice(_rows(result), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"a sheet holds {MOST_ROWS:,} rows at most: save this table as .csv")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("mwuflow")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        limit = 10**15 if type(value) is int else 1e307
        if value is None or (not isinstance(value, str) and abs(value) < limit):
            return value
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub(lambda x: ascii(x[0])[1:-1], str(value)))
        text.data_type = "s"  # whatever it starts with
        return text

    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(stream.buffer)


def _rows(result: Tabular) -> Iterator[Iterable[Any]]:
    yield (columns := result.columns())
    yield from zip(
        *(map(str, x) if names_nodes(name) else cells(x) for name, x in columns.items()),
        strict=True,
    )


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_APOSTROPHE.match(cell) else cell
