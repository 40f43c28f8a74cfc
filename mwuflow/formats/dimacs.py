"""DIMACS maximum flow: `p max NODES ARCS`, `n NODE s`, `n NODE t` and `a TAIL HEAD CAPACITY`."""

import re
from contextlib import suppress
from dataclasses import replace

from mwuflow.formats.header import check_counts
from mwuflow.formats.text import Text
from mwuflow.formats.words import Lines, split_lines, unreadable
from mwuflow.network.columns import SoleNumber
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_ARC, _COMMENT = b"ac"
_LOWER_CASE = 0x20
_PROBLEM = re.compile(r"\s*p\s+max\s+([0-9]{1,30})\s+([0-9]{1,30})\s*(?:[#%].*)?", re.I)
_TERMINAL = re.compile(r"\s*n\s+([0-9]{1,30})\s+([st])\s*(?:[#%].*)?", re.I)
_LINES = (
    "a file has 'p max NODES ARCS' once, then 'n NODE s', 'n NODE t' and 'a TAIL HEAD CAPACITY'. "
    "A comment starts with 'c'"
)


def read_dimacs(text: Text) -> Network:
    lines = split_lines(text, comments=b"#%").filled()
    marks = lines.column(0)
    letter = text.codes[marks.start] | _LOWER_CASE
    is_arc = (letter == _ARC) & (marks.end - marks.start == 1) & (lines.width == 4)
    arcs = lines.only(is_arc)
    nodes, terminals = _declarations(lines.only(~is_arc & (letter != _COMMENT)), len(arcs.width))
    capacities = arcs.column(3)
    network = Network(
        FileNodes(range(1, nodes + 1)),
        arcs.column(1).node_indices(nodes),
        arcs.column(2).node_indices(nodes),
        directed=True,
        edge_attributes=SoleNumber(capacity=capacities.column()),
        declared_sources=tuple(dict.fromkeys(terminals["s"])),
        declared_sinks=tuple(dict.fromkeys(terminals["t"])),
        file=text.file,
        line_of_edge=capacities.line,
    )
    if capacities.cut_short() and (numbers := capacities.numbers()) is not None:
        whole = replace(network, edge_attributes=SoleNumber(capacity=numbers))
        return whole if _last_arc_has_room(whole) else network
    return network


def _declarations(lines: Lines, arcs: int) -> tuple[int, dict[str, list[int]]]:
    """The number of nodes, and the terminals by role, from the lines that are no arcs."""
    text, problem, marked = lines.words.text, None, []
    for offset in lines.offset.tolist():
        line = text.rest_of_line(offset)
        if problem is None and (match := _PROBLEM.fullmatch(line)):
            problem = offset, int(match[1]), int(match[2])
        elif match := _TERMINAL.fullmatch(line):
            marked.append((offset, int(match[1]), match[2].lower()))
        else:
            raise unreadable(text, offset, _LINES)
    if problem is None:
        raise text.error(f"there is no problem line: {_LINES}")
    check_counts(text, *problem, arcs)
    nodes, terminals = problem[1], dict[str, list[int]](s=[], t=[])
    for offset, node, role in marked:
        if not 1 <= node <= nodes:
            raise unreadable(text, offset, f"nodes are numbered from 1 to {nodes:,}")
        terminals[role].append(node - 1)
    return nodes, terminals


def _last_arc_has_room(network: Network) -> bool:
    """Whether it takes all that can reach its tail, so that more digits would change no flow."""
    tail, sources, capacity = network.tail[-1], network.declared_sources, network.capacity
    with suppress(OverflowError):  # inf beside an integer past 1e308
        inflow = sum(capacity[network.head == tail].tolist())
        return bool(sources) and tail not in sources and inflow <= capacity.item(-1)
    return False
