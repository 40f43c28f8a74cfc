"""Problems of other kinds than the yardstick's: ordinary ones, and hostile ones.

Capacities may be floats or infinite here.
"""

from collections.abc import Callable

import numpy as np

from benchmarks.families import Problem, _lattice


def _problem(nodes, tail, head, cap, back, sources, sinks) -> Problem:
    """Merge the sources into one new node and the sinks into another."""
    name = np.arange(nodes)
    name[sources], name[sinks] = nodes, nodes + 1
    back = np.zeros_like(cap) if back is None else back
    return Problem(nodes + 2, name[tail], name[head], cap, back, nodes, nodes + 1)


def _with_links(nodes, tail, head, cap, back, pull) -> Problem:
    """Tie nodes with a positive pull to the source, and those with a negative one to the sink."""
    own = np.arange(nodes)
    tail = np.concatenate([tail, np.where(pull > 0, nodes, own)])
    head = np.concatenate([head, np.where(pull > 0, own, nodes + 1)])
    cap, back = np.concatenate([cap, np.abs(pull)]), np.concatenate([back, 0 * pull])
    return Problem(nodes + 2, tail, head, cap, back, nodes, nodes + 1)


def open_pit(edges: int, seed: int) -> Problem:
    """Closure: a block of ore can be dug only with the three above it, along infinite arcs."""
    rng = np.random.default_rng(seed)
    depth = max(2, round((edges / 12) ** 0.5))
    ids = np.arange(depth * 3 * depth).reshape(depth, -1)
    tail = np.concatenate([ids[1:], ids[1:, 1:], ids[1:, :-1]], axis=None)
    head = np.concatenate([ids[:-1], ids[:-1, :-1], ids[:-1, 1:]], axis=None)
    profit = rng.integers(0, 600, ids.size) * (rng.random(ids.size) < 0.15) - 45
    return _with_links(ids.size, tail, head, np.full(len(tail), np.inf), 0 * tail, profit)


def projects(edges: int, seed: int) -> Problem:
    """Closure on a random acyclic graph of prerequisites."""
    rng = np.random.default_rng(seed)
    n = max(2, edges // 3)
    head, tail = np.sort(rng.integers(0, n, (2, 2 * n)), axis=0)
    return _with_links(n, tail, head, np.full(2 * n, np.inf), 0 * tail, rng.integers(-99, 100, n))


def matching(edges: int, seed: int) -> Problem:
    """Bipartite matching, three candidates a node on average."""
    rng = np.random.default_rng(seed)
    half = max(1, edges // 5)
    tail, head = rng.integers(0, half, (2, 3 * half))
    return _with_links(
        2 * half, tail, head + half, 1 + 0 * tail, 0 * tail, np.repeat([1, -1], half)
    )


def transport(edges: int, seed: int) -> Problem:
    """Depots with stock, each serving nearby shops over roads without a limit."""
    rng = np.random.default_rng(seed)
    half = max(2, edges // 6)
    tail = np.repeat(np.arange(half), 4)
    head = half + (tail + rng.integers(-9, 10, len(tail))) % half
    pull = rng.uniform(1, 100, 2 * half) * np.repeat([1, -1], half)
    return _with_links(2 * half, tail, head, np.full(len(tail), np.inf), 0.0 * tail, pull)


def _random(degree: float, directed: bool, decades: int = 0):
    def make(edges: int, seed: int) -> Problem:
        rng = np.random.default_rng(seed)
        n = max(4, int(edges / degree))
        tail, head = rng.integers(0, n, (2, edges))
        cap, k = _capacities(rng, edges, decades), max(1, n // 20)
        back = None if directed else cap
        return _problem(n, tail, head, cap, back, np.arange(k), np.arange(k, 2 * k))

    return make


def _capacities(rng, count: int, decades: int) -> np.ndarray:
    return 10 ** rng.uniform(0, decades, count) if decades else rng.integers(1, 1001, count)


def _chains(directed: bool):
    def make(edges: int, seed: int) -> Problem:
        rng = np.random.default_rng(seed)
        ids = np.arange(3 * max(2, edges // 3)).reshape(3, -1)
        tail, head = ids[:, :-1].ravel(), ids[:, 1:].ravel()
        cap = rng.integers(100, 100_000, len(tail))
        return _problem(ids.size, tail, head, cap, None if directed else cap, ids[:, 0], ids[:, -1])

    return make


def stars(edges: int, seed: int) -> Problem:
    """A few hubs, with every other node joined to two of them. Two hubs are the terminals."""
    rng = np.random.default_rng(seed)
    hubs, leaves = 8, max(1, edges // 2)
    tail, head = hubs + np.repeat(np.arange(leaves), 2), rng.integers(0, hubs, 2 * leaves)
    cap = rng.integers(1, 1001, len(tail))
    return _problem(hubs + leaves, tail, head, cap, cap, [0], [1])


def _one_way_grid(decades: int):
    def make(edges: int, seed: int) -> Problem:
        rng = np.random.default_rng(seed)
        ids, tail, head = _lattice(edges, 2)
        flip = rng.random(len(tail)) < np.where(head - tail == 1, 0.5, 0.2)
        tail, head = np.where(flip, head, tail), np.where(flip, tail, head)
        cap = _capacities(rng, len(tail), decades)
        return _problem(ids.size, tail, head, cap, None, ids[0], ids[-1])

    return make


def spread_layers(edges: int, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    depth = int(rng.integers(4, 30))
    width = max(2, edges // (3 * depth))
    tail = np.repeat(np.arange(width * depth), 3)
    head = (tail // width + 1) * width + rng.integers(0, width, len(tail))
    first, cap = np.arange(width), _capacities(rng, len(tail), 12)
    return _problem(width * (depth + 1), tail, head, cap, None, first, first + width * depth)


ORDINARY: dict[str, Callable[[int, int], Problem]] = {
    "open_pit": open_pit,
    "projects": projects,
    "matching": matching,
    "transport": transport,
    "digraph": _random(4, directed=True),
    "sparse_digraph": _random(1.5, directed=True),
    "islands": _random(0.7, directed=False),
    "chains": _chains(directed=False),
    "one_way_chains": _chains(directed=True),
    "stars": stars,
    "one_way_grid": _one_way_grid(0),
}
HOSTILE: dict[str, Callable[[int, int], Problem]] = {
    "spread_digraph": _random(4, directed=True, decades=12),
    "spread_layers": spread_layers,
    "spread_grid": _one_way_grid(12),
}
