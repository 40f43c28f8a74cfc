"""Writing to the user. Text goes out plain, so that no name is taken for markup or a command."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

# Control characters, line separators, and the marks that reorder the rest of a line.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

Row = Sequence[str]


def say(lines: Iterable[str]) -> None:
    _write(sys.stdout, lines)


def warn(message: str) -> None:
    _write(sys.stderr, [message])


def say_json(record: dict[str, Any]) -> None:
    from mwuflow.formats.json_text import write_json

    write_json(sys.stdout, record)
    sys.stdout.flush()


def aligned(rows: Sequence[Row], right: Sequence[int] = ()) -> list[str]:
    """Rows as lines in columns. Those numbered in `right` are flush right."""
    from rich.cells import cell_len

    columns = []
    for number, column in enumerate(zip(*rows, strict=True)):
        cells = [_inert(cell) for cell in column]
        width = max(map(cell_len, cells))
        padded = [(" " * (width - cell_len(cell)), cell) for cell in cells]
        columns.append([pad + cell if number in right else cell + pad for pad, cell in padded])
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _write(stream: TextIO, lines: Iterable[str]) -> None:
    encoding = stream.encoding or "utf-8"
    for line in lines:
        stream.write(f"{_inert(line)}\n".encode(encoding, "backslashreplace").decode(encoding))
    stream.flush()


def _inert(text: str) -> str:
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)
