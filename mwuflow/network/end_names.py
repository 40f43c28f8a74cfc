"""The names that tables give to the two ends of an edge."""

import re
from collections.abc import Sequence

from mwuflow.network.capacities import CAPACITY_NAME
from mwuflow.network.columns import spellings

_USUAL_PAIRS = [
    ("source", "target"),
    ("from", "to"),
    ("tail", "head"),
    ("u", "v"),
    ("src", "dst"),
    ("src", "dest"),
    ("source", "destination"),
    ("source", "dest"),
    ("source", "sink"),
    ("origin", "destination"),
    ("init", "term"),
    ("1", "2"),  # node1 and node2
]
# Words that show a heading's end, but that do not show that a column holds nodes at all.
_ROLES = {
    word: way
    for way, words in enumerate(
        [
            "o orig origin origins from source src start begin tail upstream sender departure "
            "von quelle origine départ origen desde van",
            "d dest destination destinations to target sink dst end head downstream receiver "
            "arrival nach ziel ende vers arrivée destino hasta naar",
        ]
    )
    for word in words.split()
}
_CAPACITY = CAPACITY_NAME.pattern.removeprefix("(?i)")
_AMOUNT = re.compile(rf"(?i)\s*({_CAPACITY}|weight|cost|length|distance)(\b|_|$)")
_DECORATION = re.compile(r"[\s_.-]|node|(?<=.)id$")


def names_an_amount(name: str) -> bool:
    """Whether a column of this name is known to hold no nodes."""
    return _AMOUNT.match(name) is not None


def role(name: str) -> int | None:
    """0 if the first telling word of a heading means the origin, 1 if the destination."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|node", " ", name).lower())
    return next((_ROLES[word] for word in words if word in _ROLES), None)


def usual_ends(names: Sequence[str]) -> list[tuple[str, str]]:
    """Every pair of names that usually means (tail, head). Bare names beat `from_node_id`."""
    bare = [name.strip().casefold() for name in names]
    for keys in bare, [_DECORATION.sub("", name) for name in bare]:
        known = [(key, name) for key, name in zip(keys, names, strict=True) if not name.isdigit()]
        pairs = [
            (tail, head)
            for tail_key, head_key in _USUAL_PAIRS
            for tail in [name for key, name in known if key == tail_key][:2]
            for head in [name for key, name in known if key == head_key][:2]
        ]
        if pairs:
            return pairs
    return []


def named_ends(names: Sequence[str], wanted: Sequence[str]) -> list[str] | None:
    """The wanted names as the table spells them, or None unless each means one column."""
    matches = [[name] if name in names else spellings(name, names) for name in wanted]
    return [match[0] for match in matches] if all(len(m) == 1 for m in matches) else None
