"""DIMACS maximum flow: `p max NODES ARCS`, `n NODE s`, `n NODE t` and `a TAIL HEAD CAPACITY`."""

import re
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.compiled.kernel import scanner, subroutine
from mwuflow.errors import InputError
from mwuflow.formats.fields import Fields
from mwuflow.formats.header import check_counts
from mwuflow.formats.text import HASH, NEWLINE, NINE, PERCENT, SPACE, ZERO, Text
from mwuflow.network.columns import SoleNumber
from mwuflow.network.network import MAX_NODES, Network
from mwuflow.network.nodes import FileNodes

_ARC, _COMMENT = b"ac"
_LOWER_CASE = 0x20
_SHORTEST_ARC = len("a 1 2 3\n")
_PROBLEM = re.compile(r"p\s+max\s+([0-9]{1,30})\s+([0-9]{1,30})\s*", re.I)
_TERMINAL = re.compile(r"n\s+([0-9]{1,30})\s+([st])\s*", re.I)
_EXPECTED = {
    "a": "an arc is written 'a TAIL HEAD CAPACITY', with nodes numbered from 1",
    "n": "a terminal is written 'n NODE s' or 'n NODE t'",
    "p": "a maximum-flow problem is declared once, as 'p max NODES ARCS'",
}


class _Arcs(NamedTuple):
    tail: Ints  # counted from 0, like head
    head: Ints
    capacity_start: Ints
    capacity_end: Ints


class _Problem(NamedTuple):
    offset: int
    nodes: int
    arcs: int


class _Terminal(NamedTuple):
    offset: int
    node: int
    role: str


def read_dimacs(text: Text) -> Network:
    problem, terminals, (tail, head, start, end) = _parse(text)
    check_counts(text, problem.offset, problem.nodes, problem.arcs, len(tail))
    for terminal in terminals:
        if not 0 <= terminal.node < problem.nodes:
            raise _undeclared_node(text, terminal.offset, problem)
    if max(tail.max(initial=-1), head.max(initial=-1)) >= problem.nodes:
        raise _undeclared_node(
            text, start[np.argmax(np.maximum(tail, head) >= problem.nodes)], problem
        )
    fields = Fields(text, start, end)
    numbers = fields.numbers()
    return Network(
        FileNodes(range(1, problem.nodes + 1)),
        tail,
        head,
        directed=True,
        edge_attributes=SoleNumber(capacity=list(fields.words()) if numbers is None else numbers),
        declared_sources=tuple(dict.fromkeys(t.node for t in terminals if t.role == "s")),
        declared_sinks=tuple(dict.fromkeys(t.node for t in terminals if t.role == "t")),
        file=text.file,
        line_of_edge=fields.line,
    )


def _parse(text: Text) -> tuple[_Problem, list[_Terminal], _Arcs]:
    room = len(text.data) // _SHORTEST_ARC + 1  # pages that are never written cost nothing
    arcs = _Arcs(*(np.empty(room, np.int32) for _ in _Arcs._fields))
    problem, terminals = None, []
    offset, count = _scan_arcs(text.codes, 0, 0, *arcs)
    while offset < len(text.data):
        line = text.rest_of_line(offset)
        if problem is None and (match := _PROBLEM.fullmatch(line)):
            problem = _Problem(offset, int(match[1]), int(match[2]))
        elif match := _TERMINAL.fullmatch(line):
            terminals.append(_Terminal(offset, int(match[1]) - 1, match[2].lower()))
        else:
            expected = _EXPECTED.get(line[0].lower(), "start a comment with 'c'")
            raise text.error(f"cannot read {line[:60]!r}: {expected}", offset)
        offset, count = _scan_arcs(text.codes, text.data.index(b"\n", offset), count, *arcs)
    if problem is None:
        raise text.error(f"there is no problem line: {_EXPECTED['p']}")
    return problem, terminals, _Arcs(*(column[:count] for column in arcs))


def _undeclared_node(text: Text, offset: int, problem: _Problem) -> InputError:
    return text.error(
        f"a node is outside the declared range of 1 to {problem.nodes:,}: "
        "correct its number or the problem line",
        offset,
    )


@scanner
def _scan_arcs(
    codes: Ints, at: int, count: int, tail: Ints, head: Ints, start: Ints, end: Ints
) -> tuple[int, int]:
    """Take arcs and comments until another line comes. Return its offset and the arcs so far."""
    while at < codes.size:
        code = int(codes[at])
        if code <= SPACE:
            at += 1
        elif code | _LOWER_CASE == _ARC:
            line = at
            at, first = _node_number(codes, at + 1)
            at, second = _node_number(codes, at)
            at = capacity = _after_blanks(codes, at)
            while codes[at] > SPACE:
                at += 1
            start[count], end[count] = capacity, at
            if first == 0 or second == 0 or at == capacity:
                return line, count
            at = _after_blanks(codes, at)
            if codes[at] != NEWLINE:
                return line, count
            tail[count], head[count] = first - 1, second - 1
            count += 1
            at += 1
        elif code | _LOWER_CASE == _COMMENT or code in (HASH, PERCENT):
            while codes[at] != NEWLINE:
                at += 1
        else:
            break
    return at, count


@subroutine
def _node_number(codes: Ints, at: int) -> tuple[int, int]:
    """The offset after the next number on this line, and that number: 0 if there is none."""
    at = _after_blanks(codes, at)
    number = 0
    while ZERO <= codes[at] <= NINE:
        number = min(10 * number + (int(codes[at]) - ZERO), MAX_NODES + 1)
        at += 1
    return at, number if codes[at] <= SPACE else 0


@subroutine
def _after_blanks(codes: Ints, at: int) -> int:
    while codes[at] <= SPACE and codes[at] != NEWLINE:
        at += 1
    return at
