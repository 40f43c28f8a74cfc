"""Hold a certified answer against a peer's exact value."""

import math
from fractions import Fraction

from mwuflow.arrays import Number
from mwuflow.errors import CertificateError
from mwuflow.maxflow.result import FlowResult

_FLOAT_SLACK = 1 + Fraction(1, 10**9)  # a float flow conserves to 1e-9 of its value


def require_agreement(result: FlowResult, exact: Number, peer: str) -> None:
    """Raise CertificateError if the peer's value lies outside our bounds."""
    if not (_at_most(result.value, exact) and _at_most(exact, result.upper_bound)):
        raise CertificateError(
            f"{peer} finds {exact}, outside our bounds {result.value} and {result.upper_bound}"
        )


def _at_most(small: Number, large: Number) -> bool:
    if small <= large:
        return True
    rounded = isinstance(small, float) or isinstance(large, float)
    return rounded and small != math.inf and Fraction(small) <= Fraction(large) * _FLOAT_SLACK
