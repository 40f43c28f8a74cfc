import json
import math
from pathlib import Path

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mwuflow
from tests.graphs import FRACTIONS, SMALL_INTEGERS, networks

GRAPH = Path(__file__).parent / "fixtures" / "station.gml"
VERSION_1 = GRAPH.with_name("station.v1.json")  # as first released: never write it again


def test_version_1_opens():
    result = mwuflow.load_solution(VERSION_1, GRAPH)
    assert (result.value, result.sources, result.cut_nodes) == (5, ("well", "lake"), ["pump"])
    assert (result.flow.tolist(), result.cut_edges) == ([3, -3, 2], [("lake", "Zürich")])


@given(
    st.sampled_from([SMALL_INTEGERS, FRACTIONS, st.integers(0, 2**80)]).flatmap(networks),
    st.sampled_from([0, 0.01]),
)
def test_a_solution_comes_back_as_it_was(tmp_path, network, eps):
    result = mwuflow.max_flow(network, 0, 1, eps=eps)
    mwuflow.save(result, tmp_path / "a.json")
    loaded = mwuflow.load_solution(tmp_path / "a.json", network)
    assert (repr(loaded), loaded.cut) == (repr(result), result.cut)
    assert loaded.flow.tolist() == result.flow.tolist()


def test_networkx_names_and_options_come_back(tmp_path):
    graph = networkx.DiGraph([((0, 1), (0, 0), {"width": 10**5000})])
    result = mwuflow.max_flow(graph, (0, 0), (0, 1), "width", eps=0, directed=False)
    mwuflow.save(result, tmp_path / "a.json")
    loaded = mwuflow.load_solution(tmp_path / "a.json", graph)
    assert (loaded.value, loaded.sources) == (10**5000, ((0, 0),))


def test_names_must_differ_as_text(tmp_path):
    with pytest.raises(mwuflow.InputError, match="2 nodes are called '1'"):
        mwuflow.save(mwuflow.max_flow(networkx.Graph([(1, "1")]), 1, "1"), tmp_path / "a.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["", '{"format": ', "[]", "[" * 10**5], ids=range(4))
def test_other_text_is_refused(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(mwuflow.InputError, match=r"a\.json"):
        mwuflow.load_solution(tmp_path / "a.json", GRAPH)


def test_a_damaged_field_is_refused_or_harmless(tmp_path):
    record = json.loads(VERSION_1.read_text())
    for part in (record, record["reading"], record["edges"][0], record["cut"][0]):
        for key, good in list(part.items()):
            for part[key] in [None, True, -1, 0.5, 10**400, math.inf, "x", [], ["well"], {}]:
                (tmp_path / "a.json").write_text(json.dumps(record).replace("Infinity", "1e999"))
                try:
                    assert mwuflow.load_solution(tmp_path / "a.json", GRAPH).value == 5
                except (mwuflow.InputError, mwuflow.CertificateError) as error:
                    assert "\n" not in str(error)
            part[key] = good


def test_names_in_another_spelling_still_load(tmp_path):
    respelt = VERSION_1.read_text().replace("Z\\u00fcrich", "Zu\\u0308rich")
    assert respelt != VERSION_1.read_text()
    (tmp_path / "a.json").write_text(respelt)
    assert mwuflow.load_solution(tmp_path / "a.json", GRAPH).cut_edges == [("lake", "Zürich")]


def test_only_a_solution_from_0_1_may_be_of_a_misread_graph(tmp_path):
    other = tmp_path / "other.gml"
    other.write_text(GRAPH.read_text("utf-8").replace("lake", "pond"), "utf-8")
    with pytest.raises(mwuflow.InputError, match=r"another graph.*0\.1.*misread"):
        mwuflow.load_solution(VERSION_1, other)
    mwuflow.save(mwuflow.load_solution(VERSION_1, GRAPH), tmp_path / "a.json")
    with pytest.raises(mwuflow.InputError, match="another graph") as refusal:
        mwuflow.load_solution(tmp_path / "a.json", other)
    assert "misread" not in str(refusal.value)
