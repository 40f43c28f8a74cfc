"""One sheet of an Excel workbook as text with semicolons, and a line for each row."""

import csv
import io
import re
import warnings
from typing import Any, NamedTuple
from zipfile import ZipFile

from mwuflow.errors import InputError

MAX_UNPACKED = 500_000_000  # bytes; a full sheet of a few columns takes 200 million
_MAX_EXPANSION = 100  # sheets shrink about 10 times
_FREE_SIZE = 4_000_000  # bytes, or cells, that any workbook may expand to
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+)([0-9]+):[A-Z]+([0-9]+)""")


class Sheet(NamedTuple):
    data: bytes
    number_cells: list[str]  # fractions that were stored as numbers, and nowhere as text
    titles: list[str]  # of all sheets, this one first


def sheet_as_csv(content: bytes, file: str, sheet: str | None) -> Sheet:
    """The named sheet, or else the first that is not hidden."""
    try:
        with warnings.catch_warnings(action="ignore"):  # remarks on styles and extensions
            rows, titles = _rows(content, sheet)
    except InputError as error:
        raise InputError(error.cause, file, error.line) from None
    except Exception as error:  # openpyxl passes on whatever a damaged part raises
        cause = f"cannot read this workbook ({error!s:.100}): save it again as .xlsx, or as CSV"
        raise InputError(cause, file) from None
    lines, width = io.StringIO(), max(map(len, rows), default=0)
    if width * sum(map(bool, rows)) > _FREE_SIZE + 10 * len(content):
        raise InputError("the sheet is nearly all gaps: delete the cells far from the table", file)
    # Not commas, between which a point would be decimal in a cell of text too.
    writer = csv.writer(lines, delimiter=";", quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(row and row + [""] * (width - len(row)) for row in rows)
    fractions = {str(cell) for row in rows for cell in row if isinstance(cell, float)}
    fractions -= {cell.strip() for row in rows for cell in row if isinstance(cell, str)}
    return Sheet(lines.getvalue().encode(), list(fractions), titles)


def _rows(content: bytes, name: str | None) -> tuple[list[list[str | float]], list[str]]:
    from openpyxl.utils import column_index_from_string

    archive = ZipFile(io.BytesIO(content))
    limit = min(MAX_UNPACKED, _FREE_SIZE + _MAX_EXPANSION * len(content))
    if sum(part.file_size for part in archive.infolist()) > limit:
        raise InputError(f"the workbook expands to more than {limit:,} bytes: save it as CSV")
    sheet = _sheet(content, name, data_only=True)
    xml = archive.read(sheet._worksheet_path)
    formulas = _sheet(content, name, data_only=False).rows if b"f>" in xml else None
    # Programs that cannot calculate save no value, or save 0 and ask Excel to calculate.
    unsaved = (None, 0) if b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml") else (None,)
    rows, room = list[list[str | float]](), _FREE_SIZE + len(xml)
    for cells in sheet.rows:
        for cell, source in zip(cells, next(formulas) if formulas else (), strict=False):
            if source.data_type == "f" and cell.data_type == "n" and cell.value in unsaved:
                cause = f"the formula in {source.coordinate} has no saved value"
                raise InputError(f"{cause}: open the workbook and save it", line=len(rows) + 1)
        rows.append([_spelled(cell.value) for cell in cells])
        while rows[-1] and not rows[-1][-1]:
            rows[-1].pop()
        if (room := room - len(cells) - 4) < 0:
            raise InputError("the sheet is nearly all gaps: delete the cells far from the table")
    for letters, top, bottom in _MERGED.findall(xml):  # such a cell speaks for each of its rows
        at, spanned = column_index_from_string(letters.decode()), rows[int(top) - 1 : int(bottom)]
        if (room := room - at * len(spanned)) < 0:
            raise InputError("the sheet has too many merged cells: unmerge them")
        for row in filter(None, spanned[1:] if spanned and len(spanned[0]) >= at else ()):
            row += [""] * (at - len(row))
            row[at - 1] = spanned[0][at - 1]
    return rows, list(dict.fromkeys([sheet.title, *sheet.parent.sheetnames]))


def _sheet(content: bytes, name: str | None, data_only: bool) -> Any:
    from openpyxl import load_workbook

    sheets = load_workbook(io.BytesIO(content), read_only=True, data_only=data_only).worksheets
    for sheet in sorted(sheets, key=lambda sheet: sheet.sheet_state != "visible"):
        if name is None or sheet.title.casefold() == str(name).casefold():
            sheet.reset_dimensions()  # the declared size may be wrong either way
            return sheet
    listed = ", ".join(repr(sheet.title) for sheet in sheets)
    raise InputError(f"there is no sheet {name!r}: give --sheet one of {listed}")


def _spelled(value: object) -> str | float:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else value
    return "" if value is None else " ".join(str(value).splitlines())
