import math
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from mwuflow import CertificateError
from mwuflow.peers.agreement import require_agreement


@pytest.mark.parametrize(
    ("lower", "exact", "upper", "agrees"),
    [
        (0.1 + 0.2, 0.3, 0.1 + 0.2, True),
        (1.0, 5, math.inf, True),
        (10**400 - 1, 10**400, 10**400, True),
        (1.0, 2**70 + 1, 2**70, False),
        (2e-300, 1e-300, 3e-300, False),
        (1.0, math.inf, 2.0, False),
    ],
    ids=["rounding", "no bound", "huge", "one too many", "tiny", "unbounded"],
)
def test_only_float_rounding_is_forgiven(lower, exact, upper, agrees):
    with nullcontext() if agrees else pytest.raises(CertificateError, match="outside our bounds"):
        require_agreement(SimpleNamespace(value=lower, upper_bound=upper), exact, "a peer")
