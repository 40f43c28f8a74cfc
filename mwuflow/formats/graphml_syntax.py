"""GraphML's XML as a `Tree` of integer arrays. Values stay in the text until they are asked for.

expat judges whether the XML is well formed. A call to Python for each element would take several
times as long as that, so a scanner finds the elements.
"""

import re
from typing import NamedTuple, NoReturn
from xml.parsers import expat

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.compiled.kernel import scanner, subroutine
from mwuflow.errors import InputError
from mwuflow.formats.text import MAX_DEPTH, MINUS, QUOTE, SPACE, Text

ROOT = 0  # the entry that stands for the whole file

# An entry's kind is its name's place here: attributes first, then elements, common ones early.
_ATTRIBUTES = "source target key id directed"
_ELEMENTS = "edge node graph graphml key port data default desc NodeLabel EdgeLabel Geometry Fill"
SOURCE, TARGET, KEY_USED, ID, DIRECTED, OTHER_ATTRIBUTE = range(6)
EDGE, NODE, GRAPH, GRAPHML, KEY, PORT, DATA, DEFAULT, DESC = range(6, 15)
NODE_LABEL, EDGE_LABEL, GEOMETRY, FILL, UNKNOWN, FOREIGN = range(15, 21)
NAMES = [*_ATTRIBUTES.split(), "", *_ELEMENTS.split()]

_LETTERS = np.array([list(name.encode().ljust(10, b"\0")) for name in NAMES], np.uint8)
_LESS, _GREATER, _SLASH, _BANG, _QUERY, _EQUALS, _COLON, _APOSTROPHE, _OPEN, _CLOSE = b"<>/!?=:'[]"
_SHORTEST_ENTRY = len("<a>")
_READABLE_ENCODING = re.compile(r"(?i)utf.*|(us-)?ascii|(iso.?8859.?|latin.?)1|(windows-|cp)1252")


class Tree(NamedTuple):
    """Elements in file order, each followed by its attributes.

    An element's span is its content and an attribute's is its value, but that of an
    OTHER_ATTRIBUTE starts at its name.
    """

    text: Text
    kind: Ints
    parent: Ints
    start: Ints
    end: Ints

    def all(self, kind: int) -> Ints:
        return np.flatnonzero(self.kind == kind).astype(np.int32)

    def error(self, entry: int, cause: str) -> InputError:
        return self.text.error(cause, self.start[entry])


def parse_tree(text: Text) -> Tree:
    room = len(text.data) // _SHORTEST_ENTRY + 2  # unwritten pages cost nothing
    columns: list[Ints] = [
        np.empty(room, kind) for kind in (np.uint8, np.int32, np.int32, np.int32)
    ]
    count, too_deep = _scan(text.codes, _LETTERS, *columns)
    # Not past that point, as expat would keep every open element in memory.
    _check_xml(text, too_deep or len(text.data))
    if too_deep:
        cause = f"elements are nested past the limit of {MAX_DEPTH} levels"
        raise text.error(f"{cause}: look for missing end tags", too_deep)
    return Tree(text, *(column[:count] for column in columns))


def _check_xml(text: Text, end: int) -> None:
    parser = expat.ParserCreate("utf-8")  # which the text is by now, whatever it declares
    first = len(text.data[:1000]) - len(text.data[:1000].lstrip())  # XML allows no blank start

    def refuse(cause: str) -> NoReturn:
        raise text.error(cause, first + parser.CurrentByteIndex)

    def check_encoding(version: str, encoding: str | None, standalone: int) -> None:
        if encoding and not _READABLE_ENCODING.fullmatch(encoding) and not text.data.isascii():
            refuse(f"text in {encoding[:40]} cannot be read: save it as UTF-8, and declare that")

    def refuse_entity(name: str, *_: object) -> None:
        refuse(f"the XML entity {name[:40]!r} is not allowed: write its text in its place")

    parser.XmlDeclHandler = check_encoding
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    parser.AttlistDeclHandler = lambda *_: refuse("ATTLIST is not read: use a key's <default>")
    try:
        parser.Parse(memoryview(text.data)[first:end], end == len(text.data))
    except expat.ExpatError as error:
        offset = min(first + max(parser.ErrorByteIndex, 0), len(text.data) - 1)
        raise text.error(
            f"the XML is malformed or incomplete ({expat.ErrorString(error.code)}): "
            "correct it, or fetch the file again if it was cut short",
            offset,
        ) from None


