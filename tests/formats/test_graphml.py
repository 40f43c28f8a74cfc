import random
from pathlib import Path

import pytest

from mwuflow.errors import InputError
from mwuflow.network.columns import cells

pytestmark = pytest.mark.usefixtures("both_ways")

SAMPLE = (Path(__file__).parent / "fixtures" / "harbour.graphml").read_text("utf-8")
NAMES = ["Zürich & Co", "yard", "<a>", "b", "Quay"]
KEY = '<key id="c" for="edge" attr.name="capacity" attr.type="long"/>'


def document(body, keys=KEY, graph='edgedefault="directed"'):
    nodes = '<node id="s"/><node id="t"/>'
    return f"<graphml>{keys}\n<graph {graph}>{nodes}\n{body}\n</graph></graphml>"


def edge(*values, more=""):
    data = "".join(f'<data key="c">{value}</data>' for value in values)
    return f'<edge source="s" target="t" {more}>{data}</edge>'


def test_defaults_directions_nesting_and_drawings(load):
    network = load(SAMPLE)
    assert list(network.nodes.names) == NAMES
    assert network.capacity.tolist() == [2.5, 9, 7, 1e-5]
    assert network.reverse_capacity.tolist() == [2.5, 0, 0, 1e-5]
    assert network.edge_ends(3) == ("Quay", "Zürich & Co")
    assert network.node_attributes["graphics"][4] == {"x": 25, "y": 40, "w": 30, "h": 40}


@pytest.mark.parametrize("declared", ["UTF-8", "UTF-16", "ISO-8859-1"])
@pytest.mark.parametrize("stored", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_declared_encoding_may_be_stale(load, declared, stored):
    content = "\n" + SAMPLE.replace("UTF-8", declared)
    assert list(load(content.encode(stored)).nodes.names) == NAMES


@pytest.mark.parametrize(
    ("content", "capacity"),
    [
        (document(edge(2**70 + 1) + edge("1<!-- > -->2")), [2**70 + 1, 12]),
        (document(edge(more='capacity="4"') + edge(5)), [4, 5]),
        (document(edge(3), keys=KEY.replace('"edge"', '"node"')), [3]),
        (document(edge(3).replace('"s"', '"&#115;"')), [3]),
        (
            document(edge(3) + edge(1.5).replace('"c"', '"d"'), KEY + KEY.replace('"c"', '"d"')),
            [3, 1.5],
        ),
        ('<!DOCTYPE graphml SYSTEM "graphml.dtd">' + document(edge(3)), [3]),
        (document(""), []),
        (document(edge(more='capacity="5"') + edge(5, more='capacity="5"')), [5, 5]),
        (document(edge(more='sourceport="0" targetport="1"')), [1]),
        (document(edge("['3', '2']") + edge("[4, 5]")), [2, 4]),
        (document(edge(3) + edge(9, more='xmlns="urn:other"')), [3]),
        (document(edge(3).replace("</e", '<x:data xmlns:x="urn:x" key="c">9</x:data></e')), [3]),
        (document(edge(3)).replace("<graphml", '<graphml xmlns="urn:own"'), [3]),
    ],
)
def test_capacities(load, content, capacity):
    assert load(content, "g.graphml").capacity.tolist() == capacity


@pytest.mark.parametrize("ends", ['source="none" target="none"', 'source="delta" target="delta"'])
def test_arrowheads_that_contradict_the_direction_are_asked_about(load, refusal, ends):
    drawing = f'<data key="g"><y:Arrows xmlns:y="urn:y" {ends}/></data></edge>'
    content = document(edge(3).replace("</edge>", drawing))
    error = refusal(content)
    assert error.line == 3 and "arrowheads" in error.cause and "--undirected" in error.cause
    assert load(content, directed=False).reverse_capacity.tolist() == [3]
    assert load(content, directed=True).reverse_capacity.tolist() == [0]


def test_an_unstated_direction_is_asked_for(load, refusal):
    content = document(edge(3), graph="")
    assert "--undirected" in refusal(content).cause
    assert load(content, directed=False).reverse_capacity.tolist() == [3]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (document(edge(3))[:-25], 3, "cut short"),
        (document('<edge source="s" target="x"/>'), 3, "'x', is no node's id"),
        (document('<edge source="s"/>'), 3, "no target"),
        (document('<node id="s"/>'), 3, "a second node"),
        (document("<hyperedge/>"), 3, "<hyperedge>"),
        (document("</graph><graph>"), 3, "a second graph"),
        (document(f'<node id="u">{edge(1)}</node>'), 3, "not directly inside"),
        (document(edge(1, more='directed="maybe"')), 3, "true or false"),
        (document(edge(1, 2)), 3, "not a usable number"),
        (document(edge(1, more='capacity="2"')), 3, "not a usable number"),
        (document(edge(more='xmlns=""')).replace("ml>", 'ml xmlns="urn:g">', 1), 3, "namespace"),
        (document(edge("1,5")), 3, "not a usable number"),
        (document(edge(1) + edge("")), 3, "--default-capacity"),
        (document(edge("<a>" * 200)), 3, "limit of 100"),
        ('<!DOCTYPE graphml [\n<!ENTITY e "1">]>' + document(edge("&e;")), 2, "entity"),
        (SAMPLE.replace("UTF-8", "ISO-8859-2"), 1, "save it as UTF-8"),
    ],
)
def test_refusals(refusal, content, line, words):
    error = refusal(content, "g.graphml")
    assert words in error.cause
    assert error.line == line


def test_only_input_errors_escape(load):
    pieces = [
        *"<>/\"'=&: \né1-",
        "",
        "<!--",
        "<?",
        "<![",
        "&#x41;",
        "<node/>",
        "<data/>",
        "<graph/>",
    ]
    lines, rng, loaded = SAMPLE.splitlines(), random.Random(0), 0
    for _ in range(300):
        at = rng.randrange(len(SAMPLE))
        removed = rng.choice([0, 0, 1, 6, len(SAMPLE)])
        content = SAMPLE[:at] + rng.choice(pieces + lines) + SAMPLE[at + removed :]
        try:
            network = load(content, "g.graphml").checked()
        except InputError as error:
            assert error.file.endswith("g.graphml")
            continue
        loaded += 1
        assert all(0 <= node < network.node_count for node in [*network.tail, *network.head])
        assert all(len(cells(c)) == network.node_count for c in network.node_attributes.values())
    assert 0 < loaded < 300
