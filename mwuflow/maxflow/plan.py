"""Which stages a solve runs, and how far."""

from typing import TYPE_CHECKING, Any, NamedTuple

from mwuflow.errors import InputError
from mwuflow.limits import check_limits
from mwuflow.tuning import TUNING

if TYPE_CHECKING:
    from mwuflow.electrical.laplacian import LaplacianSolver
    from mwuflow.maxflow.boosting.method import Method


class Plan(NamedTuple):
    eps: float
    small: bool
    presolve: bool = True
    crossover: bool = True
    method: "Method | None" = None
    solver: "LaplacianSolver | None" = None
    trace: bool = False

    @staticmethod
    def of(
        edges: int,
        eps: float,
        presolve: bool = True,
        crossover: bool = True,
        method: Any = None,
        solver: Any = None,
        trace: bool = False,
    ) -> "Plan":
        """Small graphs go straight to boosting, as does naming a method, a solver or a trace."""
        check_limits(eps, crossover=crossover)
        if method is not None and (isinstance(method, type) or not hasattr(method, "proposals")):
            raise InputError(f"method must be mwuflow.Feedback() or mwuflow.Classic(): {method!r}")
        small = edges < TUNING.small_edges
        presolve = presolve and method is solver is None and not (trace or (small and eps))
        return Plan(eps, small, bool(presolve), bool(crossover), method, solver, bool(trace))
