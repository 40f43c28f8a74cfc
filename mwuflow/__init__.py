"""Certified maximum flow and minimum cut by multiplicative weights.

Public names load on first use, so that `mwuflow --help` does not wait for numpy.
"""

import concurrent.futures.thread  # noqa: F401  scipy needs it, and a late thread cannot import it
from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwuflow.checking import verify as verify
    from mwuflow.compat.networkx_flow_func import flow_func as flow_func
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
    from mwuflow.formats.tables.coordinates import read_coordinates as read_coordinates
    from mwuflow.formats.tables.demands import read_demands as read_demands
    from mwuflow.maxflow.boosting.classic import Classic as Classic
    from mwuflow.maxflow.boosting.feedback import Feedback as Feedback
    from mwuflow.maxflow.front_door import max_flow as max_flow
    from mwuflow.maxflow.incremental import IncrementalFlow as IncrementalFlow
    from mwuflow.maxflow.result import FlowResult as FlowResult
    from mwuflow.multicommodity.result import ConcurrentResult as ConcurrentResult
    from mwuflow.multicommodity.solve import concurrent_flow as concurrent_flow
    from mwuflow.network.network import Network as Network
    from mwuflow.planning.failing.solve import failures as failures
    from mwuflow.planning.pairs import max_flows as max_flows
    from mwuflow.planning.upgrades.result import Upgrade as Upgrade
    from mwuflow.planning.upgrades.solve import upgrade as upgrade
    from mwuflow.planning.weakest import weakest_cut as weakest_cut
    from mwuflow.watch import Interrupted as Interrupted
    from mwuflow.watch import Progress as Progress

_HOMES = {
    "CertificateError": "errors",
    "Classic": "maxflow.boosting.classic",
    "ConcurrentResult": "multicommodity.result",
    "ElectricalFlow": "electrical.flow",
    "Feedback": "maxflow.boosting.feedback",
    "FlowResult": "maxflow.result",
    "IncrementalFlow": "maxflow.incremental",
    "InputError": "errors",
    "InputWarning": "errors",
    "Interrupted": "watch",
    "JacobiCG": "electrical.sparse_solvers",
    "Multigrid": "electrical.multigrid",
    "Network": "network.network",
    "Progress": "watch",
    "PyAMG": "electrical.sparse_solvers",
    "Upgrade": "planning.upgrades.result",
    "concurrent_flow": "multicommodity.solve",
    "electrical_flow": "electrical.flow",
    "failures": "planning.failing.solve",
    "flow_func": "compat.networkx_flow_func",
    "load_solution": "formats.solution.loading",
    "max_flow": "maxflow.front_door",
    "max_flows": "planning.pairs",
    "read": "formats",
    "read_coordinates": "formats.tables.coordinates",
    "read_demands": "formats.tables.demands",
    "save": "formats.saving",
    "upgrade": "planning.upgrades.solve",
    "verify": "checking",
    "weakest_cut": "planning.weakest",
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
    if isinstance(found, FunctionType):
        _without_annotations(found)
    return found


def _without_annotations(function: Any) -> None:
    """`help` would print them on one line, several times as long as the rest."""
    from inspect import Signature, signature

    parameters = signature(function).parameters.values()
    function.__signature__ = Signature([x.replace(annotation=x.empty) for x in parameters])


def __dir__() -> list[str]:
    return [*_HOMES, *_PACKAGES, "__version__"]
