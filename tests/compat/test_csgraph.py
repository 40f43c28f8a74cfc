import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from mwuflow.csgraph import maximum_flow


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize("seed", range(10))
def test_the_result_has_the_value_and_the_form_of_scipys(kind, seed):
    rng = np.random.default_rng(seed)
    capacity = rng.integers(0, 9, (9, 9)) * (rng.random((9, 9)) < seed / 10)
    ours, theirs = (solve(kind(capacity), 0, 8) for solve in (maximum_flow, csgraph.maximum_flow))
    assert ours.flow_value == theirs.flow_value and type(ours.flow_value) is np.int64
    assert type(ours.flow) is kind and ours.flow.dtype == np.int32
    flow = ours.flow.toarray()
    assert (flow == -flow.T).all() and (flow <= capacity).all()
    assert flow.sum(axis=1).tolist() == [ours.flow_value, *[0] * 7, -ours.flow_value]


def test_the_flow_is_that_of_the_matrix_as_it_was():
    result = maximum_flow(matrix := sparse.csr_array([[0, 5], [3, 0]]), 0, 1)
    matrix.data[:], matrix.indices[:] = 9, 0
    assert result.flow.toarray().tolist() == [[0, 5], [-5, 0]]


@pytest.mark.parametrize("capacity", [2**31, 2**32 + 5, 2**63 - 1, 0.1])
def test_wide_integers_and_floats_are_kept(capacity):
    result = maximum_flow(sparse.csr_array([[0, capacity], [0, 0]]), 0, 1)
    assert result.flow_value == result.flow[0, 1] == -result.flow[1, 0] == capacity


@pytest.mark.parametrize(
    ("rows", "sink", "method", "words"),
    [
        ([[0, -1], [0, 0]], 1, "dinic", "negative"),
        ([[False, True], [False, False]], 1, "dinic", "bool"),
        ([[0, 1]], 1, "dinic", "square"),
        ([[0, 1], [0, 0]], 0, "dinic", "differ"),
        ([[0, 1], [0, 0]], -1, "dinic", "between"),
        ([[0, 1], [0, 0]], 1, "other", "method"),
    ],
)
def test_bad_input_is_a_value_error(rows, sink, method, words):
    with pytest.raises(ValueError, match=words):
        maximum_flow(sparse.csr_array(rows), 0, sink, method=method)


@pytest.mark.parametrize("kind", [np.array, sparse.coo_array, sparse.csc_array])
def test_only_csr_is_taken(kind):
    with pytest.raises(TypeError, match="CSR"):
        maximum_flow(kind([[0, 1], [0, 0]]), 0, 1)
