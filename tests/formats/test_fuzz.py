"""Damaged files give a sound network or an InputError. Interpreted, a stray index would raise."""

import random

import pytest

from mwuflow.errors import InputError
from mwuflow.network.columns import numeric_names

SAMPLES = {
    "net.tntp": b"<NUMBER OF NODES> 3\n<FIRST THRU NODE> 2\n<NUMBER OF LINKS> 2\n"
    b"<END OF METADATA>\n~ tail head capacity b c ;\n1\t2\t5\t\t1\t;\n2 3 2.5 4 1;\n",
    "net.graph": b"% note\n3 3 11\n1 2 5 2 6\n1 1 6 1 5 3 7\n4 2 7\n",
    "net.mtx": b"%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 5\n2 3 2.5\n1 3 70\n",
    "dense.mtx": b"%%MatrixMarket matrix array real symmetric\n2 2\n0\n2.5\n70\n",
    "net.json": b"""{"directed": true, "multigraph": false, "nodes": [{"id": 1}, {"id": [2]}],
        "links": [{"source": 1, "target": [2], "capacity": 2.5}]}""",
    "net.gml": b"""Creator "x" graph [ directed 1 # note
        node [ id 1 label "a &amp; b" graphics [ x 1.5 fill #fff ] ] node [ id 2 label 007 ]
        edge [ source 1 target 2 capacity 1e-3 ] edge [ source 2 target 1 capacity 4 w 2 ] ]""",
    "net.max": b"c note\np max 3 3\nn 1 s\nn 3 t\na 1 2 5\na 2 3 2.5\na 1 3 70\n",
}
PIECES = [
    *b"{ } , ; ~ % < > \\ null".split(),
    *b'[ ] [] " # - . 0 1.5 1e999 nan inf \xff \xc3\xa9 \xc2\xa0 \x00 &#0; a n p'.split(),
    *(b" ", b"\n", b"", b" id ", b" label ", b" node ", b" edge ", b"9" * 25, b"9" * 400),
]


def mutated(sample, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(sample) + 1)
        removed = rng.choice([0, 0, 1, 1, 2, 6, len(sample)])
        sample = sample[:at] + rng.choice(PIECES) + sample[at + removed :]
    return sample


@pytest.mark.usefixtures("both_ways")
@pytest.mark.parametrize("name", SAMPLES)
def test_only_input_errors_escape(load, name):
    rng, loaded = random.Random(0), 0
    for _ in range(500):
        try:
            network = load(mutated(SAMPLES[name], rng), name)
            numeric_names(network.node_attributes)
            network.checked()
        except InputError as error:
            assert error.file.endswith(name)
            continue
        loaded += 1
        assert all(0 <= node < network.node_count for node in [*network.tail, *network.head])
        assert len(network.capacity) == network.edge_count
    assert 0 < loaded < 500
