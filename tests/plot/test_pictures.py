import io
import math
import warnings
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import mwuflow
from mwuflow import plot
from mwuflow.plot.view import MOST_NODES, view_of


def scene_of(graph, lit=0):
    network = mwuflow.max_flow(graph, 0, 1, unit=True, eps=0).network
    ones = np.ones(network.edge_count)
    return plot.Scene(network, ones, ones / 2, np.arange(len(ones)) == lit)


def test_history_is_what_the_callback_saw_and_the_panel_ends_at_the_answer():
    seen = []
    result = mwuflow.max_flow(
        nx.grid_2d_graph(6, 6), [(1, 1)], [(4, 4)], unit=True, callback=seen.append
    )
    assert seen and list(result.history) == seen
    upper, lower = plot.flow(result).axes[1].lines
    assert (lower.get_ydata()[-1], upper.get_ydata()[-1]) == (result.value, result.upper_bound)


def test_coordinates_are_kept_and_gaps_filled():
    graph = nx.path_graph(3)
    graph.add_node(3)
    nx.set_node_attributes(graph, {0: {"X": 0, "Y": 0}, 1: {"X": 2, "Y": 1}})
    view = view_of(scene_of(graph))
    assert view.points[:2].tolist() == [[0, 0], [1, 0.5]]
    assert view.guessed.tolist() == [False, False, True, True]
    assert np.isfinite(view.points).all()


def test_a_large_graph_shows_the_surroundings_of_the_highlight_and_the_way_to_each_terminal():
    scene = replace(scene_of(nx.path_graph(9000), lit=4500), marks={"Sink": [8000]})
    assert view_of(scene).nodes.tolist() == list(range(4501 - MOST_NODES // 2, 8001))


def test_a_graph_without_coordinates_is_whole_and_keeps_its_shape():
    view = view_of(scene_of(nx.convert_node_labels_to_integers(nx.grid_2d_graph(30, 40))))
    lengths = np.linalg.norm(view.points[view.tail] - view.points[view.head], axis=1)
    assert len(view.nodes) == 1200 and lengths.max() < 3 * np.median(lengths)
    assert np.linalg.norm(view.points[0] - view.points[-1]) > 35 * np.median(lengths)


@pytest.mark.parametrize("capacity", [0, 0.5, 10**400], ids=["zero", "fraction", "huge"])
def test_odd_names_and_numbers_draw_quietly(capacity, tmp_path):
    graph = nx.MultiDiGraph()
    graph.add_edge(r"$\oops{$", "東京\0", capacity=capacity)
    graph.add_edge("東京\0", "t", capacity=math.inf)
    graph.add_edges_from([("t", "t"), ("t", "東京\0")], capacity=1)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        plot.flow(mwuflow.max_flow(graph, r"$\oops{$", "t"), tmp_path / "odd.svg")
    assert "<svg" in (tmp_path / "odd.svg").read_text("utf-8")


def test_a_graph_without_edges_draws():
    picture = io.BytesIO()
    plot.flow(mwuflow.max_flow(nx.empty_graph(2), 0, 1, unit=True)).savefig(picture)
    assert picture.getvalue().startswith(b"\x89PNG")


def test_flow_draws_a_concurrent_result_and_refuses_others():
    graph = nx.path_graph(3)
    figure = plot.flow(mwuflow.concurrent_flow(graph, [(0, 2, 2)]))
    assert figure.get_suptitle().startswith("0.5 times the demands")
    with pytest.raises(mwuflow.InputError, match=r"plot\.failures"):
        plot.flow(mwuflow.failures(graph, 0, 2))
