"""The sizes and budgets that decide how fast an answer comes. None of them can make it wrong.

Budgets count work and never time, so that answers repeat. A *pass* is as much work as looking at
each node and arc once. Tests shrink these numbers, so that small graphs act like large ones.
"""

from dataclasses import dataclass


@dataclass
class Tuning:
    # Which stages run.
    small_edges: int = 20_000  # below this Hedge runs to eps, and the crossover has no budget
    pair_from: int = 200  # edges; below that, looking for opposite arcs costs more than it saves

    # Presolve.
    tied_share: float = 0.1  # terminal edges for each node, from which paths count as short
    closure_degree: float = 16  # arcs at a node, from which a one-way graph is left to pseudoflow
    flat_depth: float = 0.25  # depth over √nodes, from which a graph is flat like an image
    weak_share: float = 0.03  # of edges far under the median, which hints at a thin cut
    weak_ratio: int = 30  # how far
    chain_degree: float = 2.2  # arcs at a node, below which a graph is mostly chains
    far_apart: float = 1 / 16  # of all nodes: the distance in memory that makes an edge scattered
    tree_passes: float = 20  # of the search trees, before pseudoflow takes over
    thin_tree_passes: float = 40  # in a flat graph with a thin cut
    one_way_tree_passes: float = 6
    pseudoflow_passes: float = 70  # before boosting takes over
    one_way_passes: float = 300  # the same in a shallow one-way graph, which boosting is slow on
    least_steps: int = 5_000_000  # of pseudoflow: boosting is not worth starting for less
    relabel_passes: float = 2  # in which pseudoflow must get nearer to a deficit, or label anew
    roomy_leap: float = 200  # between the edges that are contracted and the next roomiest
    roomy_share: float = 0.25  # of the edges, for contracting to be worth a pass

    # Boosting.
    steps: int = 5  # electrical flows in a round
    kappa: tuple[float, float, float] = (0.15, 0.5, 0.01)  # at first, its decay, and its floor
    careful_from: tuple[int, int] = (5, 8)  # the round, on wild graphs and on others
    careful_steps: int = 12
    near: float = 3  # times eps: a cut that fell by less is settling, and such a gap nearly closed
    most_mended: float = 400  # times eps: the widest gap that balancing may bring near eps
    patience: int = 40  # rounds in which the gap must close by a tenth
    classic_patience: int = 2000
    classic_eta: float = 1.0  # for losses between 0 and 1
    finest_gap: float = 1e-6  # that float32 can reach

    # Handing over, on graphs that are not small.
    handover_gap: float = 0.01  # that boosting aims for when eps is 0
    busy_share: float = 0.3  # of all capacity in use; with less the cut is thin, and easy to finish
    most_rounds: int = 10
    crossover_passes: float = 10  # once boosting has reached eps
    crossover_steps: int = 250_000_000  # but at least so many

    # Many demands. A warm search starts from the answer to a like question.
    first_eta: tuple[float, float] = (3.0, 15.0)  # cold, and warm
    eta_growth: float = 1.5
    settled: float = 0.7  # of the gap: the most that detours may account for when η rises
    batches: int = 16  # of origins, in a sweep
    hope: float = 2  # times eps: the gap, by the newest prices, from which the end is near
    proof_rounds: tuple[int, int] = (8, 2)  # between two bounds: before that, and after
    shift_passes: int = 6
    shift_margin: float = 0.1  # of the gap, times the mean distance: too little to shift flow for
    path_patience: int = 3000  # rounds in which the gap must close by a hundredth

    # Their crossover. A pair is for growth, and for an upgrade.
    path_rounds: int = 200  # after which it takes over, whatever the gap
    sparse_rounds: int = 30  # an upgrade's starts from no later a routing: those have more paths
    watched_load: tuple[float, float] = (0.95, 0.3)  # from which a lane is in the linear program
    program_darts: tuple[int, int] = (2_000_000, 600_000)  # in all paths, for it to run unasked
    program_entries: int = 200_000  # of all its programs, once the gap is within eps
    simplex_entries: int = 20_000  # from which the interior-point method is faster

    # Cost scaling.
    cost_bits: int = 4  # by which each phase divides ε
    cost_relabels: float = 2  # for each node, between two updates of all prices
    cost_ranks: int = 4  # for each node: how many steps of ε such an update looks ahead

    # Dividing the work.
    stretch: int = 4_000_000  # steps between two looks at the clock
    part_edges: int = 100_000  # the least work that is worth a thread in a pass over the edges
    group_work: int = 15_000  # origins times darts that are worth a task
    block_edges: int = 200_000  # and that is worth a block of its own
    most_blocks: int = 8
    seam_share: float = 0.2  # the most edges that may run between the Laplacian's blocks
    split_edges: int = 150_000  # a multigrid level below one with fewer is a single block
    huge_level: int = 1_500_000  # edges of a level that needs smoothing both ways


TUNING = Tuning()
