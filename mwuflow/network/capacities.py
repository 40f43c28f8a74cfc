"""Which attribute is the capacity, and the checks that every capacity passes."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mwuflow.arrays import Number, Numbers, least
from mwuflow.errors import InputError
from mwuflow.network.columns import (
    Column,
    NotANumber,
    PieceColumn,
    SoleNumber,
    as_number,
    cells,
    has_mask,
    numeric,
    numeric_names,
    spellings,
)
from mwuflow.network.numbers import join, pack

USUAL_NAME = "capacity"
GIVEN_NAME = "given_capacity"  # the attribute that an array or a function of the edges becomes
# A name that says capacity, maybe with a unit after it, such as capacity_MW or Max flow (l/s).
CAPACITY_NAME = re.compile(
    r"(?i)(?:(?:max|link|edge|arc)[ _]?)?(?:capacity|cap|bandwidth|throughput|limit|max[ _]?flow)"
    r"(?:\s*[(\[].*|[ _-]?(?:in[ _])?(?:[kmgt]?(?:w|va|bps|bit|b)|veh|vph|m3|l|t|tons?)"
    r"(?:[ _/]?(?:per[ _])?(?:s|h|hour|d|day))?)?"
)
_TOO_MIXED = "mixes fractions with integers past 1e308: round them"
RowError = Callable[[int, str], InputError]  # words the refusal of a row, given the complaint


@dataclass(frozen=True)
class CapacityRule:
    name: str = USUAL_NAME
    default: Number | None = None  # for edges that lack the attribute
    unit: bool = False  # every edge counts 1

    def changed(self, name: str | None, default: Number | None, unit: bool) -> "CapacityRule":
        if unit and (name is not None or default is not None):
            raise InputError("--unit counts every edge as 1: leave out the other capacity options")
        return CapacityRule(
            self.name if name is None else name,
            self.default if default is None else _checked_default(default),
            unit or (self.unit and name is None),
        )

    def uniform(self, edges: int) -> Numbers:
        """The capacities when no attribute gives them."""
        return np.repeat(pack([1 if self.unit or self.default is None else self.default]), edges)


def _checked_default(default: object) -> Number:
    try:
        amount = as_number(default)
    except ValueError as error:
        raise InputError(f"the default capacity {error}") from None
    if not amount >= 0:
        raise InputError(f"the default capacity must be 0 or more, not {default}")
    return amount


def find_attribute(name: str, attributes: Mapping[str, Column], file: str | None) -> str | None:
    """The attribute of this name, in any letter case if none matches exactly."""
    if name in attributes:
        return name
    if isinstance(attributes, SoleNumber) and spellings(name, SoleNumber.NAMES):
        return next(iter(attributes))
    matches = spellings(name, attributes)
    if len(matches) > 1:
        raise InputError(f"{name!r} could be {_listed(matches)}: spell out the one you mean", file)
    return matches[0] if matches else None


def in_any_case(name: str, attributes: Mapping[str, Column]) -> Column:
    """The column of this name, with its gaps filled from the same name in other letter cases."""
    column = attributes[name]
    has_gaps = has_mask(column) if isinstance(column, np.ndarray) else None in column
    for other in spellings(name, attributes) if has_gaps else ():
        if other != name:
            pairs = zip(cells(column), cells(attributes[other]), strict=True)
            kind = PieceColumn if isinstance(column, PieceColumn) else list
            column = kind(spare if value is None else value for value, spare in pairs)
    return column


def choose_attribute(
    rule: CapacityRule, attributes: Mapping[str, Column], file: str | None, error: RowError
) -> str | None:
    """The attribute that the rule names, or None where the edges hold no numbers at all."""
    if rule.unit:
        return None
    if (found := find_attribute(rule.name, attributes, file)) is not None:
        return found
    if rule.name == GIVEN_NAME:
        raise InputError(
            "the capacities were given in Python as an array or a function, which a saved solution "
            "does not hold: load it with network.using(capacity) as the graph, or store them in "
            f"the graph as the edge attribute {GIVEN_NAME!r}",
            file,
        )
    others = numeric_names(attributes) or [n for n in attributes if CAPACITY_NAME.fullmatch(str(n))]
    if not others and rule.name == USUAL_NAME:
        return None
    choice = f"These may hold amounts: {_listed(others)}. Choose one with --capacity NAME, or count"
    advice = choice if others else "None is numeric: count"
    cause = f"the edges have no attribute {rule.name!r}. {advice} every edge as 1 with --unit"
    if len(others) == 1:
        try:
            numeric(attributes[others[0]])
        except NotANumber as bad:
            raise error(bad.row, f"{_unusable(others[0], bad)}. Also, {cause}") from None
        except (OverflowError, InputError):
            pass  # reported once the column is chosen
    raise InputError(cause, file)


def _unusable(name: str, bad: NotANumber) -> str:
    return f"has {name} {bad.value!r:.80}, which is not a usable number"


def choose_node_attribute(name: str, attributes: Mapping[str, Column], file: str | None) -> str:
    if (found := find_attribute(name, attributes, file)) is None:
        others = _listed(numeric_names(attributes)) or "none"
        raise InputError(f"no node has the attribute {name!r}. Numeric ones: {others}", file)
    return found


def amounts(
    column: Column, name: str, default: Number | None, error: RowError, signed: bool = False
) -> Numbers:
    """A column as capacities."""
    try:
        values, missing = numeric(column)
        if missing is not None and default is not None:
            both = join([values, pack([default])])
            values = np.where(missing, both[-1:], both[:-1])
    except NotANumber as bad:
        advice = "write one like 12, 2.5, 1e9 or inf"
        raise error(bad.row, f"{_unusable(name, bad)}: {advice}") from None
    except OverflowError:
        raise InputError(f"{name} {_TOO_MIXED}") from None
    if missing is not None and default is None:
        count = f"{missing.sum():,} of {len(missing):,} edges lack it"
        advice = "give each one" if signed else "give such edges a value with --default-capacity"
        raise error(int(missing.argmax()), f"has no {name} ({count}): {advice}")
    if signed:
        if not (finite := np.abs(values) < math.inf).all():
            raise error(
                row := int(finite.argmin()), f"has the {name} {values[row]}: make it finite"
            )
    elif len(values) and not least(values) >= 0:
        row = int(np.argmin(values >= 0))
        if values[row] < 0:
            raise error(row, f"has a negative {name}, {values[row]}: write inf for no limit")
        raise error(row, f"has the {name} NaN: give it a number")
    return values


def of_one_kind(forward: Numbers, back: Numbers) -> list[Numbers]:
    """The capacities of both directions, in arrays of the same kind."""
    if forward.dtype == back.dtype:
        return [forward, back]
    try:
        return np.split(join([forward, back]), [len(forward)])
    except OverflowError:
        raise InputError(f"{USUAL_NAME} {_TOO_MIXED}") from None


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))
