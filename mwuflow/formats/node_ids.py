"""Finding the ends of edges among nodes that have ids."""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError
from mwuflow.network.lookalikes import composed

Refusal = Callable[[int, str], InputError]  # from a row and the cause


def index_ids(ids: Sequence[Any], error: Refusal) -> dict[Any, int]:
    index = dict(zip(ids, range(len(ids)), strict=True))
    if len(index) < len(ids):
        first: dict[Any, int] = {}
        row = next(i for i, name in enumerate(ids) if first.setdefault(name, i) != i)
        raise error(row, f"a second node has the id {ids[row]!r:.60}: give each its own")
    return index


def find_ends(index: dict[Any, int], end: str, wanted: Sequence[Any], error: Refusal) -> Ints:
    found = np.fromiter(map(index.get, wanted, repeat(-1)), np.int32, len(wanted))
    if found.min(initial=0) < 0:  # escapes may hide two Unicode forms of one name
        forms = {composed(name): place for name, place in index.items()}
        found = np.array([index.get(n, forms.get(composed(n), -1)) for n in wanted], np.int32)
    if found.min(initial=0) < 0:
        row = int(found.argmin())
        cause = f"the edge's {end}, {wanted[row]!r:.60}, is no node's id"
        raise error(row, f"{cause}: correct it, or add that node")
    return found


def pair_codes(tail: Ints, head: Ints, ordered: bool = False) -> Ints:
    """One number for each edge, which is the same for edges between the same nodes."""
    if not ordered:
        tail, head = np.minimum(tail, head), np.maximum(tail, head)
    return tail.astype(np.int64) << 32 | head
