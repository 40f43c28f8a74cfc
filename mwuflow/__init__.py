"""Certified maximum flow and minimum cut by multiplicative weights.

Public names load on first use, so that `mwuflow --help` does not wait for numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwuflow.answer.concurrent import ConcurrentResult as ConcurrentResult
    from mwuflow.answer.result import FlowResult as FlowResult
    from mwuflow.answer.result import Interrupted as Interrupted
    from mwuflow.answer.result import Progress as Progress
    from mwuflow.answer.verify import verify as verify
    from mwuflow.batch.outages import failures as failures
    from mwuflow.batch.pairs import max_flows as max_flows
    from mwuflow.concurrent.solve import concurrent_flow as concurrent_flow
    from mwuflow.electrical.flow import ElectricalFlow as ElectricalFlow
    from mwuflow.electrical.flow import electrical_flow as electrical_flow
    from mwuflow.electrical.multigrid import Multigrid as Multigrid
    from mwuflow.electrical.sparse_solvers import JacobiCG as JacobiCG
    from mwuflow.electrical.sparse_solvers import PyAMG as PyAMG
    from mwuflow.errors import CertificateError as CertificateError
    from mwuflow.errors import InputError as InputError
    from mwuflow.errors import InputWarning as InputWarning
    from mwuflow.formats import read as read
    from mwuflow.formats.saving import save as save
    from mwuflow.formats.solution.loading import load_solution as load_solution
    from mwuflow.formats.tables.demands import read_demands as read_demands
    from mwuflow.interop.networkx_flow_func import flow_func as flow_func
    from mwuflow.maxflow.classic import Classic as Classic
    from mwuflow.maxflow.feedback import Feedback as Feedback
    from mwuflow.maxflow.solve import max_flow as max_flow
    from mwuflow.network.network import Network as Network

_HOMES = {
    "CertificateError": "errors",
    "Classic": "maxflow.classic",
    "ConcurrentResult": "answer.concurrent",
    "ElectricalFlow": "electrical.flow",
    "Feedback": "maxflow.feedback",
    "FlowResult": "answer.result",
    "InputError": "errors",
    "InputWarning": "errors",
    "Interrupted": "answer.result",
    "JacobiCG": "electrical.sparse_solvers",
    "Multigrid": "electrical.multigrid",
    "Network": "network.network",
    "Progress": "answer.result",
    "PyAMG": "electrical.sparse_solvers",
    "concurrent_flow": "concurrent.solve",
    "electrical_flow": "electrical.flow",
    "failures": "batch.outages",
    "flow_func": "interop.networkx_flow_func",
    "load_solution": "formats.solution.loading",
    "max_flow": "maxflow.solve",
    "max_flows": "batch.pairs",
    "read": "formats",
    "read_demands": "formats.tables.demands",
    "save": "formats.saving",
    "verify": "answer.verify",
}
_PACKAGES = ("csgraph", "learn", "plot")
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("mwuflow")
    if name in _PACKAGES:
        return import_module(f"mwuflow.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'mwuflow' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f"mwuflow.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return [*_HOMES, *_PACKAGES, "__version__"]
