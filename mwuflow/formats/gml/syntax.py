"""GML's syntax: `key value` entries, where a value is a word, a string or a `[ block ]` of more.

One pass turns the text into a `Tree` of four integer arrays. Values stay in the text until
they are asked for.
"""

import re
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.compiled.kernel import scanner, subroutine
from mwuflow.errors import InputError
from mwuflow.formats.text import CUT_SHORT, HASH, MAX_DEPTH, NEWLINE, QUOTE, SPACE, Text

MAX_KEYS = 50_000  # so that a key's number takes 16 bits
ROOT = 0  # the entry that stands for the whole file
OPEN, CLOSE = b"[]"

_LETTER_A = ord("A")  # digits, signs and quotes come before it
_SLOTS = 1 << 17  # of the hash table of keys
_SHORTEST_ENTRY = len("a[]")
_KEY = re.compile(rb'[^\x00-\x20\[\]"]+')
_GEPHI = re.compile(rb'(?m)^[ \t]*Creator[ \t]+"Gephi')
_OPENING_BYTES = 1000
# Gephi gives each entry a line, and leaves ids bare whatever they hold.
_BARE_ID = re.compile(
    rb'(?m)^([ \t]*+(?:id|source|target)[ \t]++)(?![0-9]++$)([^"\n]*[^"\s])(?<!\s[][])[ \t]*+$'
)
_DONE, _NO_KEY, _NO_VALUE, _OPEN_STRING, _OPEN_BLOCK, _STRAY_CLOSE, _DEEP, _MANY_KEYS = range(8)
_FAULTS = {
    _NO_KEY: "expected a key but found {found!r}: give every key one value, "
    "and put text with spaces between double quotes",
    _NO_VALUE: f"the key at {{found!r}} has no value: add one, {CUT_SHORT}",
    _OPEN_STRING: f"the string {{found!r}} never ends: add its closing quote, {CUT_SHORT}",
    _OPEN_BLOCK: f"the block that opens here never ends: add the missing ']', {CUT_SHORT}",
    _STRAY_CLOSE: "this ']' closes nothing: remove it, or add the missing '['",
    _DEEP: f"blocks are nested past the limit of {MAX_DEPTH} levels: look for missing ']'",
    _MANY_KEYS: f"there are more different keys than the limit of {MAX_KEYS:,}: remove unused ones",
}


class Tree(NamedTuple):
    """Entries in file order. A value's span includes its quotes or brackets."""

    text: Text
    names: dict[int, str]  # of the keys
    key: Ints  # keys are numbered from 1, in order of first use
    parent: Ints
    start: Ints
    end: Ints

    def error(self, entry: int, cause: str) -> InputError:
        return self.text.error(cause, self.start[entry])


def parse_tree(text: Text) -> Tree:
    if _GEPHI.search(text.data, 0, _OPENING_BYTES):
        text = Text(text.file, _BARE_ID.sub(rb'\1"\2"', text.data))
    room = len(text.data) // _SHORTEST_ENTRY + MAX_DEPTH + 2  # unwritten pages cost nothing
    columns: list[Ints] = [
        np.empty(room, kind) for kind in (np.uint16, np.int32, np.int32, np.int32)
    ]
    keys, key_numbers = np.full((2, _SLOTS), -1, np.int32)
    fault, offset, count = _scan(text.codes, keys, key_numbers, *columns)
    matches = (_KEY.match(text.data, first) for first in np.sort(keys[keys >= 0]).tolist())
    names = {match.start(): match[0].decode() for match in matches if match}
    for first, name in names.items():
        if not name.isprintable():  # it would pass for another key, and its value be lost
            cause = f"the key {name[:40]!r} holds an invisible character: use plain spaces"
            raise text.error(cause, first)
    if fault != _DONE:
        raise text.error(_FAULTS[fault].format(found=text.rest_of_line(offset)[:40]), offset)
    return Tree(text, dict(enumerate(names.values(), 1)), *(column[:count] for column in columns))


@scanner
def _scan(
    codes: Ints, keys: Ints, key_numbers: Ints, key: Ints, parent: Ints, start: Ints, end: Ints
) -> tuple[int, int, int]:
    """Fill the tree. Return the fault that stopped the scan, its offset and the entries made."""
    key[ROOT], parent[ROOT], start[ROOT], end[ROOT] = 0, ROOT, 0, codes.size
    count, block, depth, key_count = 1, ROOT, 0, 0
    at = _next_token(codes, 0)
    while at < codes.size:
        if codes[at] == CLOSE:
            if block == ROOT:
                return _STRAY_CLOSE, at, count
            end[block] = at + 1
            block, depth = int(parent[block]), depth - 1
            at = _next_token(codes, at + 1)
            continue
        if codes[at] < _LETTER_A or codes[at] == OPEN:
            return _NO_KEY, at, count
        key_start, key_end = at, _word_end(codes, at)
        slot = _slot(codes, keys, key_start, key_end)
        if keys[slot] < 0:
            keys[slot], key_count = key_start, key_count + 1
            key_numbers[slot] = key_count
            if key_count > MAX_KEYS:
                return _MANY_KEYS, at, count
        # A '#' one blank after its key, as in `fill #ff0000`, starts a value and no comment.
        at = key_end + 1
        if codes[key_end] == NEWLINE or not (
            codes[key_end] <= SPACE and codes[at] == HASH and codes[at + 1] > SPACE
        ):
            at = _next_token(codes, key_end)
        if at == codes.size or codes[at] == CLOSE:
            return _NO_VALUE, key_start, count
        key[count], parent[count], start[count] = key_numbers[slot], block, at
        if codes[at] == OPEN:
            block, depth = count, depth + 1
            if depth > MAX_DEPTH:
                return _DEEP, at, count
            at += 1
        elif codes[at] == QUOTE:
            at = _next_of(codes, at + 1, QUOTE) + 1
            if at > codes.size:
                return _OPEN_STRING, int(start[count]), count
        else:
            at = _word_end(codes, at)
        end[count] = at
        count += 1
        at = _next_token(codes, at)
    return _DONE if block == ROOT else _OPEN_BLOCK, int(start[block]), count


@subroutine
def _next_token(codes: Ints, at: int) -> int:
    while at < codes.size:
        code = codes[at]
        if code <= SPACE:
            at += 1
        elif code == HASH:
            at = _next_of(codes, at, NEWLINE)
        else:
            break
    return at


@subroutine
def _next_of(codes: Ints, at: int, wanted: int) -> int:
    while at < codes.size and codes[at] != wanted:
        at += 1
    return at


@subroutine
def _word_end(codes: Ints, at: int) -> int:
    while not _ends_word(int(codes[at])):
        at += 1
    return at


@subroutine
def _ends_word(code: int) -> bool:
    return code <= SPACE or code in (OPEN, CLOSE, QUOTE)


@subroutine
def _slot(codes: Ints, keys: Ints, start: int, end: int) -> int:
    """The slot of the table that holds this key, or the empty one where it belongs."""
    slot, length = 0, end - start
    for at in range(start, end):
        slot = (slot * 1021 + int(codes[at])) & (_SLOTS - 1)
    while keys[slot] >= 0:
        known, same = int(keys[slot]), 0
        while same < length and codes[known + same] == codes[start + same]:
            same += 1
        if same == length and _ends_word(int(codes[known + length])):
            break
        slot = (slot + 7919) & (_SLOTS - 1)
    return slot
