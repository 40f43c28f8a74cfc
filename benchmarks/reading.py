"""Time and peak memory of loading a file, beside networkx or pyarrow: each in its own process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

_CHILD = """
import resource, sys, time
{imports}
load = lambda path: {load}
load(sys.argv[2])
start = time.perf_counter()
load(sys.argv[1])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.perf_counter() - start, peak / 1024)
"""
OURS = "import mwuflow", "mwuflow.read(path, directed=True).checked()"


def _arrow(delimiter: str) -> tuple[str, str]:
    options = "csv.ReadOptions(skip_rows=1, autogenerate_column_names=True)"
    return (
        "from pyarrow import csv",
        f"csv.read_csv(path, {options}, csv.ParseOptions(delimiter={delimiter!r}))",
    )


# Extension: opening, a node, an edge, closing, and the peer.
FILES = {
    "gml": (
        "graph [ directed 1 multigraph 1\n",
        'node [ id {0} label "n{0}" ]\n',
        "edge [ source {} target {} capacity {} ]\n",
        "]\n",
        ("import networkx", "networkx.read_gml(path)"),
    ),
    "graphml": (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n<key id="c" for="edge" '
        'attr.name="capacity" attr.type="int"/>\n<graph edgedefault="directed">\n',
        '<node id="{}"/>\n',
        '<edge source="{}" target="{}"><data key="c">{}</data></edge>\n',
        "</graph></graphml>\n",
        ("import networkx", "networkx.read_graphml(path)"),
    ),
    "max": ("p max {nodes} {edges}\n", "", "a {} {} {}\n", "", _arrow(" ")),
    "edgelist": ("# a list\n", "", "{} {} {}\n", "", _arrow(" ")),
    "csv": ("source,target,capacity\n", "", "{},{},{}\n", "", _arrow(",")),
}


def write(path: Path, edges: int) -> Path:
    opening, node, edge, closing, _ = FILES[path.suffix[1:]]
    nodes, rng = edges // 4, np.random.default_rng(0)
    with path.open("w") as stream:
        stream.write(opening.format(nodes=nodes, edges=edges))
        stream.writelines(map(node.format, range(1, nodes + 1)))
        for done in range(0, edges, 100_000):
            rows = rng.integers(1, [nodes + 1, nodes + 1, 1001], (min(100_000, edges - done), 3))
            stream.writelines(map(edge.format, *rows.T.tolist()))
        stream.write(closing)
    return path


def _measure(program: tuple[str, str], path: Path, warm_up: Path) -> list[float]:
    code = _CHILD.format(imports=program[0], load=program[1])
    return list(
        map(float, subprocess.check_output([sys.executable, "-c", code, path, warm_up]).split())
    )


def rows(edges: int, extensions: list[str], with_peer: bool) -> Iterator[tuple[str, dict]]:
    for extension in extensions:
        with tempfile.TemporaryDirectory() as folder:
            paths = [
                write(Path(folder, f"{size}.{extension}"), size) for size in (edges, edges // 25)
            ]
            _measure(OURS, paths[1], paths[1])  # so that compiling is not counted
            seconds, peak = _measure(OURS, *paths)
            row = {"mwuflow, s": seconds, "Peak MB": peak}
            if with_peer:
                seconds, peak = _measure(FILES[extension][-1], *paths)
                row |= {"Peer, s": seconds, "Peer's peak MB": peak}
        yield extension, row


if __name__ == "__main__":
    import argparse

    from benchmarks.measure import print_table

    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("extensions", nargs="*", default=list(FILES), help=", ".join(FILES))
    parser.add_argument("--edges", type=float, default=1e6)
    parser.add_argument("--alone", action="store_true", help="skip the peers")
    args = parser.parse_args()
    print_table(rows(int(args.edges), args.extensions, not args.alone))
