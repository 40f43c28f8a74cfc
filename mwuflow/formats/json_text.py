"""JSON text to Python values and back, with exact integers, and the line of a value."""

import json
import math
import re
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

from mwuflow.errors import InputError
from mwuflow.formats.digits import unlimited_digits
from mwuflow.formats.text import CUT_SHORT, MAX_DEPTH, Text
from mwuflow.network.columns import parse_number

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_BATCH = 100  # items of an iterator that are held at once
_TOO_DEEP = f"values are nested past the limit of {MAX_DEPTH} levels: look for missing brackets"


def parse_json(text: Text) -> Any:
    source = text.data.decode().rstrip()
    try:
        document = json.loads(
            source, parse_float=_float_or_text, object_pairs_hook=partial(_object, text)
        )
    except RecursionError:
        raise text.error(_TOO_DEEP) from None
    except InputError:
        raise
    except json.JSONDecodeError as error:
        fault = f"{error.msg.lower().removesuffix(' at')} at column {error.colno}"
        cause = f"this is not valid JSON ({fault}): correct it, {CUT_SHORT}"
        raise InputError(cause, text.file, error.lineno) from None
    except ValueError:
        limit = sys.get_int_max_str_digits()
        found = re.search(rb"(?<![0-9])[0-9]{%d}" % (limit + 1), text.data)
        cause = f"an integer has more than {limit:,} digits: write Infinity for no limit"
        raise text.error(cause, found.start() if found else None) from None
    level: list[Any] = [[document]]
    for _ in range(MAX_DEPTH + 1):  # whatever handles the values later may recurse
        members = chain.from_iterable(v.values() if type(v) is dict else v for v in level)
        level = [value for value in members if type(value) in (dict, list)]
    if level:
        raise text.error(_TOO_DEEP)
    return document


def _object(text: Text, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers differ on which value counts if a key has two."""
    members = dict(pairs)
    for key, value in pairs if len(members) < len(pairs) else ():
        if value is not members[key] and value != members[key]:
            name = json.dumps(key, ensure_ascii=False)
            spelled = re.escape(name.encode(errors="replace"))
            found = re.search(rb"%b\s*:(?:(?!%b)[^{}])*+%b\s*:" % ((spelled,) * 3), text.data)
            cause = f"an object has the key {name:.60} twice, with {value!r:.40} and another value"
            raise text.error(f"{cause}: keep one", found.end() if found else None)
    return members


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


@unlimited_digits()
def write_json(stream: TextIO, record: Mapping[str, Any]) -> None:
    """One object on one line, in strict ASCII. An iterator is written as a list, as it runs."""
    encode = json.JSONEncoder(allow_nan=False).encode
    for number, (key, value) in enumerate(record.items()):
        stream.write(f"{', ' if number else '{'}{encode(key)}: ")
        if isinstance(value, Iterator):
            stream.write("[" + encode(list(islice(value, _BATCH)))[1:-1])
            while batch := list(islice(value, _BATCH)):
                stream.write(", " + encode(batch)[1:-1])
        stream.write("]" if isinstance(value, Iterator) else encode(value))
    stream.write("}\n" if record else "{}\n")


def finite(amount: int | float) -> int | float | None:
    """JSON has no infinity: it becomes null."""
    return None if amount == math.inf else amount
