"""Pictures of a planner's answers: an upgrade, failures, and the weakest cut."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mwuflow.maxflow.result import FlowResult
from mwuflow.planning.failing.result import Failures
from mwuflow.planning.upgrades.result import Upgrade
from mwuflow.plot.files import File
from mwuflow.plot.pictures import check_kind, network, scene_of, short

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WORST = 5  # failures that are highlighted


def upgrade(
    plan: Upgrade, file: File | None = None, *, title: str = "", unit: str = ""
) -> "Figure":
    """The upgraded network and its flow, with what each edge gains."""
    check_kind(plan, Upgrade, "upgrade")
    notes = {row.edge: f"+{short(row.added, unit)}" for row in plan.additions}
    scene = replace(scene_of(plan.after), highlight=plan.added > 0, highlight_name="Upgraded")
    reached = f"a flow of {short(plan.value, unit)}"
    if not isinstance(plan.after, FlowResult):
        reached = f"{short(plan.value)} times the demands"
    facts = f"A cost of {short(plan.cost)} allows {reached}"
    return network(replace(scene, notes=notes), file, title=title, facts=facts)


def failures(
    found: Failures, file: File | None = None, *, title: str = "", unit: str = ""
) -> "Figure":
    """Each edge coloured by the harm that its failure does, with the worst failures marked."""
    check_kind(found, Failures, "failures")
    graph, whole = found.network, (getattr(found.intact, "rest", None) or found.intact).value
    harm, lit, nodes = np.zeros(graph.edge_count), np.zeros(graph.edge_count, bool), []
    notes: dict[int, str] = {}
    for rank, row in enumerate(row._asdict() for row in found.ranking):
        if "lost" in row:
            share, note = row["lost"] / whole, f"−{short(row['lost'], unit)}"
        else:
            share = 1 - (1 - (cut_off := row["cut_off"])) * min(1, row["multiple"] / whole)
            note = f"{cut_off:.1%} cut off" if cut_off else f"{row['multiple']:.3g}× left"
        edges = [row[key] for key in ("edge", "other_edge") if key in row]
        harm[edges] = np.maximum(harm[edges], share)
        if rank < (1 if "other_edge" in row or "other_node" in row else WORST):
            lit[edges] = True
            nodes += [graph.nodes.index(row[key]) for key in ("node", "other_node") if key in row]
            notes |= dict.fromkeys(edges, note)
    pairs = any(field.startswith("other_") for field in found.fields)
    scene = replace(scene_of(found.intact), highlight=lit, highlight_nodes=nodes, notes=notes)
    scene = replace(scene, highlight_name="Worst pair" if pairs else "Worst failures")
    if "edge" in found.fields:
        name = "Lost with\nits pair" if pairs else "Lost if it fails"
        scene = replace(scene, utilisation=harm, shade_name=name, direction=None)
    facts = f"Failures, from a flow of {short(whole, unit)}"
    if not isinstance(found.intact, FlowResult):
        facts = f"Failures, from {short(whole)} times the demands"
    return network(scene, file, title=title, facts=facts)


def weakest(
    result: FlowResult, file: File | None = None, *, title: str = "", unit: str = ""
) -> "Figure":
    """The cut of `weakest_cut`, and the nodes on its smaller side."""
    check_kind(result, FlowResult, "weakest_cut")
    smaller = min((np.flatnonzero(side) for side in (~result.side, result.side)), key=len)
    notes = {edge.edge: short(edge.capacity, unit) for edge in result.cut}
    marks = {"Smaller side": smaller.tolist()}
    scene = replace(scene_of(result), utilisation=None, direction=None, marks=marks, notes=notes)
    return network(scene, file, title=title, facts=f"Weakest cut {short(result.value, unit)}")
