"""TNTP trips: `Origin 1`, then `DESTINATION : AMOUNT;` for each demand from there."""

import re

from mwuflow.formats.text import CUT_SHORT, Text
from mwuflow.formats.tntp.metadata import read_metadata
from mwuflow.multicommodity.demands import Demands, from_columns
from mwuflow.network.columns import parse_number
from mwuflow.network.nodes import Nodes

_TRIPS = re.compile(
    rb"(?i)\s*+(?:[~#].*+|origin\s++([0-9]++)|([0-9]++)\s*+:\s*+([^\s;]++)\s*+;?|(\S))"
)
_TOTAL = re.compile(r"(?i)[0-9]+\.?[0-9]*(e\+?[0-9]{1,2}\b)?")


def read_trips(text: Text, nodes: Nodes) -> Demands:
    metadata, origin, trips = read_metadata(text), b"", []
    for match in _TRIPS.finditer(text.data, metadata.end, len(text.data.rstrip())):
        origin = match[1] or origin
        if match[4] or (match[2] and not origin):
            advice = "trips are written 'Origin 1' and then '2 : 100.0;'. Is this a network file?"
            raise text.error(advice, match.start(4 if match[4] else 2))
        if match[2]:
            trips.append((origin.decode(), match[2].decode(), match[3].decode(), match.start(2)))
    origins, ends, amounts, offsets = zip(*trips, strict=True) if trips else [()] * 4
    demands = from_columns(
        nodes, origins, ends, amounts, lambda k, fault: text.error(f"a trip {fault}", offsets[k])
    )
    declared = _TOTAL.match(metadata.values.get("TOTAL OD FLOW", ""))
    found = sum(map(parse_number, amounts))
    if declared and found < 0.999 * float(declared[0]) - 0.5:
        cause = f"the header declares {declared[0]} trips but the file holds {found:g}"
        raise text.error(f"{cause}: correct it, {CUT_SHORT}", metadata.offsets["TOTAL OD FLOW"])
    return demands
