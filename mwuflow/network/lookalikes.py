"""Node names that are one name in two spellings, or that may be."""

import re
import warnings
from collections.abc import Sequence
from decimal import Context, Decimal
from itertools import islice, repeat
from typing import Any
from unicodedata import is_normalized, normalize

import numpy as np

from mwuflow.arrays import Ints
from mwuflow.errors import InputError, InputWarning

_SHOWN = 3  # pairs in a warning
# Names are folded as one text, with a NUL before and after each, which is far faster than singly.
_ODD_NUMERAL = re.compile(
    r"\0(?![1-9][0-9]*+\0)([+-]?[0-9]{1,40}+(?:\.[0-9]{0,40}+)?(?:e[+-]?[0-9]{1,2})?)(?=\0)"
)
_ACCENT_OR_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\ufeff]")
_EXACT = Context(prec=80)


def composed(name: Any) -> Any:
    """The one spelling (NFC) of all that Unicode holds to be the same text."""
    return normalize("NFC", name) if isinstance(name, str) else name


def merge_equal_forms(
    names: Sequence[Any], tail: Ints, head: Ints
) -> tuple[Sequence[Any], Ints, Ints]:
    """One node for names of one type that differ in Unicode form alone. The first names it."""
    if not (names and isinstance(names[0], str)) or is_normalized("NFC", "\0".join(names)):
        return names, tail, head
    first: dict[str, int] = {}
    owner = [first.setdefault(composed(name), node) for node, name in enumerate(names)]
    kept, place = np.unique(owner, return_inverse=True)
    return [names[node] for node in kept.tolist()], place[tail], place[head]


def warn_of_lookalikes(names: Sequence[Any], file: str | None) -> None:
    if isinstance(names, range) or not any(issubclass(k, str) for k in set(map(type, names))):
        return
    keys = _folded(names)
    hashes = np.sort(np.fromiter(map(hash, keys), np.int64, len(keys)))  # faster than a set
    if not (repeats := np.count_nonzero(hashes[1:] == hashes[:-1])):
        return
    forms = list(map(composed, names))
    twice = file and len(set(forms)) < len(names)  # which escapes hid when the text was composed
    first: dict[str, int] = {}
    twins = ((first.setdefault(key, n), n) for n, key in enumerate(forms if twice else keys))
    listed = "; ".join(islice((_pair(names[a], names[b]) for a, b in twins if a != b), _SHOWN))
    if twice:
        raise InputError(f"two nodes have one name: {listed}. Merge or rename them", file)
    more = f" (and {repeats - _SHOWN:,} more)" if repeats > _SHOWN else ""
    cause = f"these names look alike, but are different nodes: {listed}{more}"
    advice = "If they mean one node, spell them the same"
    warnings.warn(f"{file + ': ' if file else ''}{cause}. {advice}", InputWarning, stacklevel=2)


def _folded(names: Sequence[Any]) -> list[str]:
    """Without case, accents, spare spaces and closing punctuation, and with numbers in one form."""
    text = "\0".join(map(str, names))
    if text.count("\0") >= len(names):
        text = "\0".join(str(name).replace("\0", "") for name in names)
    if not text.isascii():
        text = _ACCENT_OR_UNSEEN.sub("", normalize("NFKD", text))
    text = " ".join(text.casefold().split()).replace("\0 ", "\0").replace(" \0", "\0")
    text = _ODD_NUMERAL.sub(lambda m: f"\0{Decimal(m[1]).normalize(_EXACT):f}", f"\0{text}\0")
    return list(map(str.rstrip, text[1:-1].split("\0"), repeat(" .,;:")))


def _pair(one: Any, other: Any) -> str:
    spelt = ascii if composed(one) == composed(other) else repr
    return f"{spelt(one):.80} and {spelt(other):.80}"
