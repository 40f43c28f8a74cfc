"""Every public name loads, is in the manual, and reads well at a prompt."""

import inspect
import pydoc
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import mwuflow
from mwuflow import csgraph, learn, plot
from mwuflow.learn import contest

API = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
PUBLIC = [(name, getattr(m, name)) for m in (mwuflow, learn, plot, csgraph) for name in m.__all__]
CLASSES = mwuflow.Network, mwuflow.FlowResult, mwuflow.ConcurrentResult, mwuflow.IncrementalFlow
METHODS = [
    (name, member)
    for kind in CLASSES
    for name, member in inspect.getmembers(kind, inspect.isfunction)
    if not name.startswith("_")
]


def test_every_listed_name_loads():
    assert all(getattr(mwuflow, name) is not None for name in dir(mwuflow))
    assert re.match(r"\d+\.\d+", mwuflow.__version__)


def test_the_api_page_has_every_public_name():
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", API))))
    assert {name for name, _ in PUBLIC} - quoted == set()


@pytest.mark.parametrize(("name", "public"), PUBLIC + METHODS)
def test_help_is_readable(name, public):
    if inspect.isfunction(public):
        text = pydoc.render_doc(public, renderer=pydoc.plaintext)
        assert not re.search(r"ndarray\[|_Supports|ForwardRef|collections\.abc|object at", text)
    if inspect.isfunction(public) or inspect.isclass(public):
        assert not (inspect.getdoc(public) or f"{name}(").startswith(f"{name}(")


def test_nothing_prints_as_an_address():
    graph, network = nx.path_graph(3), mwuflow.read(Path(__file__).parents[1] / "data/graph.gml")
    made = [
        network,
        mwuflow.max_flow(graph, 0, 2, trace=True),
        mwuflow.concurrent_flow(graph, [(0, 2, 1)]),
        mwuflow.upgrade(graph, 0, 2, target=2),
        mwuflow.failures(graph, 0, 2),
        mwuflow.max_flows(graph),
        mwuflow.electrical_flow(graph, 0, 2),
        mwuflow.IncrementalFlow(graph, 0, 2),
        *(kind() for kind in (mwuflow.Classic, mwuflow.Feedback, mwuflow.Multigrid, mwuflow.PyAMG)),
        *(make(contest.Setting(3, 9, 0)) for make in contest.LEARNERS.values()),
        learn.Experts([abs, round], learn.hedge(2)),
        learn.squared(np.ones(2), 1),
        learn.Entropy(learn.Simplex(2)),
        learn.Quadratic(learn.Ball(2)),
        learn.online_newton_step(learn.Ball(2), exp_concavity=1),
        learn.bandit_gradient_descent(learn.Box(2, 0, 1)),
    ]
    for thing in made:
        parts = [getattr(thing, name) for name in dir(thing) if not name.startswith("_")]
        for part in thing, *(part for part in parts if not callable(part)):
            assert "object at 0x" not in repr(part) and " at 0x" not in repr(thing)
