"""Integers of any length as text. Python stops at 4,300 digits, which a sum may pass."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unlimited_digits() -> Iterator[None]:
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        if limit:  # otherwise an outer block, or another thread, has the real one to put back
            sys.set_int_max_str_digits(limit)
