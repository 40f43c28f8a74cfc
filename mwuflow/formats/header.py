"""Checks on the counts that a file declares, before anything that large is made."""

from mwuflow.formats.text import CUT_SHORT, Text
from mwuflow.network.network import MAX_NODES

MAX_UNUSED_NODES = 10_000_000


def check_counts(text: Text, offset: int, nodes: int, edges: int, edges_found: int) -> None:
    """`nodes` and `edges` are what the header at `offset` declares."""
    if edges_found < edges:
        cause = f"the header declares {edges:,} edges but the file holds {edges_found:,}"
        raise text.error(f"{cause}: correct the count, {CUT_SHORT}", offset)
    limit = min(MAX_NODES, 2 * edges_found + MAX_UNUSED_NODES)
    if nodes > limit:
        raise text.error(
            f"the header declares {nodes:,} nodes, and the limit for {edges_found:,} edges is "
            f"{limit:,}: correct the count, or number the nodes without gaps",
            offset,
        )
