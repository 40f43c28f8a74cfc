"""Facts about a network that need no terminals, no capacities and no direction."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csgraph

from mwuflow.arrays import Ints, Number
from mwuflow.errors import InputError
from mwuflow.network.columns import Column, cells, numeric, numeric_names, present
from mwuflow.network.network import Network

_UNIT_NAME = re.compile(r"(?is)(.*?)[ _-]?(?:units?|uom)(?:[ _].*)?")


class AttributeRange(NamedTuple):
    name: str
    least: Number
    most: Number
    missing: int
    fault: str | None = None  # why the numbers cannot be used as they are


def attribute_ranges(attributes: Mapping[str, Column], rows: int) -> Iterator[AttributeRange]:
    mixed = dict(_mixed_units(attributes))
    for name in numeric_names(attributes):
        try:
            values, missing = numeric(present(attributes, name))
        except (OverflowError, InputError) as error:
            yield AttributeRange(name, math.nan, math.nan, 0, getattr(error, "cause", str(error)))
            continue
        given = values if missing is None else values[~missing]
        least, most = given[[given.argmin(), given.argmax()]].tolist()
        units = mixed.get(str(name).lower(), mixed.get(""))
        fault = None if units is None else f"{units!r} gives several units"
        fault = "a value is NaN" if least != least else fault
        yield AttributeRange(name, least, most, rows - len(given), fault)


def _mixed_units(attributes: Mapping[str, Column]) -> Iterator[tuple[str, str]]:
    """Such as ("speed", "SpeedUnits"), where the latter varies. "" stands for any attribute."""
    known = {str(name).lower() for name in attributes}
    for name in attributes:
        if match := _UNIT_NAME.fullmatch(str(name)):
            units = {unit for unit in cells(present(attributes, name)) if isinstance(unit, str)}
            if sum(not unit.isdigit() for unit in units - {""}) > 1:
                yield match[1].lower() if match[1].lower() in known else "", name


def components(network: Network) -> Ints:
    """The number of each node's component, direction ignored."""
    return csgraph.connected_components(_matrix(network), directed=False)[1]


def two_way_share(network: Network) -> float:
    """The share of edges, loops aside, whose ends are also listed the other way round."""
    proper, n = network.tail != network.head, np.int64(network.node_count)
    tail, head = network.tail[proper].astype(np.int64), network.head[proper].astype(np.int64)
    return float(np.isin(head * n + tail, tail * n + head).sum() / max(len(tail), 1))


def distant_pair(network: Network, component: Ints) -> list[int]:
    """The first tail in the largest component, and the farthest node that edges lead to from it."""
    inside = (component == np.bincount(component).argmax())[network.tail]
    if not len(starts := network.tail[inside & (network.tail != network.head)]):
        return [0, 1]
    reached = csgraph.breadth_first_order(_matrix(network), starts[0], return_predecessors=False)
    return reached[[0, -1]].tolist()


def _matrix(network: Network) -> coo_array:
    entries = np.ones(network.edge_count, bool), (network.tail, network.head)
    return coo_array(entries, shape=(network.node_count,) * 2)
