"""What nodes are called, and finding a node by its name."""

import difflib
import operator
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from mwuflow.errors import InputError
from mwuflow.network.lookalikes import composed, warn_of_lookalikes

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_SUGGEST_FROM = 50_000  # names searched for near matches


class Nodes:
    """Nodes 0..n-1 and their names: any distinct hashable values, or a range of numbers."""

    def __init__(self, names: Sequence[Hashable]) -> None:
        self.names = names
        self._count = len(names)  # kernels trust it, whatever becomes of the list
        self._compared = False

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<Nodes {self.listed(range(len(self)), ', ')}>"

    def compare_names(self, file: str | None) -> None:
        """Warn, once, of names that look alike."""
        if not self._compared:
            warn_of_lookalikes(self.names, file)
            self._compared = True

    def __getitem__(self, index: Any) -> Hashable:
        return self.names[index]

    def named(self, indices: Any) -> tuple[Hashable, ...]:
        return tuple(map(self.__getitem__, indices.tolist()))

    def boxed(self, as_text: bool = False) -> Any:
        """All names, in an array that node indices can index."""
        names = map(str, self.names) if as_text else map(self.__getitem__, range(len(self)))
        return np.fromiter(names, object, len(self))

    def listed(self, indices: Any, between: str) -> str:
        """For a message, with the middle of a long list left out."""
        if len(indices) <= 30:
            return between.join(repr(self[u]) for u in indices)
        first, last = self.listed(indices[:12], between), self.listed(indices[-12:], between)
        return between.join([first, f"({len(indices) - 24:,} more)", last])

    def find(self, name: Any) -> int | None:
        """The index of the node with this name, if there is one."""
        try:
            if isinstance(self.names, range):
                return self.names.index(operator.index(name))
            if type(name) is int and 0 <= name < len(self.names) and self.names[name] == name:
                return name  # spares the index where nodes are numbered in order
            return self._position(name)
        except (TypeError, ValueError):
            return None

    def index(self, name: Any) -> int:
        """The index of the node with this name, or an error that helps to find it."""
        if (found := self.find(name)) is None:
            raise InputError(self._why_unknown(name))
        return found

    def _position(self, name: Any) -> int | None:
        found = self._positions.get(name)
        if found is None and isinstance(name, str):
            return self._composed_positions.get(composed(name))
        return found

    @cached_property
    def _composed_positions(self) -> dict[Hashable, int]:
        return {composed(name): index for name, index in self._positions.items()}

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {name: index for index, name in enumerate(self.names)}

    def _why_unknown(self, name: Any) -> str:
        return f"there is no node {name!r}; {_advice(name, self.names)}"


class IndexedNodes(Nodes):
    """Nodes whose names are all text, so that an integer can only be a node's index."""

    def find(self, name: Any) -> int | None:
        return super().find(name) if isinstance(name, str) else Nodes(range(len(self))).find(name)


class FileNodes(Nodes):
    """Nodes read from a file. Names are text: the label, or the id where that is no name.

    A label is no name when it is missing, shared, or the id of a node that goes by its id.
    """

    def __init__(self, ids: Sequence[Any], labels: Sequence[str | None] | None = None) -> None:
        self.ids, self.labels = ids, labels
        super().__init__(ids if labels is None else _names(ids, labels))

    def by_id(self) -> "FileNodes":
        return FileNodes(self.ids)

    def __getitem__(self, index: Any) -> str:
        return str(self.names[index])

    def find(self, name: Any) -> int | None:
        if not isinstance(name, str) and not hasattr(name, "__index__"):
            return None
        text = str(name)
        if isinstance(self.names, range):
            return super().find(int(text)) if _PLAIN_INTEGER.fullmatch(text) else None
        return self._position(text)

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {str(name): index for index, name in enumerate(self.names)}

    def _why_unknown(self, name: Any) -> str:
        if self.labels is not None:
            pairs = list(zip(map(str, self.ids), self.labels, strict=True))
            if ids := [node for node, label in pairs if label == str(name)]:
                return f"the label {name!r} is ambiguous: name one of the ids {', '.join(ids[:20])}"
            if labels := [label for node, label in pairs if node == str(name)]:
                return f"the node with id {name} goes by its label {labels[0]!r} (or use --by-id)"
        return super()._why_unknown(name)


def _names(ids: Sequence[Any], labels: Sequence[str | None]) -> Sequence[Any]:
    uses = Counter(labels)
    if len(uses) == len(labels) and all(uses):
        return labels
    owner = {label: i for i, label in enumerate(labels) if label and uses[label] == 1}
    names = [label or "" for label in labels]
    by_id = [i for i, label in enumerate(labels) if label not in owner]
    while by_id:
        node = by_id.pop()
        names[node] = str(ids[node])
        if names[node] in owner:
            by_id.append(owner.pop(names[node]))
    return names


def _advice(name: Any, names: Sequence[Any]) -> str:
    if not len(names):
        return "the graph has no nodes"
    if isinstance(names, range):
        return f"nodes are the integers {names[0]} to {names[-1]}"
    folded = {str(known).casefold(): known for known in islice(names, _SUGGEST_FROM)}
    if near := difflib.get_close_matches(str(name).casefold()[:200], folded, n=3):
        return f"did you mean {' or '.join(repr(folded[key]) for key in near)}?"
    return f"names look like {', '.join(map(repr, islice(folded.values(), 5)))}"
