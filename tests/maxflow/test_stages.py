"""Each stage by itself, and which of them a solve runs."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mwuflow
from benchmarks.families import FAMILIES, as_network
from mwuflow.electrical.graph import BlockGraph
from mwuflow.maxflow.boosting.stage import Boosting
from mwuflow.maxflow.bounds import cut_at
from mwuflow.maxflow.crossover import crossover
from mwuflow.maxflow.plan import Plan
from mwuflow.maxflow.presolve import presolve
from mwuflow.peers.solvers import SCIPY
from mwuflow.watch import Watch
from tests import soak
from tests.graphs import ALONE, assert_conserves_at_each_node, is_acyclic, problem_of, solve

GEANT = next(Path(__file__).parents[3].glob("shared/data/*/Geant2009.gml"), None)


def maximum(made):
    return SCIPY(as_network(made), [made.source], [made.sink])


@pytest.mark.parametrize("family", FAMILIES)
def test_presolve_settles_the_families(family):
    made = FAMILIES[family](50_000, 2)
    result = solve(made)
    assert (result.solved_by, result.boosted, result.value) == ("presolve", None, maximum(made))
    assert result.flow.dtype.kind == "i" and is_acyclic(result)


def test_presolve_out_of_budget_hands_in_a_flow(tune):
    tune(tree_passes=0, pseudoflow_passes=0.5, least_steps=0)
    made = FAMILIES["denoise2d"](30_000, 2)
    [(flow, _, final)] = presolve(problem_of(made))
    into_sink = flow.recover()[made.head == made.sink]
    assert not final and 0 < flow.value == into_sink.sum() <= maximum(made)


def test_a_merge_that_hides_the_cut_is_dropped():
    made = FAMILIES["frames_wide"](30_000, 1)
    made = made._replace(cap=made.cap.clip(max=300_000), back=made.back.clip(max=300_000))
    assert solve(made).value == maximum(made) > 300_000


def test_boosting_offers_a_true_pair_of_bounds_each_round():
    made, watch = FAMILIES["digrid"](5000, 1), Watch()
    hedge = Boosting(problem_of(made), Plan(0.001, small=True))
    _, *rounds = hedge.rounds(watch)
    assert len(rounds) == len(watch.history) > 1 and hedge.gap <= 0.001
    assert all(flow.value <= maximum(made) <= cut.capacity for flow, cut, _ in rounds)


@settings(max_examples=40)
@given(st.sampled_from(list(FAMILIES)), st.integers(0, 99))
def test_the_crossover_finishes_from_any_cut(family, seed):
    made, rng = FAMILIES[family](500, seed), np.random.default_rng(seed)
    problem, side = problem_of(made), rng.random(made.nodes) < 0.5
    side[made.source], side[made.sink] = True, False
    [(flow, cut, final)] = crossover(BlockGraph(problem), cut_at(problem, side))
    assert final and flow.value == cut.capacity == maximum(made)
    assert np.array_equal(cut.side, solve(made, eps=0).source_side)


def test_a_small_graph_is_boosted_to_eps_and_then_crossed_over():
    made = FAMILIES["grid2d"](5000, 1)
    result, alone = solve(made), solve(made, **ALONE)
    assert (result.solved_by, result.value) == ("crossover", maximum(made))
    assert result.boosted == (alone.value, alone.upper_bound, alone.rounds) == alone.boosted
    assert alone.solved_by == "boosting" and alone.gap <= 0.01
    assert solve(made, eps=0).solved_by == "presolve"


@pytest.mark.parametrize(
    "options",
    [{"presolve": False}, {"method": mwuflow.Feedback()}, {"solver": mwuflow.Multigrid()}],
    ids=str,
)
def test_a_large_graph_can_skip_presolve(options):
    result = solve(FAMILIES["segment2d"](40_000, 1), **options)
    assert result.solved_by == "crossover" and result.exact and result.boosted.rounds >= 1


def test_past_the_crossovers_budget_the_boosted_answer_stands(tune):
    tune(crossover_passes=0, crossover_steps=0, busy_share=0)
    made = FAMILIES["grid3d"](30_000, 1)
    result = solve(made, presolve=False)
    assert result.solved_by == "boosting" and result.converged and not result.exact
    assert solve(made, presolve=False, eps=0).exact


@pytest.mark.parametrize("first", range(0, 600, 150))
def test_random_instances_with_each_stage_on_and_off_and_cut_short(first):
    assert not soak.main(150, first)


def test_many_small_float_edges_in_the_cut():
    """As in images, where a weight is the exponential of a contrast."""
    made = FAMILIES["denoise2d"](30_000, 1)
    scale = np.exp(-np.random.default_rng(0).exponential(60, len(made.cap)))
    made = made._replace(cap=made.cap * scale, back=made.back * scale)
    first, second = solve(made), solve(made, eps=0, presolve=False)
    assert first.exact and first.value == pytest.approx(second.value, rel=1e-11)
    assert np.array_equal(first.source_side, second.source_side)
    assert_conserves_at_each_node(first, {made.source, made.sink}, dust=1e-25 * first.value)


@pytest.mark.parametrize("seed", [783, 9023, 19900, 20104, 40757])
def test_a_trickle_is_kept_beside_a_far_larger_flow_through_merged_nodes(seed):
    assert not soak.main(1, seed)


@pytest.mark.parametrize("reach", [1, 5])
def test_a_long_tree_with_supplies_is_settled_in_a_few_passes(tune, reach):
    tune(tree_passes=5, pseudoflow_passes=0, least_steps=0)
    rng, node = np.random.default_rng(0), np.arange(1, 30_000)
    parent, amounts = (
        (node - rng.integers(1, reach + 1, len(node))).clip(0),
        rng.integers(-50, 51, 30_000),
    )
    tree = mwuflow.Network.from_arrays(node, parent, *rng.integers(0, 10**4, (2, len(node))))
    result = mwuflow.max_flow(tree, supply=amounts.clip(0), demand=(-amounts).clip(0))
    mwuflow.verify(result)
    assert result.exact and result.solved_by == "presolve"


def test_a_one_way_ladder_is_settled_in_a_few_passes(tune):
    tune(pseudoflow_passes=10, one_way_passes=10, least_steps=0)
    node = np.arange(n := 20_000)
    ends = np.r_[node[:-1], n + node[:-1], node], np.r_[node[1:], n + node[1:], n + node]
    ladder = mwuflow.Network.from_arrays(*ends, np.r_[np.full(2 * n - 2, n), np.ones(n, int)])
    result = mwuflow.max_flow(ladder, 0, 2 * n - 1)
    assert (result.value, result.solved_by) == (n, "presolve")


@pytest.mark.skipif(GEANT is None, reason="needs the shared data")
def test_the_crossovers_flow_is_about_as_sparse_as_presolves():
    network = mwuflow.read(GEANT, capacity="LinkSpeedRaw")
    pairs = list(combinations(network.nodes.names, 2))
    boosted, exact = (
        sum(np.count_nonzero(mwuflow.max_flow(network, *ends, eps=eps).flow) for ends in pairs)
        for eps in (0.01, 0)
    )
    assert boosted <= 1.5 * exact


def test_the_stages_are_saved(tmp_path):
    result = solve(FAMILIES["grid2d"](500, 1))
    mwuflow.save(result, path := tmp_path / "a.json")
    loaded = mwuflow.load_solution(path, result.network)
    assert (loaded.solved_by, loaded.boosted) == ("crossover", result.boosted)
    record = json.loads(path.read_text())
    record["boosted"]["value"] = result.value + 1
    path.write_text(json.dumps(record))
    with pytest.raises(mwuflow.CertificateError, match="boosting"):
        mwuflow.load_solution(path, result.network)
