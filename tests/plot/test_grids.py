import numpy as np
import pytest

import mwuflow

pytest.importorskip("matplotlib")


@pytest.mark.parametrize("channels", [(), (1,), (2,), (3,), (4,), (2, 3)])
def test_the_outline_runs_between_the_two_sides(channels):
    image = np.zeros((2, 3, *channels), np.uint8)
    grid = mwuflow.Network.from_grid((2, 3), [9, np.array([[1, 9], [1, 9]])], values=image)
    (axes,) = mwuflow.plot.flow(mwuflow.max_flow(grid, [0], [5])).axes
    x, y = axes.lines[0].get_data()
    assert (set(x[x == x]), set(y[y == y])) == ({0.5}, {-0.5, 0.5, 1.5})


@pytest.mark.parametrize("shape", [(4,), (1, 4), (2, 2, 2)])
def test_any_grid_with_amounts_is_drawn(shape, tmp_path):
    result = mwuflow.max_flow(mwuflow.Network.from_grid(shape, 5), supply={0: 2}, demand={3: 3})
    (axes, *_) = mwuflow.plot.flow(result, tmp_path / "a.png").axes
    assert len(shape) == 2 or {"Supply: 0", "Demand: 3"} <= set(axes.get_legend_handles_labels()[1])
