"""`verify`: recheck any kind of answer, without a solver."""

from mwuflow.errors import InputError
from mwuflow.maxflow.result import FlowResult
from mwuflow.maxflow.verify import verify_flow
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.multicommodity.verify import verify_concurrent
from mwuflow.planning.upgrades.result import Upgrade
from mwuflow.planning.upgrades.verify import verify_upgrade


def verify(result: FlowResult | ConcurrentResult | Upgrade) -> None:
    """Raise CertificateError at the first claim of `result` that does not hold."""
    if isinstance(result, ConcurrentResult):
        verify_concurrent(result)
    elif isinstance(result, Upgrade):
        verify_upgrade(result)
    elif isinstance(result, FlowResult):
        verify_flow(result)
    else:
        raise InputError(
            f"verify takes a flow's result or an upgrade, not a {type(result).__name__}"
        )
