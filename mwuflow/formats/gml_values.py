"""The values in a GML tree: one at a time, or as columns over many blocks."""

import re
import sys
from collections.abc import Iterator, Mapping
from html.entities import html5
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.fields import Fields
from mwuflow.formats.gml_syntax import OPEN, Tree
from mwuflow.network.columns import Column, parse_number, spellings

_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w+));")
_BATCH = 1 << 16
_SURROGATES = range(0xD800, 0xE000)


def fields(tree: Tree, entries: Ints) -> Fields:
    return Fields(tree.text, tree.start[entries], tree.end[entries])


def spelled(tree: Tree, name: str) -> Ints:
    """The entries of this name in any letter case, at any depth."""
    return _named(tree, spellings(name, tree.names.values()))


def blocks(tree: Tree, name: str) -> Ints:
    entries = spelled(tree, name)
    return entries[tree.text.codes[tree.start[entries]] == OPEN]


def as_dict(tree: Tree, entries: Ints) -> dict[str, Any]:
    """Entries of one block. A repeated key gives a list."""
    found: dict[str, list[Any]] = {}
    for key, value in zip(tree.key[entries].tolist(), values(tree, entries), strict=True):
        found.setdefault(tree.names[key], []).append(value)
    return {name: _one_or_all(repeats) for name, repeats in found.items()}


class BlockColumns(Mapping[str, Column]):
    """Blocks as rows, and the keys in them as columns that are made on first use.

    `hidden` keys are not listed; `entries` still reaches them.
    """

    def __init__(self, tree: Tree, rows: Ints, hidden: tuple[str, ...]) -> None:
        self.tree, self.rows = tree, rows
        self._is_row = np.zeros(len(tree.key), bool)
        self._is_row[rows] = True
        used = np.zeros(len(tree.names) + 1, bool)
        for batch in _batches(tree):
            used[tree.key[batch][self._is_row[tree.parent[batch]]]] = True
        names = (tree.names[key] for key in np.flatnonzero(used).tolist())
        self._columns: dict[str, Column | None] = {n: None for n in names if n not in hidden}

    def __getitem__(self, name: str) -> Column:
        column = self._columns[name]
        if column is None:
            column = self._columns[name] = self._make(name)
        return column

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def entries(self, name: str) -> tuple[Ints, Ints]:
        """The entries with this key, and the row of each."""
        entries = _named(self.tree, [name])
        entries = entries[self._is_row[self.tree.parent[entries]]]
        owners = self.tree.parent[entries]
        if np.array_equal(owners, self.rows):
            return entries, np.arange(len(entries), dtype=np.int32)
        return entries, np.searchsorted(self.rows, owners)

    def _make(self, name: str) -> Column:
        entries, rows = self.entries(name)
        repeated = (rows[1:] == rows[:-1]).any()
        numbers = None if repeated or name == "label" else fields(self.tree, entries).numbers()
        if numbers is not None and len(rows) == len(self.rows):
            return numbers
        if numbers is not None and numbers.dtype != object:
            masked = np.ma.array(np.zeros(len(self.rows), numbers.dtype), mask=True)
            masked[rows] = numbers
            return masked
        listed = values(self.tree, entries)
        if not repeated and len(rows) == len(self.rows):
            return list(listed)
        found: dict[int, list[Any]] = {}
        for row, value in zip(rows.tolist(), listed, strict=True):
            found.setdefault(row, []).append(value)
        return [_one_or_all(found[r]) if r in found else None for r in range(len(self.rows))]


def _named(tree: Tree, names: list[str]) -> Ints:
    keys = [key for key, name in tree.names.items() if name in names]
    found = (
        np.flatnonzero(np.isin(tree.key[b], keys, kind="sort")) + b.start for b in _batches(tree)
    )
    return np.concatenate([entries.astype(np.int32) for entries in found])


def _batches(tree: Tree) -> Iterator[slice]:
    """Work on all entries at once would take several times the memory of its result."""
    return (slice(first, first + _BATCH) for first in range(0, len(tree.key), _BATCH))


def _one_or_all(repeats: list[Any]) -> Any:
    return repeats[0] if len(repeats) == 1 else repeats


def values(tree: Tree, entries: Ints) -> Iterator[Any]:
    for entry, word in zip(entries, fields(tree, entries).words(), strict=True):
        if word[0] == '"':
            yield _ENTITY.sub(_character, word[1:-1]) if "&" in word else word[1:-1]
        elif word[0] == "[":
            last = np.searchsorted(tree.start, tree.end[entry])
            yield as_dict(tree, entry + np.flatnonzero(tree.parent[entry:last] == entry))
        elif tree.names[tree.key[entry]] == "label":  # 007 is a name, and not 7
            yield word
        else:
            yield _number_or_word(word)


def _number_or_word(word: str) -> Any:
    try:
        return parse_number(word)
    except ValueError:
        return word


def _character(entity: re.Match[str]) -> str:
    # html.unescape would also rewrite the '&copy' and '&reg' in a URL, and drop some characters
    if entity[3]:
        return html5.get(f"{entity[3]};", entity[0])
    code = int(entity[1]) if entity[1] else int(entity[2], 16)
    return entity[0] if code > sys.maxunicode or code in _SURROGATES else chr(code)
