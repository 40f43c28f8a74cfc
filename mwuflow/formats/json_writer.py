"""Strict JSON in ASCII, with exact integers, and long lists written as they are produced."""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, TextIO

from mwuflow.formats.digits import unlimited_digits

_BATCH = 100  # items of an iterator that are held at once
_encode = json.JSONEncoder(allow_nan=False).encode


def write_json(stream: TextIO, record: Mapping[str, Any]) -> None:
    """One object on one line. A value that is an iterator becomes a list."""
    with unlimited_digits():
        stream.write("{")
        for number, (key, value) in enumerate(record.items()):
            stream.write(f"{', ' if number else ''}{_encode(key)}: ")
            stream.writelines(_listed(value) if isinstance(value, Iterator) else [_encode(value)])
        stream.write("}\n")


def finite(amount: int | float) -> int | float | None:
    """JSON has no infinity: it becomes null."""
    return None if amount == math.inf else amount


def _listed(items: Iterator[Any]) -> Iterator[str]:
    yield "["
    separator = ""
    while batch := list(islice(items, _BATCH)):
        yield separator + _encode(batch)[1:-1]
        separator = ", "
    yield "]"
