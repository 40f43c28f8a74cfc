"""DIMACS maximum flow (`p max`) and minimum-cost flow (`p min`)."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mwuflow.arrays import frozen
from mwuflow.formats.header import check_counts
from mwuflow.formats.text import Text
from mwuflow.formats.words import Lines, split_lines, unreadable
from mwuflow.network.columns import SoleNumber
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_ARC, _COMMENT, _NODE = b"acn"
_LOWER_CASE = 0x20
_PROBLEM = re.compile(r"\s*p\s+(?:max|min)\s+([0-9]{1,30})\s+([0-9]{1,30})\s*(?:[#%].*)?", re.I)
_MINIMUM = re.compile(r"\s*p\s+min\b", re.I)
_TERMINAL = re.compile(r"\s*n\s+([0-9]{1,30})\s+([st])\s*(?:[#%].*)?", re.I)
_LINES = (
    "a file has 'p max NODES ARCS' once, then 'n NODE s', 'n NODE t' and 'a TAIL HEAD CAPACITY'. "
    "A comment starts with 'c'"
)
_MIN_LINES = (
    "a file has 'p min NODES ARCS' once, then 'n NODE AMOUNT' and "
    "'a TAIL HEAD LOWER CAPACITY COST'. A comment starts with 'c'"
)


def read_dimacs(text: Text) -> Network:
    lines = split_lines(text, comments=b"#%").filled()
    marks = lines.column(0)
    letter = text.codes[marks.start] | _LOWER_CASE
    lone = marks.end - marks.start == 1
    problem = lines.offset[letter == ord("p")][:1].tolist()
    if problem and _MINIMUM.match(text.rest_of_line(problem[0])):
        is_arc = (letter == _ARC) & lone & (lines.width == 6)
        is_node = (letter == _NODE) & lone & (lines.width == 3)
        is_problem = lines.offset == problem[0]
        lines.require(is_arc | is_node | is_problem | (letter == _COMMENT), _MIN_LINES)
        nodes, _ = _declarations(lines.only(is_problem), int(is_arc.sum()), _MIN_LINES)
        return _with_costs(nodes, lines.only(is_arc), lines.only(is_node))
    is_arc = (letter == _ARC) & lone & (lines.width == 4)
    arcs = lines.only(is_arc)
    others = lines.only(~is_arc & (letter != _COMMENT))
    nodes, terminals = _declarations(others, len(arcs.width), _LINES)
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


def _with_costs(nodes: int, arcs: Lines, terminals: Lines) -> Network:
    places, words = terminals.column(1).node_indices(nodes), terminals.column(2)
    if fault := words.cut_short():
        raise fault
    given = words.amounts("an amount")
    terminals.require(given == given, "write a number as the amount")
    first = np.zeros(len(places), bool)
    first[np.unique(places, return_index=True)[1]] = True
    terminals.require(first, "this node has an amount already, so add them up in one line")
    amounts = np.zeros(nodes, given.dtype)
    amounts[places] = given
    columns = enumerate(("lower", "capacity", "cost"), 3)
    return Network(
        FileNodes(range(1, nodes + 1)),
        arcs.column(1).node_indices(nodes),
        arcs.column(2).node_indices(nodes),
        directed=True,
        edge_attributes={name: arcs.column(place).column() for place, name in columns},
        lower_name="lower",
        cost_name="cost",
        declared_amounts=frozen(amounts),
        file=words.text.file,
        line_of_edge=arcs.column(0).line,
    )


def _declarations(lines: Lines, arcs: int, advice: str) -> tuple[int, dict[str, list[int]]]:
    """The number of nodes, and the terminals by role, from the lines that are no arcs."""
    text, problem, marked = lines.words.text, None, []
    for offset in lines.offset.tolist():
        line = text.rest_of_line(offset)
        if problem is None and (match := _PROBLEM.fullmatch(line)):
            problem = offset, int(match[1]), int(match[2])
        elif match := _TERMINAL.fullmatch(line):
            marked.append((offset, int(match[1]), match[2].lower()))
        else:
            raise unreadable(text, offset, advice)
    if problem is None:
        raise text.error(f"there is no problem line: {advice}")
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
