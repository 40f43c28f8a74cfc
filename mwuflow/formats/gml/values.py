"""The values in a GML tree: one at a time, or as columns over many blocks."""

import re
import sys
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.fields import Fields, number_or_word
from mwuflow.formats.gml.syntax import OPEN, Tree
from mwuflow.network.columns import Entries, LazyColumns, spellings

_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w+));")
_SURROGATES = range(0xD800, 0xE000)


def fields(tree: Tree, entries: Ints) -> Fields:
    return Fields(tree.text, tree.start[entries], tree.end[entries])


def spelled(tree: Tree, name: str) -> Ints:
    """The entries of this name in any letter case, at any depth."""
    names = set(spellings(name, tree.names.values()))
    wanted = np.array([False, *(known in names for known in tree.names.values())])
    return np.flatnonzero(wanted[tree.key]).astype(np.int32)


def blocks(tree: Tree, name: str) -> Ints:
    entries = spelled(tree, name)
    return entries[tree.text.codes[tree.start[entries]] == OPEN]


def as_dict(tree: Tree, entries: Ints) -> dict[str, Any]:
    """Entries of one block. A repeated key gives a list."""
    return grouped(map(tree.names.get, tree.key[entries].tolist()), values(tree, entries))


def grouped(keys: Iterable[Any], items: Iterable[Any]) -> dict[Any, Any]:
    """Each key's item, or a list if it has several."""
    found: dict[Any, list[Any]] = {}
    for key, item in zip(keys, items, strict=True):
        found.setdefault(key, []).append(item)
    return {key: repeats[0] if len(repeats) == 1 else repeats for key, repeats in found.items()}


class Blocks:
    """Blocks as rows, with the entries in them grouped by key."""

    def __init__(self, tree: Tree, rows: Ints) -> None:
        self.tree, self.rows = tree, rows
        is_row = np.zeros(len(tree.key), bool)
        is_row[rows] = True
        inside = np.flatnonzero(is_row[tree.parent]).astype(np.int32)
        inside = inside[np.argsort(tree.key[inside], kind="stable")]
        keys = tree.key[inside]
        groups = np.split(inside, np.flatnonzero(keys[1:] != keys[:-1]) + 1)
        self.by_key = {tree.names[tree.key[group[0]]]: group for group in groups if len(group)}

    def columns(self, hidden: list[str]) -> LazyColumns:
        names = dict.fromkeys(name for name in self.by_key if name not in hidden)
        return LazyColumns(len(self.rows), names, self._gather)

    def entries(self, name: str) -> tuple[Ints, Ints]:
        """The entries with this key, and the row of each."""
        entries = self.by_key.get(name, self.rows[:0])
        owners = self.tree.parent[entries]
        if np.array_equal(owners, self.rows):
            return entries, np.arange(len(entries), dtype=np.int32)
        return entries, np.searchsorted(self.rows, owners)

    def _gather(self, name: str) -> Entries:
        entries, rows = self.entries(name)
        if not (rows[1:] == rows[:-1]).any():
            numbers = None if name == "label" else fields(self.tree, entries).numbers()
            return Entries(rows, list(values(self.tree, entries)) if numbers is None else numbers)
        found = grouped(rows.tolist(), values(self.tree, entries))
        return Entries(np.array(list(found)), list(found.values()))


def values(tree: Tree, entries: Ints) -> Iterator[Any]:
    for entry, word in zip(entries, fields(tree, entries).words(), strict=True):
        if word[0] == "[":
            last = np.searchsorted(tree.start, tree.end[entry])
            yield as_dict(tree, entry + np.flatnonzero(tree.parent[entry:last] == entry))
        elif word[0] == '"' or tree.names[tree.key[entry]] == "label":  # 007 is a name, and not 7
            yield as_text(word)
        else:
            yield number_or_word(word)


def as_text(word: str) -> str:
    if word[0] != '"':
        return word
    return _ENTITY.sub(_character, word[1:-1]) if "&" in word else word[1:-1]


def _character(entity: re.Match[str]) -> str:
    # html.unescape would also rewrite the '&copy' and '&reg' in a URL, and drop some characters
    if entity[3]:
        return html5.get(f"{entity[3]};", entity[0])
    code = int(entity[1]) if entity[1] else int(entity[2], 16)
    return entity[0] if code > sys.maxunicode or code in _SURROGATES else chr(code)
