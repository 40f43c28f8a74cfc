"""Refuse bad input before anything has changed."""

import math
import numbers
from typing import Any

import numpy as np

from mwuflow.arrays import Floats

LARGEST = 1e100  # so that sums of squares cannot overflow


def vector(values: Any, n: int, name: str, dtype: Any = float) -> Floats:
    array = np.asarray(values, dtype)
    if array.shape != (n,):
        raise ValueError(f"{name} has shape {array.shape}, but must have shape ({n},)")
    if n and not (float(array.min()) > -LARGEST and float(array.max()) < LARGEST):
        entry = int(np.argmin(np.abs(array.astype(float)) < LARGEST))
        raise ValueError(
            f"{name} must be finite and below {LARGEST}, but has {array[entry]} at {entry}"
        )
    return array


def kind(value: Any, method: str, wanted: str) -> None:
    if not hasattr(value, method):
        raise TypeError(f"this needs {wanted}, not {value!r:.60}")


def at_most_one(**options: Any) -> None:
    if len(given := [name for name, value in options.items() if value is not None]) > 1:
        raise ValueError(f"{' and '.join(given)} each set the step size: give only one")


def positive(**values: float | None) -> None:
    """None stands for a default, and passes."""
    for name, value in values.items():
        if value is not None and not (isinstance(value, numbers.Real) and 0 < value < math.inf):
            raise ValueError(f"{name} must be positive and finite, not {value!r}")


def bounded(size: float, needs: str = "eta") -> float:
    if size == math.inf:
        raise ValueError(f"an unbounded domain has no default step size: give {needs}")
    return size or 1.0
