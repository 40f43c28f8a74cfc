import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import mwuflow
from benchmarks.families import FAMILIES, as_network
from mwuflow.compiled.threads import in_parallel
from mwuflow.watch import Watch
from tests.graphs import ALONE


@pytest.fixture(autouse=True)
def several_blocks(tune):
    tune(block_edges=20_000, part_edges=10_000, split_edges=15_000)


@cache
def problem(family):
    return FAMILIES[family](100_000, 4)


def answer(family="denoise2d", **options):
    made = problem(family)
    result = mwuflow.max_flow(as_network(made), made.source, made.sink, **options)
    return result.value, result.flow.tobytes(), result.source_side.tobytes()


@pytest.mark.parametrize("family", ["porous", "layered"])
@pytest.mark.parametrize("stages", [{}, {"presolve": False}, ALONE], ids=str)
def test_the_answer_does_not_depend_on_the_thread_count(family, stages):
    assert answer(family, threads=1, **stages) == answer(family, threads=5, **stages)


def test_calls_from_several_threads():
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: answer(threads=2), range(3))) == {answer(threads=1)}


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_call_after_fork():
    before = answer(threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(answer, kwds={"threads": 2}).get(timeout=300) == before


def test_an_error_in_any_task_reaches_the_caller():
    with Watch(threads=4), pytest.raises(ZeroDivisionError):
        in_parallel(lambda i: 1 / (i - 5), 8)
