"""TNTP road networks: metadata, then a line `TAIL HEAD CAPACITY LENGTH ... ;` for each link."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.header import check_counts
from mwuflow.formats.text import Text
from mwuflow.formats.tntp_metadata import COMMENTS, Metadata, read_metadata
from mwuflow.formats.words import Lines, split_lines
from mwuflow.network.columns import Column
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_USUAL_COLUMNS = [
    "capacity",
    "length",
    "free_flow_time",
    "b",
    "power",
    "speed",
    "toll",
    "link_type",
]
_ENDS = 2  # columns before the attributes
_MAX_COLUMNS = 1000
_LINKS, _NODES = "NUMBER OF LINKS", "NUMBER OF NODES"
_ORIGIN = re.compile(rb"(?im)^[ \t]*origin\b")
_HEADING = re.compile(
    r"(?m)^[ \t]*~[ \t]*(?:init|tail|from|source|start|a)(?:[ _]?node)?[ \t]+"
    r"(?:term|head|to|target|end|b)(?:[ _]?node)?[ \t]+(.*)"
)
_EMPTY_CELLS = re.compile(rb"\t\t(?<=\S\t\t)\t*(?=\S)")
_GAP = "-"
_UNIT = re.compile(r"\([^()]*\)")
_PHRASE = re.compile(r"free flow time|speed limit|link type")


def read_tntp(text: Text) -> Network:
    metadata = read_metadata(text)
    _refuse_trips(metadata)
    links = _links(text, metadata)
    names = _column_names(metadata, links)
    if _EMPTY_CELLS.search(text.data, metadata.end):
        links = _with_gaps(links, metadata, _ENDS + len(names))
    width = _common_width(links)
    declared = metadata.whole_number(_NODES, 0)
    offset = metadata.offsets.get(_LINKS, 0)
    check_counts(text, offset, 0, metadata.whole_number(_LINKS, 0), len(links.width))
    check_counts(text, metadata.offsets.get(_NODES, 0), declared, 0, len(links.width))
    ends = [links.column(place).whole_numbers("a node number") for place in range(_ENDS)]
    ids, (tail, head) = _number_nodes(np.stack(ends), declared)
    first_thru = metadata.whole_number("FIRST THRU NODE", 1)
    return Network(
        FileNodes(ids),
        tail,
        head,
        directed=True,
        edge_attributes=_LinkColumns(links, _distinct(names, width - _ENDS)),
        graph_attributes=metadata.values,
        zones=np.arange(len(ids)) < bisect_left(ids, first_thru) if first_thru > 1 else None,
        file=text.file,
        line_of_edge=links.column(0).line,
    )


def _refuse_trips(metadata: Metadata) -> None:
    text = metadata.text
    if _LINKS not in metadata.values and (
        "TOTAL OD FLOW" in metadata.values or _ORIGIN.search(text.data, metadata.end)
    ):
        raise text.error(
            "this is a TNTP trips file, which holds demands and is not a network: "
            "pass the file of links, whose name usually ends in _net.tntp"
        )


def _links(text: Text, metadata: Metadata) -> Lines:
    return split_lines(text, COMMENTS, blanks=b";", offset=metadata.end).filled()


def _with_gaps(links: Lines, metadata: Metadata, named: int) -> Lines:
    """The links with a word in each empty cell, unless repeated tabs only align the columns."""
    text, cell = metadata.text, f"\t{_GAP}".encode()
    body = _EMPTY_CELLS.sub(
        lambda tabs: cell * (len(tabs[0]) - 1) + b"\t", text.data[metadata.end :]
    )
    marked = _links(Text(text.file, text.data[: metadata.end] + body), metadata)
    return marked if marked.width.max(initial=0) <= named else links


def _common_width(links: Lines) -> int:
    links.require(
        links.width > _ENDS,
        "a link is written 'TAIL HEAD CAPACITY ...'. Correct the line, or fetch the file again "
        "if it was cut short",
    )
    links.require(links.width <= _MAX_COLUMNS, "give each link a line of its own")
    width = int(links.width[0]) if len(links.width) else _ENDS + 1
    links.require(
        links.width == width,
        f"the first link has {width} values. Give all as many, or fetch the file again if it was "
        "cut short",
    )
    return width


def _number_nodes(ends: Ints, declared: int) -> tuple[Sequence[int], Ints]:
    """The nodes' ids in rising order, and the ends as places among them."""
    if ends.min(initial=1) >= 1 and ends.max(initial=0) <= declared:
        return range(1, declared + 1), (ends - 1).astype(np.int32)
    ids, places = np.unique(ends, return_inverse=True)
    return ids.tolist(), places.reshape(ends.shape).astype(np.int32)


def _column_names(metadata: Metadata, links: Lines) -> list[str]:
    """From the comment above the links that names them, or else the usual ones."""
    comments = metadata.text.data[metadata.end : links.offset[0] if len(links.offset) else None]
    names = _USUAL_COLUMNS
    if headings := _HEADING.findall(comments.decode().lower()):
        heading = _UNIT.sub("", headings[-1]).replace(";", "").strip()
        heading = _PHRASE.sub(lambda phrase: phrase[0].replace(" ", "_"), heading)
        cells = heading.split("\t" if "\t" in heading else None)
        names = ["_".join(cell.split()) for cell in cells if cell.strip()]
    return names


def _distinct(names: list[str], count: int) -> list[str]:
    """A name for each of `count` columns: its place, where it has none of its own."""
    usable = {names.index(name): name for name in set(names[:count])}
    return [usable.get(i, f"column_{_ENDS + i + 1}") for i in range(count)]


class _LinkColumns(Mapping[str, Column]):
    """The links' attributes, each read on first use."""

    def __init__(self, links: Lines, names: list[str]) -> None:
        self._links = links
        self._places = {name: place for place, name in enumerate(names, _ENDS)}
        self._columns: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            column = self._links.column(self._places[name]).column()
            if isinstance(column, list):
                column = [None if word == _GAP else word for word in column]
            self._columns[name] = column
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