@scanner
def _scan(
    codes: Ints, letters: Ints, kind: Ints, parent: Ints, start: Ints, end: Ints
) -> tuple[int, int]:
    """Fill the tree. Return the entries made, and the offset where nesting got too deep, or 0.

    Malformed XML gives a meaningless tree, but never a stray index.
    """
    kind[ROOT], parent[ROOT], start[ROOT], end[ROOT] = FOREIGN, ROOT, 0, codes.size
    count, element, depth = 1, ROOT, 0
    free_from = MAX_DEPTH + 1  # the depth of the open element, such as data, that may hold anything
    at = _next_of(codes, 0, _LESS)
    while at + 3 < codes.size:
        if codes[at + 1] == _SLASH:
            end[element] = at
            element, depth, at = int(parent[element]), max(depth - 1, 0), at + 2
        elif codes[at + 1] == _BANG or codes[at + 1] == _QUERY:
            at = _past_markup(codes, at)
        else:
            if depth == MAX_DEPTH:
                return count, at
            if depth < free_from:
                free_from = MAX_DEPTH + 1
            name = local = at = at + 1
            while codes[at] > SPACE and codes[at] != _GREATER and codes[at] != _SLASH:
                at += 1
                if codes[at - 1] == _COLON:
                    local = at
            if at == name:
                return count, 0
            if depth >= free_from:
                found = _kind(codes, letters, local, at, NODE_LABEL, UNKNOWN)
            else:
                found = _kind(codes, letters, local, at, EDGE, NODE_LABEL)
                found = UNKNOWN if found == NODE_LABEL else found
            if found == UNKNOWN and (depth >= free_from or local > name):
                found = FOREIGN
            elif DATA <= found <= DESC:
                free_from = depth + 1
            tag, count = count, count + 1
            kind[tag], parent[tag] = found, element
            while at < codes.size and codes[at] != _GREATER:
                if codes[at] <= SPACE or codes[at] == _SLASH:
                    at += 1
                    continue
                name = at
                while codes[at] > SPACE and codes[at] != _EQUALS:
                    at += 1
                named = _kind(codes, letters, name, at, SOURCE, OTHER_ATTRIBUTE)
                while at < codes.size and codes[at] != QUOTE and codes[at] != _APOSTROPHE:
                    at += 1
                if at == codes.size or at == name:
                    return count, 0
                value, at = at + 1, _next_of(codes, at + 1, int(codes[at]))
                if found != FOREIGN:
                    kind[count], parent[count], end[count] = named, tag, at
                    start[count] = name if named == OTHER_ATTRIBUTE else value
                    count += 1
                at += 1
            start[tag] = end[tag] = at + 1
            if at < codes.size and codes[at - 1] != _SLASH:
                element, depth = tag, depth + 1
        at = _next_of(codes, at, _LESS)
    return count, 0


@subroutine
def _kind(codes: Ints, letters: Ints, start: int, end: int, first: int, stop: int) -> int:
    """The kind from `first` on that has this name, or `stop`."""
    for kind in range(first, stop):
        same = 0
        while letters[kind, same] and letters[kind, same] == codes[start + same]:
            same += 1
        if same == end - start and not letters[kind, same]:
            return kind
    return stop


@subroutine
def _next_of(codes: Ints, at: int, wanted: int) -> int:
    while at < codes.size and codes[at] != wanted:
        at += 1
    return at


@subroutine
def _past_markup(codes: Ints, at: int) -> int:
    """Skip an instruction, a comment, a CDATA section or a declaration."""
    if codes[at + 1] == _QUERY:
        return _closing(codes, at + 2, _QUERY, 1)
    if codes[at + 2] == MINUS:
        return _closing(codes, at + 4, MINUS, 2)
    if codes[at + 2] == _OPEN:
        return _closing(codes, at + 3, _CLOSE, 2)
    while at < codes.size and codes[at] != _GREATER and codes[at] != _OPEN:
        if codes[at] == QUOTE or codes[at] == _APOSTROPHE:
            at = _next_of(codes, at + 1, int(codes[at]))
        at += 1
    return at


@subroutine
def _closing(codes: Ints, at: int, mark: int, marks: int) -> int:
    """The first '>' that follows so many marks."""
    run = 0
    while at < codes.size and not (codes[at] == _GREATER and run >= marks):
        run = run + 1 if codes[at] == mark else 0
        at += 1
    return at
