"""TNTP road networks: metadata, then a line `TAIL HEAD CAPACITY LENGTH ... ;` for each link."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.header import check_counts
from mwuflow.formats.text import CUT_SHORT, Text
from mwuflow.formats.tntp.metadata import COMMENTS, Metadata, read_metadata
from mwuflow.formats.words import Lines, split_lines, unreadable
from mwuflow.network.columns import Entries, LazyColumns, Words
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_USUAL_NAMES = ["capacity", "length", "free_flow_time", "b", "power", "speed", "toll", "link_type"]
_ENDS = 2  # columns before the attributes
_MAX_COLUMNS = 1000
_LINKS, _NODES = "NUMBER OF LINKS", "NUMBER OF NODES"
_ORIGIN = re.compile(rb"(?i)\s*+(?:[~#].*+\s*+)*+origin\b")
_COMMENT = re.compile(rb"(?m)^[ \t]*[%b]+(.*)" % COMMENTS)
_HEADING = re.compile(
    r"(?:init|tail|from|source|start|a)(?:[ _]?node)?[ \t]+"
    r"(?:term|head|to|target|end|b)(?:[ _]?node)?[ \t]+(.*)"
)
_EMPTY_CELLS = re.compile(rb"\t\t(?<=\S\t\t)\t*(?=\S)")
_GAP = "-"
_REVERSED = ("term", "head", "to", "target", "end")
_UNIT = re.compile(r"\([^()]*\)")
_PHRASE = re.compile(r"free flow time|speed limit|link type")


def read_tntp(text: Text) -> Network:
    metadata = read_metadata(text)
    has_trips = "TOTAL OD FLOW" in metadata.values or _ORIGIN.match(text.data, metadata.end)
    if has_trips and _LINKS not in metadata.values:
        cause = "this is a TNTP trips file, which holds demands and is not a network"
        raise text.error(f"{cause}: pass the file of links, whose name usually ends in _net.tntp")
    links = _links(text, metadata)
    names = _column_names(metadata, links)
    # Where every value is there, repeated tabs only align the columns.
    if (links.width < _ENDS + len(names)).any() and _EMPTY_CELLS.search(text.data, metadata.end):
        links = _with_gaps(metadata, _ENDS + len(names))
    width = min(max(int(links.width[:1].sum()), _ENDS + 1), _MAX_COLUMNS)
    advice = f"give each link a line of {width} values, 'TAIL HEAD CAPACITY ...'"
    links.require(links.width == width, f"{advice}, {CUT_SHORT}")
    declared = metadata.whole_number(_NODES, 0)
    offset = metadata.offsets.get(_LINKS, 0)
    check_counts(text, offset, 0, metadata.whole_number(_LINKS, 0), len(links.width))
    check_counts(text, metadata.offsets.get(_NODES, 0), declared, 0, len(links.width))
    places = _places(names, width)
    ends = [links.column(place).whole_numbers("a node number") for place in range(_ENDS)]
    ids, (tail, head) = _number_nodes(np.stack(ends), declared)
    first_thru = metadata.whole_number("FIRST THRU NODE", 1)
    return Network(
        FileNodes(ids),
        tail,
        head,
        directed=True,
        edge_attributes=LazyColumns(len(tail), places, partial(_gather, links, places)),
        graph_attributes=metadata.values,
        zones=np.arange(len(ids)) < bisect_left(ids, first_thru) if first_thru > 1 else None,
        file=text.file,
        line_of_edge=links.column(0).line,
    )


def _links(text: Text, metadata: Metadata) -> Lines:
    return split_lines(text, COMMENTS, blanks=b";", offset=metadata.end).filled()


def _with_gaps(metadata: Metadata, named: int) -> Lines:
    """The links with a word in each empty cell."""
    text, cell = metadata.text, f"\t{_GAP}".encode()
    body = _EMPTY_CELLS.sub(
        lambda tabs: cell * (len(tabs[0]) - 1) + b"\t", text.data[metadata.end :]
    )
    marked = _links(replace(text, data=text.data[: metadata.end] + body), metadata)
    if len(wide := np.flatnonzero(marked.width > named)):
        raise marked.words.text.error(
            "repeated tabs could be empty cells, or only align the columns: "
            f"put one tab between values, and {_GAP} in an empty cell",
            marked.offset[wide[0]],
        )
    return marked


def _number_nodes(ends: Ints, declared: int) -> tuple[Sequence[int], Ints]:
    """The nodes' ids in rising order, and the ends as places among them."""
    if ends.min(initial=1) >= 1 and ends.max(initial=0) <= declared:
        return range(1, declared + 1), (ends - 1).astype(np.int32)
    ids, places = np.unique(ends, return_inverse=True)
    return ids.tolist(), places.reshape(ends.shape).astype(np.int32)


def _column_names(metadata: Metadata, links: Lines) -> list[str]:
    """From the comment above the links that names them, or else the usual ones."""
    text, names = metadata.text, _USUAL_NAMES
    if not len(links.width):
        return names
    width = int(links.width.max())
    for comment in _COMMENT.finditer(text.data, metadata.end, links.offset[0]):
        line = _UNIT.sub("", comment[1].decode().lower()).replace(";", "").strip()
        line = _PHRASE.sub(lambda phrase: phrase[0].replace(" ", "_"), line)
        if heading := _HEADING.match(line):
            names = _cells(heading[1])
            # Between blanks, a name of two words would shift those after it.
            shifted = "\t" not in heading[1] and _ENDS + len(names) > width
            unclear = names.count("capacity") > 1 or (shifted and "capacity" in names[1:])
        else:
            cells = _cells(line)
            places = [place for place, cell in enumerate(cells) if cell.startswith("cap")]
            unusual = places and (places[0] != _ENDS or cells[0].startswith(_REVERSED))
            unclear = len(cells) == width and bool(unusual) and names is _USUAL_NAMES
        if unclear:
            advice = "write '~ init_node term_node', then one word for each further column"
            raise unreadable(text, comment.start(), f"to name the columns, {advice}")
    return names


def _cells(heading: str) -> list[str]:
    cells = heading.split("\t" if "\t" in heading else None)
    return ["_".join(cell.split()) for cell in cells if cell.strip()]


def _places(names: list[str], width: int) -> dict[str, int]:
    """Each attribute's column. One with no name of its own is named for its place."""
    places: dict[str, int] = {}
    for place in range(_ENDS, width):
        name = names[place - _ENDS] if place - _ENDS < len(names) else None
        places[f"column_{place + 1}" if name is None or name in places else name] = place
    return places


def _gather(links: Lines, places: dict[str, int], name: str) -> Entries:
    fields = links.column(places[name])
    if isinstance(column := fields.column(), list):
        column = [None if word == _GAP else word for word in column]
    return Entries(None, Words(column, fault) if (fault := fields.cut_short()) else column)
