"""Refuse bad input before anything has changed."""

import math
import numbers
from typing import Any

import numpy as np

from mwuflow.arrays import Floats


def vector(values: Any, n: int, name: str, dtype: Any = float) -> Floats:
    array = np.asarray(values, dtype)
    if array.shape != (n,):
        raise ValueError(f"{name} has shape {array.shape}, but must have shape ({n},)")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but entry {np.argmin(np.isfinite(array))} is not")
    return array


def positive(**values: float | None) -> None:
    """None stands for a default, and passes."""
    for name, value in values.items():
        if value is not None and not (isinstance(value, numbers.Real) and 0 < value < math.inf):
            raise ValueError(f"{name} must be positive and finite, not {value!r}")


def bounded(size: float, needs: str = "eta") -> float:
    if size == math.inf:
        raise ValueError(f"an unbounded domain has no default step size: give {needs}")
    return size or 1.0


def summable(amount: Any) -> Any:
    if not np.isfinite(amount).all():
        raise ValueError("the loss is too large for floating point: scale it down")
    return amount
