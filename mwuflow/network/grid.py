"""A lattice of any dimension, with its cells numbered row by row."""

import itertools
import math
import operator
from typing import Any

import numpy as np

from mwuflow.arrays import Ints, Numbers
from mwuflow.errors import InputError


def lattice(
    shape: tuple[int, ...], capacity: Any, diagonal: bool, values: Any
) -> tuple[Ints, Ints, Numbers]:
    """Tails, heads and capacities, one direction after another."""
    cells, steps = (
        np.arange(math.prod(shape), dtype=np.int32).reshape(shape),
        _steps(shape, diagonal),
    )
    if callable(capacity) and values is None:
        raise InputError("a function as the capacity needs the image as values=")
    if isinstance(capacity, list | tuple) or np.ndim(capacity) == len(shape) + 1:
        if len(capacity) != len(steps):
            raise InputError(f"give a capacity for each of the directions {steps}, or one for all")
    elif callable(capacity) or np.ndim(capacity) == 0:
        capacity = [capacity] * len(steps)
    else:
        raise InputError(f"give a list with an array for each of the directions {steps}")
    tails, heads, amounts = [], [], []
    for step, given in zip(steps, capacity, strict=True):
        here = tuple(slice(max(-d, 0), n - max(d, 0)) for d, n in zip(step, shape, strict=True))
        there = tuple(slice(max(d, 0), n - max(-d, 0)) for d, n in zip(step, shape, strict=True))
        given = np.asanyarray(given(values[here], values[there]) if callable(given) else given)
        if np.ma.is_masked(given):
            raise InputError("some capacities are masked: pass array.filled(0) for no edge there")
        if given.shape == shape:
            given = given[here]
        if given.shape not in ((), cells[here].shape):
            raise InputError(
                f"the capacities in direction {step} have shape {given.shape}, but need "
                f"{cells[here].shape} or {shape}. Sum over any colour axis"
            )
        tails.append(cells[here])
        heads.append(cells[there])
        amounts.append(np.broadcast_to(given, cells[here].shape))
    tail, head, amount = (np.concatenate(part, axis=None) for part in (tails, heads, amounts))
    return tail, head, amount


def checked_shape(shape: Any, most_nodes: int) -> tuple[int, ...]:
    try:
        sides = tuple(map(operator.index, shape))
    except TypeError:
        sides = ()
    if not (0 < len(sides) <= 8 and min(sides) > 0 and math.prod(sides) <= most_nodes):
        raise InputError(
            f"the shape must be 1 to 8 positive integers, as in image.shape, with {most_nodes:,} "
            f"cells at most, not {shape!r:.80}"
        )
    return sides


def checked_image(values: Any, shape: tuple[int, ...]) -> Numbers:
    """Integers become signed and wide, so that the difference of two pixels cannot wrap."""
    image = np.asarray(values)
    if image.shape[: len(shape)] != shape or image.dtype.kind not in "biuf":
        raise InputError(
            f"values must be numbers of shape {shape}, not {image.dtype} {image.shape}"
        )
    if image.dtype.kind == "f":
        return image.astype(np.promote_types(image.dtype, np.float32))
    return image.astype(np.int32 if image.itemsize == 1 else np.int64)


def _steps(shape: tuple[int, ...], diagonal: bool) -> list[tuple[int, ...]]:
    """The axes in order, and then the diagonals."""
    forwards = [s for s in itertools.product((1, 0, -1), repeat=len(shape)) if s > (0,) * len(s)]
    return sorted(
        (s for s in forwards if diagonal or s.count(0) == len(s) - 1), key=np.count_nonzero
    )
