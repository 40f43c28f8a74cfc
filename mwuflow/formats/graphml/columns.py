"""GraphML's keys and data, as attribute columns."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Numbers
from mwuflow.formats.fields import number_or_word
from mwuflow.formats.graphml.elements import Document, Elements
from mwuflow.network.columns import Entries, LazyColumns, parse_number
from mwuflow.network.numbers import pack

BOOLEANS = {"true": True, "1": True, "false": False, "0": False}

_NUMERIC_TYPES = {"int", "integer", "long", "float", "double"}
_DATA_COMES_FIRST = {"id", "name", "label", "graphics"}  # elsewhere, two values are a conflict


class Key(NamedTuple):
    id: str
    name: str  # empty for yEd's drawings
    domain: str = "all"
    type: str = "string"
    default: Any = None

    @property
    def is_numeric(self) -> bool:
        return self.type in _NUMERIC_TYPES and self.name != "label"

    def typed(self, text: str) -> Any:
        """Text that is not of the key's type stays text, for whoever uses it to complain about."""
        if not (word := text.strip()):
            return None
        if self.type == "boolean":
            return BOOLEANS.get(word.lower(), text)
        text = word if "\n" in text else text  # indentation is not part of a value
        return number_or_word(text) if self.is_numeric else text


def read_keys(document: Document) -> list[Key]:
    given, texts = document.keys.own, document.keys.data["default"]
    defaults = dict(zip(texts[::2], texts[1::2], strict=True))
    keys: dict[tuple[str, str], Key] = {}
    by_name: dict[tuple[str, str], Any] = {}
    for row, offset in enumerate(document.keys.offsets):
        domain, kind = given["for"].get(row, "all"), given["attr.type"].get(row, "string")
        key = Key(given["id"][row], given["attr.name"][row], domain.lower(), kind.lower())
        key = key._replace(default=key.typed(defaults.get(row, "")))
        earlier = keys.setdefault((key.id, key.domain), key)
        if (earlier.name, str(earlier.default)) != (key.name, str(key.default)):
            cause = f"a second, different key has the id {key.id[:60]!r}: give each its own"
            raise document.text.error(cause, offset)
        for domain in ("node", "edge", "graph") if key.name and key.default is not None else ():
            known = by_name.get((key.name, domain), key.default)
            if key.domain in (domain, "all"):
                if known is not key.default and known != key.default:
                    cause = f"two keys give {key.name[:60]!r} different defaults: keep one"
                    raise document.text.error(cause, offset)
                by_name[key.name, domain] = known
    return list(keys.values())


def data_columns(keys: list[Key], domain: str, elements: Elements) -> LazyColumns:
    """Several keys may share a name, and so a column."""
    own = [key for key in keys if key.domain in (domain, "all")]
    declared = {key.id: key for key in keys + own}  # Cytoscape declares edges' keys for nodes
    parts: dict[str, list[tuple[Key, list[Any]]]] = {}
    for key_id, data in elements.data.items():
        key = declared.get(key_id, Key(key_id, key_id))
        parts.setdefault(key.name, []).append((key, data))
    defaults = {key.name: key.default for key in own if key.default is not None}
    names = dict.fromkeys(filter(None, [*parts, *defaults, *elements.own]))
    return LazyColumns(len(elements.offsets), names, partial(_gather, elements, parts, defaults))


def _gather(
    elements: Elements,
    parts: dict[str, list[tuple[Key, list[Any]]]],
    defaults: dict[str, Any],
    name: str,
) -> Entries:
    count, own, keyed = len(elements.offsets), elements.own.get(name, {}), parts.get(name, [])
    if len(keyed) == 1 and keyed[0][0].is_numeric and not own:
        rows = np.array(keyed[0][1][::2])
        if (np.diff(rows) > 0).all() and (len(rows) == count or name not in defaults):
            with suppress(ValueError, OverflowError):
                return Entries(rows, _numbers(keyed[0][1][1::2]))
    found: dict[int, list[Any]] = {}
    for key, data in keyed:
        for row, value in zip(data[::2], map(key.typed, data[1::2]), strict=True):
            found.setdefault(row, []).append(value)
    for row, value in own.items():
        if not any(stated := found.setdefault(row, [])) or name not in _DATA_COMES_FIRST:
            stated.append(keyed[0][0].typed(value) if keyed and isinstance(value, str) else value)
    listed: Sequence[int] = range(count) if name in defaults else sorted(found)
    values = [_agreed(found[row]) if row in found else defaults[name] for row in listed]
    return Entries(np.array(listed), values)


def _numbers(texts: list[str]) -> Numbers:
    joined = "".join(texts)
    parse = int if joined.isascii() and joined.isdigit() else parse_number  # int is much faster
    return pack(list(map(parse, texts)))


def _agreed(values: list[Any]) -> Any:
    """One row's value, or a list of them if they differ."""
    if len(values) > 1:
        values = [value for value in values if value is not None] or [None]
    return values[0] if values.count(values[0]) == len(values) else values
