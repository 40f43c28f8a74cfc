"""Every run ends, and says how."""

import signal
import threading

import pytest

import mwuflow
from benchmarks.families import FAMILIES, as_network
from benchmarks.more_families import HOSTILE, ORDINARY
from mwuflow.bounds import best
from mwuflow.exact import pseudoflow
from mwuflow.interop.peers import SCIPY
from mwuflow.maxflow import feedback, run
from tests.graphs import is_acyclic


def solve(problem, **options):
    result = mwuflow.max_flow(as_network(problem), problem.source, problem.sink, **options)
    mwuflow.verify(result)
    return result


@pytest.mark.parametrize("family", ORDINARY | HOSTILE)
def test_boosting_needs_no_help(family):
    for seed, edges in enumerate([200, 1000, 3000, 8000]):
        result = solve((ORDINARY | HOSTILE)[family](edges, seed), eps=0.001)
        assert result.converged and not result.finished_exactly


@pytest.mark.parametrize("family", FAMILIES)
def test_exact_mode_on_the_families(family):
    problem = FAMILIES[family](10_000, 2)
    result = solve(problem, eps=0)
    assert result.value == SCIPY(result.network, [problem.source], [problem.sink])
    assert is_acyclic(result)


@pytest.mark.parametrize("family", ["grid3d", "transport", "open_pit"])
def test_exact_mode_on_several_blocks(family):
    assert solve((FAMILIES | ORDINARY)[family](900_000, 2), eps=0).exact


def test_a_stalled_run_is_finished_exactly_and_says_so(monkeypatch):
    monkeypatch.setattr(feedback, "PATIENCE", 0)
    result = solve(HOSTILE["spread_grid"](8000, 3), eps=0.001, method=mwuflow.Feedback(eta=0))
    assert result.finished_exactly and result.exact and result.converged


def test_a_gap_finer_than_boosting_can_reach_is_met():
    assert solve(FAMILIES["frames_wide"](20_000, 1), eps=1e-13).gap <= 1e-13


@pytest.mark.parametrize("family", ["frames_wide", "transport"])
def test_a_cold_start_that_drags_on_is_replaced_by_a_boosted_one(monkeypatch, family):
    problem = (FAMILIES | ORDINARY)[family](20_000, 1)
    cold = solve(problem, eps=0)
    monkeypatch.setattr(pseudoflow, "WORK", 100)
    monkeypatch.setattr(run, "COLD_VISITS_AT_LEAST", 0)
    warm = solve(problem, eps=0)
    assert cold.rounds == 0 < warm.rounds
    assert warm.value == pytest.approx(cold.value, rel=1e-12)


def test_the_exact_solver_stops_at_the_time_limit_with_valid_bounds(monkeypatch):
    monkeypatch.setattr(pseudoflow, "WORK", 20_000)
    result = solve(FAMILIES["grid2d"](20_000, 1), eps=0, time_limit=0)
    assert result.stopped == "time limit" and result.value < result.upper_bound


def test_ctrl_c_while_the_flow_is_made_to_conserve_keeps_the_answer(monkeypatch):
    conserve = best.conserve
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    monkeypatch.setattr(
        best, "conserve", lambda *a: (signal.raise_signal(signal.SIGINT), conserve(*a))
    )
    if threading.current_thread() is not threading.main_thread():
        pytest.skip("signals reach the main thread only")
    with pytest.raises(mwuflow.Interrupted) as caught:
        solve(FAMILIES["grid2d"](2000, 1))
    mwuflow.verify(caught.value.result)
    assert caught.value.result.gap <= 0.01
