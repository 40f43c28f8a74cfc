"""networkx's own installed tests, with every flow computed by mwuflow."""

import inspect
import warnings
from importlib import import_module

import networkx as nx
import pytest

import mwuflow
from mwuflow.compat import networkx_flow_func, networkx_question


def load(name):
    with warnings.catch_warnings(action="ignore", category=pytest.PytestUnknownMarkWarning):
        return import_module(f"networkx.algorithms.{name}")


MODULES = [
    load(name)
    for name in (
        "flow.tests.test_maxflow",
        "flow.tests.test_maxflow_large_graph",
        "flow.tests.test_gomory_hu",
        "connectivity.tests.test_connectivity",
        "connectivity.tests.test_cuts",
        "connectivity.tests.test_disjoint_paths",
        "connectivity.tests.test_kcutsets",
    )
]


def is_quick(test):
    return all(mark.name != "slow" for mark in getattr(test, "pytestmark", []))


def cases():
    for module in MODULES:
        classes = [found for name, found in vars(module).items() if name.startswith("Test")]
        for owner in (module, *classes):
            for name, test in vars(owner).items():
                if name.startswith("test") and is_quick(test):
                    label = f"{module.__name__.rpartition('.')[2]}.{test.__qualname__}"
                    for number, arguments in enumerate(parameters(test)):
                        yield pytest.param(module, owner, name, arguments, id=f"{label}-{number}")


def parameters(test):
    rows = [{}]
    for mark in getattr(test, "pytestmark", []):
        if mark.name == "parametrize":
            names, values = mark.args
            names = names.replace(",", " ").split() if isinstance(names, str) else names
            if list(names) == ["flow_func"]:
                values = [mwuflow.flow_func]
            values = [[value] for value in values] if len(names) == 1 else list(values)
            rows = [row | dict(zip(names, value, strict=True)) for row in rows for value in values]
    return rows


@pytest.fixture(params=["flow_func", "backend"])
def route(request, monkeypatch, module):
    monkeypatch.setattr(networkx_flow_func, "TINY", 0)  # or networkx would test itself
    if request.param == "flow_func":
        monkeypatch.setattr(module, "flow_funcs", [mwuflow.flow_func], raising=False)
        yield
    else:
        monkeypatch.setattr(module, "flow_funcs", [nx.flow.edmonds_karp], raising=False)
        with nx.config.backend_priority(algos=["mwuflow"], generators=["mwuflow"]):
            yield


@pytest.mark.parametrize(("module", "owner", "name", "arguments"), list(cases()))
def test_networkx_passes_its_own_test(route, module, owner, name, arguments):
    if inspect.isclass(owner):
        getattr(owner, "setup_class", lambda: None)()
        owner = owner()
        getattr(owner, "setup_method", lambda: None)()
    getattr(owner, name)(**arguments)


@pytest.mark.parametrize("module", MODULES[:1])
def test_both_routes_reach_our_solver(route, module, monkeypatch):
    solved, solve = [], networkx_question.quickest
    monkeypatch.setattr(
        networkx_question, "quickest", lambda *args: solved.append(args) or solve(*args)
    )
    module.TestMaxflowMinCutCommon().test_graph1()
    assert solved
