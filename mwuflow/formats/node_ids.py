"""Finding the ends of edges among nodes whose ids are text."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.formats.text import Text

Offsets = Sequence[int] | Ints


class IdIndex:
    """`nodes` and `edges` are where each starts in the text."""

    def __init__(self, text: Text, ids: Sequence[str], nodes: Offsets, edges: Offsets) -> None:
        self._text, self._edges = text, edges
        self.rows = dict(zip(ids, range(len(ids)), strict=True))
        if len(self.rows) < len(ids):
            first: dict[str, int] = {}
            row = next(i for i, name in enumerate(ids) if first.setdefault(name, i) != i)
            cause = f"a second node has the id {ids[row][:60]!r}: give each its own"
            raise text.error(cause, nodes[row])

    def find(self, end: str, wanted: Sequence[str]) -> Ints:
        found = np.fromiter(map(self.rows.get, wanted, repeat(-1)), np.int32, len(wanted))
        if found.min(initial=0) < 0:
            row = int(found.argmin())
            cause = f"the edge's {end}, {wanted[row][:60]!r}, is no node's id"
            raise self._text.error(f"{cause}: correct it, or add that node", self._edges[row])
        return found
