"""JSON text as Python values, and the way back from a value to its line."""

import json
import math
import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from mwuflow.arrays import Ints
from mwuflow.compiled.kernel import scanner
from mwuflow.errors import InputError
from mwuflow.formats.text import MAX_DEPTH, NEWLINE, QUOTE, Text
from mwuflow.network.columns import parse_number

_OPEN_LIST, _CLOSE_LIST, _OPEN_OBJECT, _CLOSE_OBJECT, _BACKSLASH = b"[]{}\\"
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


def parse_json(text: Text) -> Any:
    if (offset := _too_deep_at(text.codes)) >= 0:
        cause = f"values are nested past the limit of {MAX_DEPTH} levels"
        raise text.error(f"{cause}: look for missing brackets", offset)
    try:
        return json.loads(text.data.decode().rstrip(), parse_float=_float_or_text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not valid JSON ({error.msg.lower().removesuffix(' at')} at column "
            f"{error.colno}): correct it, or fetch the file again if it was cut short",
            text.file,
            error.lineno,
        ) from None
    except ValueError:
        limit = sys.get_int_max_str_digits()
        found = re.search(rb"(?<![0-9])[0-9]{%d}" % (limit + 1), text.data)
        cause = f"an integer has more than {limit:,} digits: write Infinity for no limit"
        raise text.error(cause, found.start() if found else None) from None


def line_of_item(text: Text, key: str, row: int) -> int:
    """The line of `document[key][row]`. It parses the text again, so it is for errors only."""
    source = text.data.decode()
    members = _values(source, source.index("{"))
    starts = {name: start for (_, name), (start, _) in zip(members, members, strict=True)}
    start, _ = next(islice(_values(source, starts[key]), row, None))
    return source.count("\n", 0, start) + 1


def _values(source: str, opening: int) -> Iterator[tuple[int, Any]]:
    """What a list or an object holds, keys included, and where each starts."""
    decoder, at = json.JSONDecoder(), opening + 1
    while (gap := _BETWEEN_VALUES.match(source, at)) and source[gap.end()] not in "]}":
        value, at = decoder.raw_decode(source, gap.end())
        yield gap.end(), value


def _float_or_text(word: str) -> float | str:
    """1e999 stays text, so that it does not pass for an unlimited capacity."""
    value = float(word)
    try:
        return value if value and math.isfinite(value) else parse_number(word)
    except ValueError:
        return word


@scanner
def _too_deep_at(codes: Ints) -> int:
    depth = at = 0
    while at < codes.size:
        code = int(codes[at])
        if code == QUOTE:
            at += 1
            while codes[at] != QUOTE and codes[at] != NEWLINE:
                at += 2 if codes[at] == _BACKSLASH and codes[at + 1] != NEWLINE else 1
        elif code in (_OPEN_LIST, _OPEN_OBJECT):
            depth += 1
            if depth > MAX_DEPTH:
                return at
        elif code in (_CLOSE_LIST, _CLOSE_OBJECT):
            depth -= 1
        at += 1
    return -1
