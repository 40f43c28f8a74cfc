"""METIS: `NODES EDGES [FORMAT [WEIGHTS]]`, then each node's neighbours on a line of its own."""

import re
from typing import NamedTuple

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.formats.fields import Fields
from mwuflow.formats.header import check_counts
from mwuflow.formats.node_ids import pair_codes
from mwuflow.formats.text import CUT_SHORT, Text
from mwuflow.formats.words import Lines, split_lines, unreadable
from mwuflow.network.columns import SoleNumber
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_HEADER = re.compile(r"([0-9]{1,30}) ([0-9]{1,30})(?: ([01]{1,3})(?: ([0-9]{1,3}))?)?")
_HEADER_ADVICE = "a METIS file starts with 'NODES EDGES', then maybe a format such as 1 or 011"


class _Header(NamedTuple):
    offset: int
    nodes: int
    edges: int
    node_columns: list[str]  # the numbers that come before a node's neighbours
    weighted: bool


def read_metis(text: Text) -> Network:
    header, lines = _parse(split_lines(text, comments=b"%#"))
    tail, places = _listings(header, lines)
    neighbours = lines.words.only(places)
    head = neighbours.node_indices(header.nodes)
    loops = int(np.count_nonzero(tail == head))
    check_counts(text, header.offset, header.nodes, header.edges, (len(tail) + loops + 1) // 2)
    weights = lines.words.only(places + 1).amounts("an edge weight") if header.weighted else None
    _check_listed_at_both_ends(neighbours, tail, head, weights)
    kept = tail <= head
    return Network(
        FileNodes(range(1, header.nodes + 1)),
        tail[kept],
        head[kept],
        directed=False,
        edge_attributes={} if weights is None else SoleNumber(weight=weights[kept]),
        node_attributes={
            name: lines.column(at).column() for at, name in enumerate(header.node_columns)
        },
        symmetric=True,
        file=text.file,
        line_of_edge=neighbours.only(kept).line,
    )


def _parse(lines: Lines) -> tuple[_Header, Lines]:
    """The header, and the lines of the nodes in order. The last empty ones may be left out."""
    filled = np.flatnonzero(lines.width)
    if not len(filled):
        raise lines.words.text.error(f"there is no header: {_HEADER_ADVICE}")
    header = _header(lines, filled[0])
    body = lines.only(slice(filled[0] + 1, filled[-1] + 1))
    if len(filled) - 1 == header.nodes:  # then no empty line stands for a node
        body = body.filled()
    body.require(
        np.arange(len(body.width)) < header.nodes,
        f"there are more lines than the {header.nodes:,} declared nodes. Correct the count, "
        "or remove empty lines that do not stand for a node without edges",
    )
    if header.node_columns and len(body.width) < header.nodes:
        advice = f"only {len(body.width):,} nodes follow. Fetch the file again if it was cut short"
        raise unreadable(lines.words.text, header.offset, advice)
    return header, body


def _header(lines: Lines, row: int) -> _Header:
    offset = int(lines.offset[row])
    words = lines.words.only(np.arange(min(lines.width[row], 5))).words()
    if not (match := _HEADER.fullmatch(" ".join(words))):
        raise unreadable(lines.words.text, offset, _HEADER_ADVICE)
    sized, node_weighted, weighted = (flag == "1" for flag in (match[3] or "").zfill(3))
    count = max(int(match[4] or 1), 1) if node_weighted else 0
    weights = ["weight"] if count == 1 else [f"weight_{i + 1}" for i in range(count)]
    return _Header(offset, int(match[1]), int(match[2]), ["size"] * sized + weights, weighted)


def _listings(header: _Header, lines: Lines) -> tuple[Ints, Ints]:
    """For each neighbour listed: the node that lists it, and its place among the words."""
    skipped, step = len(header.node_columns), 1 + header.weighted
    degree, spare = np.divmod(lines.width - skipped, step)
    layout = [*header.node_columns[:3], "neighbours", "a weight after each neighbour"]
    advice = f"the header's format asks for {', '.join(layout if header.weighted else layout[:-1])}"
    lines.require((degree >= 0) & (spare == 0), f"{advice}. Correct the line, {CUT_SHORT}")
    tail = np.repeat(np.arange(len(degree), dtype=np.int32), degree)
    earlier = np.cumsum(degree, dtype=np.int32) - degree
    shift = lines.first + skipped - step * earlier
    return tail, shift[tail] + step * np.arange(len(tail), dtype=np.int32)


def _check_listed_at_both_ends(
    neighbours: Fields, tail: Ints, head: Ints, weights: Numbers | None
) -> None:
    pair = pair_codes(tail, head)
    up, down = (_in_order(np.flatnonzero(way), pair, weights) for way in (tail < head, tail > head))
    shared = min(len(up), len(down))
    differ = pair[up[:shared]] != pair[down[:shared]]
    if weights is not None:
        differ |= weights[up[:shared]] != weights[down[:shared]]
    place = int(differ.argmax()) if differ.any() else shared
    if suspects := [*up[place : place + 1], *down[place : place + 1]]:
        lone = min(suspects, key=pair.__getitem__)
        weight = "" if weights is None else f" with the weight {weights[lone]!s:.40}"
        raise neighbours.text.error(
            f"node {tail[lone] + 1} lists node {head[lone] + 1}{weight}, which does not list it "
            "back alike: write each edge at both ends, and an empty line for a node without edges",
            neighbours.start[lone],
        )


def _in_order(listings: Ints, pair: Ints, weights: Numbers | None) -> Ints:
    """Sorted by their ends, and parallel ones by weight."""
    listings = listings[np.argsort(pair[listings])]
    if weights is not None:
        repeats = np.flatnonzero(np.diff(pair[listings]) == 0)
        places = np.union1d(repeats, repeats + 1)
        parallel = listings[places]
        listings[places] = parallel[np.lexsort((weights[parallel], pair[parallel]))]
    return listings
