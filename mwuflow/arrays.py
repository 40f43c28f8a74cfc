"""Names for the kinds of array and number that the package passes around."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Numbers = NDArray[Any]  # machine integers, float64, or Python integers as objects
Rows = np.ndarray[Any, Any]  # of records with named fields
Number = int | float
_Value = TypeVar("_Value")
_SHORT = 10_000


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


def largest(array: Numbers) -> Any:
    """Like `array.max()`, which takes several times as long to start."""
    return array[array.argmax()] if array.size < _SHORT else array.max()


def least(array: Numbers) -> Any:
    return array[array.argmin()] if array.size < _SHORT else array.min()


class cached(cached_property[_Value]):
    """Without the lock that Python 3.11 takes, which all instances share."""

    def __get__(self, instance: Any, owner: Any = None) -> _Value:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        vars(instance)[self.attrname] = value = self.func(instance)
        return value
