"""GraphML's keys and data, as attribute columns that are made on first use."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats import graphml_syntax as xml
from mwuflow.formats.graphml_syntax import Tree
from mwuflow.formats.graphml_values import (
    attributes_of,
    by_text,
    fields,
    named_texts,
    owned,
    required,
    texts,
)
from mwuflow.formats.graphml_yed import drawn_columns
from mwuflow.network.columns import Column, cells, parse_number

_NUMERIC_TYPES = {"int", "integer", "long", "float", "double"}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class Key(NamedTuple):
    id: str
    name: str | None  # None for yEd's drawings
    domain: str = "all"
    type: str = "string"
    default: str | None = None


class _Part(NamedTuple):
    """The data under one key. Several keys may share a name, and so a column."""

    key: Key
    entries: Ints
    rows: Ints


def boolean(text: str) -> bool | None:
    return _BOOLEANS.get(text.strip().lower())


def read_keys(tree: Tree) -> list[Key]:
    elements = tree.all(xml.KEY)
    entries, rows = owned(tree, xml.DEFAULT, elements)
    defaults = dict(zip(rows.tolist(), texts(tree, entries), strict=True))
    keys: dict[tuple[str, str], Key] = {}
    for row, key_id in enumerate(texts(tree, required(tree, xml.ID, elements))):
        given = attributes_of(tree, elements[row])
        key = Key(
            key_id,
            None if "yfiles.type" in given else given.get("attr.name", key_id),
            given.get("for", "all").lower(),
            given.get("attr.type", "string").lower(),
            defaults.get(row),
        )
        earlier = keys.setdefault((key.id, key.domain), key)
        if (earlier.name, earlier.default) != (key.name, key.default):
            cause = f"a second, different key has the id {key_id[:60]!r}: give each its own"
            raise tree.error(elements[row], cause)
    return list(keys.values())


class DataColumns(Mapping[str, Column]):
    """The attributes of nodes, edges or a graph: their data, yEd's drawing, XML attributes."""

    def __init__(self, tree: Tree, keys: list[Key], domain: str, elements: Ints) -> None:
        self._tree, self._elements = tree, elements
        self._made: dict[str, Column] = {}
        self._defaults: dict[str, Any] = {}
        parts: dict[str | None, list[_Part]] = {}
        own = [key for key in keys if key.domain in (domain, "all")]
        # Cytoscape declares the keys of edges for nodes.
        declared = {key.id: key for key in keys + own}
        data, rows = owned(tree, xml.DATA, elements)
        for key_id, places in by_text(tree, required(tree, xml.KEY_USED, data)):
            key = declared.get(key_id, Key(key_id, key_id))
            parts.setdefault(key.name, []).append(_Part(key, data[places], rows[places]))
        for key in own:
            if key.name is not None and key.default and key.default.strip():
                default = _typed(key, key.default)
                if self._defaults.setdefault(key.name, default) is not default:
                    self._check_same_default(key.name, default)
                parts.setdefault(key.name, [])
        self._makers: dict[str, Callable[[], Column]] = {
            name: partial(self._column, name, found) for name, found in parts.items() if name
        }
        if domain != "graph":
            for name, column in drawn_columns(tree, elements).items():
                self._add_spare(name, column)
            for name, column in self._xml_attributes().items():
                self._add_spare(name, column)
        if domain == "edge":
            ids = _Part(Key("id", "id"), *owned(tree, xml.ID, elements))
            if len(ids.rows):
                self._makers.setdefault("id", partial(self._column, "id", [ids]))

    def __getitem__(self, name: str) -> Column:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def _check_same_default(self, name: str, default: Any) -> None:
        if self._defaults[name] != default:
            cause = f"two keys give {name[:60]!r} different defaults: keep one"
            raise self._tree.error(self._tree.all(xml.DEFAULT)[-1], cause)

    def _add_spare(self, name: str, spare: list[Any]) -> None:
        """Add values that data of the same name override."""
        if name in self:
            spare = [b if a is None else a for a, b in zip(cells(self[name]), spare, strict=True)]
        self._made[name], self._makers[name] = spare, spare.copy

    def _xml_attributes(self) -> dict[str, list[Any]]:
        """Such as `<edge weight="3">`, which is outside the standard but common."""
        entries, rows = owned(self._tree, xml.OTHER_ATTRIBUTE, self._elements)
        columns: dict[str, list[Any]] = {}
        for row, (name, text) in zip(rows, named_texts(self._tree, entries), strict=True):
            if not name.startswith(("xmlns", "yfiles.", "parse.")) and ":" not in name:
                if name not in columns:
                    columns[name] = [None] * len(self._elements)
                columns[name][row] = text
        return columns

    def _column(self, name: str, parts: list[_Part]) -> Column:
        count, default = len(self._elements), self._defaults.get(name)
        if len(parts) == 1 and (numbers := self._numbers(parts[0])) is not None:
            if len(numbers) == count:
                return numbers
            if default is None and numbers.dtype != object:
                masked = np.ma.array(np.zeros(count, numbers.dtype), mask=True)
                masked[parts[0].rows] = numbers
                return masked
        found: dict[int, Any] = {}
        for key, entries, rows in parts:
            for row, text in zip(rows.tolist(), texts(self._tree, entries), strict=True):
                value, earlier = _typed(key, text), found.get(row)
                if isinstance(earlier, list):
                    earlier.append(value)
                elif earlier is None or value not in (None, earlier):
                    found[row] = value if earlier is None else [earlier, value]
        return [found.get(row, default) for row in range(count)]

    def _numbers(self, part: _Part) -> Any:
        """The part as an array, if it is plain numbers and one at most for each row."""
        spans = fields(self._tree, part.entries)
        plain = (spans.start < spans.end).all() and (np.diff(part.rows) > 0).all()
        return spans.numbers() if plain and _is_numeric(part.key) else None


def _is_numeric(key: Key) -> bool:
    return key.type in _NUMERIC_TYPES and key.name != "label"


def _typed(key: Key, text: str) -> Any:
    """Text that is not of its key's type stays text, for whoever uses it to complain about."""
    if not text.strip():
        return None
    if key.type == "boolean":
        return text if (flag := boolean(text)) is None else flag
    try:
        return parse_number(text) if _is_numeric(key) else text
    except ValueError:
        return text
