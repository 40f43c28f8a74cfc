"""JSON text as Python values, and the way back from a value to its line."""

import json
import math
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from mwuflow.errors import InputError
from mwuflow.formats.text import MAX_DEPTH, Text
from mwuflow.network.columns import parse_number

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_TOO_DEEP = f"values are nested past the limit of {MAX_DEPTH} levels: look for missing brackets"


class _RepeatedKey(Exception):
    """Readers differ on which of the values counts."""


def parse_json(text: Text) -> Any:
    source = text.data.decode().rstrip()
    try:
        document = json.loads(source, parse_float=_float_or_text, object_pairs_hook=_object)
    except RecursionError:
        raise text.error(_TOO_DEEP) from None
    except _RepeatedKey as repeated:
        key, first, second = (json.dumps(part, ensure_ascii=False) for part in repeated.args)
        spelled = re.escape(key.encode(errors="replace"))
        found = re.search(rb"%b\s*:(?:(?!%b)[^{}])*+%b\s*:" % ((spelled,) * 3), text.data)
        cause = f"an object has the key {key:.60} twice, with {first:.40} and {second:.40}"
        raise text.error(f"{cause}: keep one", found.end() if found else None) from None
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
    level: list[Any] = [[document]]
    for _ in range(MAX_DEPTH + 1):  # whatever handles the values later may recurse
        members = chain.from_iterable(v.values() if type(v) is dict else v for v in level)
        level = [value for value in members if type(value) in (dict, list)]
    if level:
        raise text.error(_TOO_DEEP)
    return document


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if value is not members[key] and value != members[key]:
                raise _RepeatedKey(key, value, members[key])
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
