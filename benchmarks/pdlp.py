"""OR-Tools' first-order solver on one of the linear programs of `mwuflow.peers`."""

import numpy as np
from scipy import sparse

from mwuflow.peers.linear_program import Program


def by_pdlp(program: Program, accuracy: float, time_limit: float) -> float | None:
    """With two threads, as we have. None if it does not finish."""
    from ortools.pdlp import solve_log_pb2, solvers_pb2
    from ortools.pdlp.python import pdlp

    lp, count = pdlp.QuadraticProgram(), len(program.objective)
    lp.objective_vector = program.objective
    lp.constraint_matrix = sparse.csc_matrix(sparse.vstack([program.load, program.balance]))
    lp.constraint_lower_bounds = np.r_[np.full(len(program.limits), -np.inf), program.supplies]
    lp.constraint_upper_bounds = np.r_[program.limits, program.supplies]
    lp.variable_lower_bounds, lp.variable_upper_bounds = np.zeros(count), np.full(count, np.inf)
    settings = solvers_pb2.PrimalDualHybridGradientParams(num_threads=2)
    criteria = settings.termination_criteria
    criteria.time_sec_limit = time_limit
    criteria.simple_optimality_criteria.eps_optimal_relative = accuracy
    criteria.simple_optimality_criteria.eps_optimal_absolute = accuracy / 100
    found = pdlp.primal_dual_hybrid_gradient(lp, settings)
    if found.solve_log.termination_reason != solve_log_pb2.TERMINATION_REASON_OPTIMAL:
        return None
    return float(program.objective @ found.primal_solution * program.unit)
