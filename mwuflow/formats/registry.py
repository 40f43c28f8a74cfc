"""The known formats, and which of them a file is in."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from mwuflow.arrays import Number
from mwuflow.errors import InputError
from mwuflow.formats.dimacs import read_dimacs
from mwuflow.formats.gml import read_gml
from mwuflow.formats.text import Text, inner_extension, load_text
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

_OPENING_BYTES = 1 << 20  # room for a long header of comments


class Format(NamedTuple):
    read: Callable[[Text], Network]
    extensions: tuple[str, ...]
    signature: bytes  # a pattern that the first lines match; formats are tried in order


FORMATS = {
    "dimacs": Format(
        read_dimacs, (".max", ".dimacs", ".dmx", ".dmf"), rb"(?im)^[ \t]*p[ \t]+max\b"
    ),
    "gml": Format(read_gml, (".gml",), rb"(?i)\bgraph\s*\["),
}


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    capacity: str | None = None,
    default_capacity: Number | None = None,
    unit: bool = False,
    node_capacity: str | None = None,
    directed: bool | None = None,
    by_id: bool = False,
) -> Network:
    """The network in a file, which may be compressed. Every failure is an `InputError`.

    The extension, or else the first lines, give the format unless `format` names it. Nodes go by
    their labels, or by their ids with `by_id`. The other options are as in `Network.using`;
    capacities are checked on first use.
    """
    if format is not None and format.lower() not in FORMATS:
        raise InputError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
    text = load_text(os.fspath(path))
    network = (FORMATS[format.lower()] if format else _recognise(text)).read(text)
    if by_id and isinstance(network.nodes, FileNodes):
        network = replace(network, nodes=network.nodes.by_id())
    return network.using(
        capacity,
        default_capacity=default_capacity,
        unit=unit,
        node_capacity=node_capacity,
        directed=directed,
    )


def _recognise(text: Text) -> Format:
    extension = inner_extension(text.file)
    for known in FORMATS.values():
        if extension in known.extensions:
            return known
    for known in FORMATS.values():
        if re.search(known.signature, text.data[:_OPENING_BYTES]):
            return known
    raise text.error(
        "neither the extension nor the first lines show a known format: "
        f"name one with --format ({', '.join(FORMATS)})"
    )
