"""Every run ends, and says how."""

import pickle
from itertools import count

import pytest

import mwuflow
from benchmarks.families import FAMILIES
from benchmarks.more_families import HOSTILE, ORDINARY
from mwuflow import watch
from tests.graphs import ALONE, is_acyclic, solve


@pytest.mark.parametrize("family", ORDINARY | HOSTILE)
def test_boosting_needs_no_help(family):
    for seed, edges in enumerate([200, 1000, 3000, 8000]):
        result = solve((ORDINARY | HOSTILE)[family](edges, seed), eps=0.001, **ALONE)
        assert result.converged and result.solved_by == "boosting" and is_acyclic(result)


def test_a_stall_is_finished_by_the_crossover_or_else_reported(tune):
    tune(patience=1)
    made, options = HOSTILE["spread_grid"](8000, 3), {"eps": 1e-3, "method": mwuflow.Feedback(0)}
    result = solve(made, **options)
    assert result.finished_exactly and result.exact and result.converged
    result = solve(made, crossover=False, **options)
    assert result.stopped == "stalled" and not result.finished_exactly


def test_a_gap_finer_than_boosting_can_reach_is_met():
    assert solve(FAMILIES["frames_wide"](5_000, 1), eps=1e-13).gap <= 1e-13


def test_an_exact_answer_needs_the_crossover():
    with pytest.raises(mwuflow.InputError, match="needs the crossover"):
        solve(FAMILIES["grid2d"](100, 1), eps=0, crossover=False)


@pytest.mark.parametrize("interrupt", [False, True])
@pytest.mark.parametrize("family", ["grid2d", "denoise2d", "frames_long", "transport"])
@pytest.mark.parametrize("presolve", [True, False])
def test_a_stop_at_any_checkpoint_leaves_valid_bounds(
    monkeypatch, tune, family, presolve, interrupt
):
    """The clock ticks once at each look, so each limit ends the run at another place."""
    tune(small_edges=0, stretch=3000, part_edges=500, block_edges=1000)
    made = (FAMILIES | ORDINARY)[family](3000, 1)

    def clock():
        if (now := next(ticks)) == limit and interrupt:
            raise KeyboardInterrupt
        return now

    monkeypatch.setattr(watch, "clock", clock)
    for limit in count(1):
        ticks = count()
        try:
            result = solve(made, eps=0, presolve=presolve, time_limit=limit + interrupt * 1e9)
        except mwuflow.Interrupted as interruption:
            mwuflow.verify(result := interruption.result)
        if result.converged:
            break
        assert result.stopped == ("interrupted" if interrupt else "time limit")
    assert result.exact and limit > 3


def test_a_large_run_that_is_stopped_early_proves_the_flow_that_it_has(tune):
    tune(small_edges=0, most_mended=0)

    def interrupt(progress):
        if progress.rounds == 2:
            raise KeyboardInterrupt

    with pytest.raises(mwuflow.Interrupted) as caught:
        solve(FAMILIES["grid2d"](20_000, 1), callback=interrupt, **ALONE)
    mwuflow.verify(result := caught.value.result)
    assert result.history[-1].value == 0 < result.value


def test_a_result_is_pickled_with_its_flow():
    result = solve(FAMILIES["grid2d"](100, 1), eps=0)
    unread = mwuflow.max_flow(result.network, result.sources, result.sinks, eps=0)
    assert pickle.loads(pickle.dumps(unread)).flow.tolist() == result.flow.tolist()
