import numpy as np
import pytest
from scipy.io import mmwrite
from scipy.sparse import coo_array

BANNER = "%%MatrixMarket matrix coordinate integer general\n"
SYMMETRIC = BANNER.replace("general", "symmetric")
FULL = BANNER.replace("coordinate", "array")


@pytest.mark.parametrize("layout", [np.array, coo_array])
@pytest.mark.parametrize("symmetric", [False, True])
def test_what_scipy_writes(load, tmp_path, layout, symmetric):
    matrix = np.array([[1, 0, 0], [2.5, 0, 0], [4, 3, 0]])
    written = matrix + np.tril(matrix, -1).T if symmetric else matrix
    mmwrite(tmp_path / "b.mtx", layout(written), symmetry="symmetric" if symmetric else "general")
    network = load((tmp_path / "b.mtx").read_bytes(), "a.mtx")
    assert (network.edge_count, network.directed) == (4, not symmetric)
    assert network.capacity.tolist() == matrix[network.tail, network.head].tolist()


@pytest.mark.usefixtures("both_ways")
def test_values_are_read_as_written(load):
    network = load(f"{BANNER}2 2 3\n1 2 {2**70 + 1}\n\n% note\n1 2 0\n2 1 1e3\n", "a.mtx")
    assert network.capacity.tolist() == [2**70 + 1, 0, 1000]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (BANNER + "2 2 2\n1 2 5\n", 2, "declares 2 edges"),
        (BANNER + "2 2 1\n1 2\n", 3, "ROW COLUMN VALUE"),
        (BANNER + "2 2 1\n1 2 2,5\n", 3, "not a usable number"),
        (BANNER + "2 2 1\n1 3 5\n", 3, "from 1 to 2"),
        (BANNER + "2 2 1\n1 2 25", 3, "add a line end"),
        (SYMMETRIC + "2 2 2\n2 1 5\n1 2 5\n", 4, "mirror image"),
        (FULL + "2 2\n0\ninf\n3\n0\n", 4, "could mean no edge"),
        (FULL + "2 2\n0\n-1\n3\n0\n", 4, "could mean no edge"),
        (FULL + "2 2\n0\n1\nx\n0\n", 5, "write a number"),
        (BANNER + "2 3 1\n1 2 5\n", 2, "square"),
        (BANNER + f"{10**12} {10**12} 1\n1 2 5\n", 2, "1,000,000,000,000 nodes"),
        (BANNER.replace("integer", "complex") + "2 2 1\n1 2 5 1\n", 1, "real, integer or pattern"),
    ],
)
def test_refusals(refusal, content, line, cause):
    error = refusal(content, "a.mtx")
    assert error.line == line and cause in error.cause


def test_a_symmetric_matrix_is_not_cut_to_one_triangle(load, refusal):
    content = SYMMETRIC + "3 3 2\n2 1 3\n2 3 2\n"
    assert "symmetric" in refusal(content, "a.mtx", directed=True).cause
    assert load(content, "a.mtx", directed=False).reverse_capacity.tolist() == [3, 2]


def test_a_last_node_needs_a_line_end_only_if_a_longer_one_exists(load, refusal):
    pattern = BANNER.replace("integer", "pattern")
    assert load(pattern + "29 29 1\n2 3", "a.mtx").edge_ends(0) == ("2", "3")
    assert "add a line end" in refusal(pattern + "30 30 1\n2 3", "a.mtx").cause


def test_a_general_matrix_as_undirected(load, refusal):
    def capacities(entries):
        return load(f"{BANNER}3 3 3\n{entries}\n", "a.mtx", directed=False).capacity.tolist()

    assert capacities("1 2 5\n2 1 2\n2 1 3") == [5, 0, 0]
    assert capacities("1 2 5\n3 2 2\n3 3 1") == [5, 2, 1]
    error = refusal(f"{BANNER}3 3 3\n1 3 1\n2 1 5\n1 2 4\n", "a.mtx", directed=False)
    assert error.line == 4 and "has 5 but the way back has 4" in error.cause
