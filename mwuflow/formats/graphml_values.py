"""The text of entries in a GraphML tree, and which entries are spelled alike."""

import re
from collections.abc import Iterator
from html.entities import html5

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.compiled.kernel import scanner
from mwuflow.formats.fields import Fields
from mwuflow.formats.graphml_syntax import NAMES, OTHER_ATTRIBUTE, Tree

_MARKUP = re.compile(
    r"<!\[CDATA\[(.*?)]]>|&#0*([0-9]+);|&#x(\w+);|&(\w+;)"
    r"""|<!--.*?-->|<\?.*?\?>|<(?:[^>"']|"[^"]*"|'[^']*')*+>""",
    re.S,
)


def fields(tree: Tree, entries: Ints) -> Fields:
    return Fields(tree.text, tree.start[entries], tree.end[entries])


def texts(tree: Tree, entries: Ints) -> Iterator[str]:
    for raw in fields(tree, entries).words():
        text = raw.strip() if "\n" in raw else raw  # indentation is not part of a value
        yield _MARKUP.sub(_meaning, text) if "&" in text or "<" in text else text


def _meaning(markup: re.Match[str]) -> str:
    literal, decimal, hexadecimal, name = markup.groups()
    if decimal or hexadecimal:
        return chr(int(decimal) if decimal else int(hexadecimal, 16))
    return html5.get(name, markup[0]) if name else literal or ""


def named_texts(tree: Tree, attributes: Ints) -> Iterator[tuple[str, str]]:
    for kind, text in zip(tree.kind[attributes].tolist(), texts(tree, attributes), strict=True):
        if kind == OTHER_ATTRIBUTE:
            name, _, quoted = text.partition("=")
            yield name.strip(), quoted.lstrip()[1:]
        else:
            yield NAMES[kind], text


def attributes_of(tree: Tree, element: int) -> dict[str, str]:
    stop = element + 1
    while stop < len(tree.kind) and tree.kind[stop] <= OTHER_ATTRIBUTE:
        stop += 1
    return dict(named_texts(tree, np.arange(element + 1, stop)))


def owned(tree: Tree, kind: int, elements: Ints) -> tuple[Ints, Ints]:
    """The entries of a kind that lie directly in these elements, and the place of each owner."""
    entries = tree.all(kind)
    is_owner = np.zeros(len(tree.kind), bool)
    is_owner[elements] = True
    entries = entries[is_owner[tree.parent[entries]]]
    owners = tree.parent[entries]
    if np.array_equal(owners, elements):
        return entries, np.arange(len(entries), dtype=np.int32)
    return entries, np.searchsorted(elements, owners).astype(np.int32)


def required(tree: Tree, kind: int, elements: Ints) -> Ints:
    """An attribute that each of the elements must have."""
    entries, rows = owned(tree, kind, elements)
    if len(entries) < len(elements):
        element = np.delete(elements, rows)[0]
        cause = f"this <{NAMES[tree.kind[element]]}> has no {NAMES[kind]}: give it one"
        raise tree.error(element, cause)
    return entries


def spelled_like(tree: Tree, known: Ints, wanted: Ints) -> Ints:
    """For each wanted entry, the place of the first known one with the same bytes, or -1."""
    entries = np.concatenate([known, wanted])
    slots = np.full(2 << len(known).bit_length(), -1, np.int32)
    found = np.empty(len(entries), np.int32)
    _match(tree.text.codes, tree.start[entries], tree.end[entries], len(known), slots, found)
    return found[len(known) :]


def by_text(tree: Tree, entries: Ints) -> Iterator[tuple[str, Ints]]:
    """Each different spelling among the entries: its text, and the places that have it."""
    first = spelled_like(tree, entries, entries)
    order = np.argsort(first, kind="stable").astype(np.int32)
    starts = np.flatnonzero(np.diff(first[order], prepend=-1))
    return zip(texts(tree, entries[order[starts]]), np.split(order, starts)[1:], strict=True)


@scanner
def _match(codes: Ints, start: Ints, end: Ints, known: int, slots: Ints, found: Ints) -> None:
    """Look each span up in a hash table, which the first `known` of them enter."""
    for row in range(start.size):
        first, length, code = int(start[row]), int(end[row] - start[row]), 0
        for at in range(first, first + length):
            code = ((code ^ int(codes[at])) * 1_540_483_477) & 0xFFFFFFFF
        slot = (code ^ (code >> 15)) & (slots.size - 1)
        while slots[slot] >= 0:
            other, same = slots[slot], 0
            if end[other] - start[other] == length:
                while same < length and codes[start[other] + same] == codes[first + same]:
                    same += 1
                if same == length:
                    break
            slot = (slot + 1) & (slots.size - 1)
        if slots[slot] < 0 and row < known:
            slots[slot] = row
        found[row] = slots[slot]
