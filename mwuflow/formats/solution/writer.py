"""The saved solution: a JSON file with all that is needed to recheck an answer.

Files of every released version must stay readable. A change of meaning needs a new version.
"""

from collections import Counter
from typing import Any, TextIO

import mwuflow
from mwuflow.errors import InputError
from mwuflow.formats.digits import unlimited_digits
from mwuflow.formats.json_text import write_json
from mwuflow.formats.solution.record import amounts_record, answer_record, by_name
from mwuflow.maxflow.result import FlowResult
from mwuflow.network.network import Network
from mwuflow.network.nodes import FileNodes

KIND, ROUTING_KIND = "mwuflow-solution", "mwuflow-concurrent-flow"
VERSIONS = 1, 2
NODE_NUMBERS = "supply", "demand", "prices", "tolls"  # of version 2, each without its zeros


def write_solution(stream: TextIO, result: FlowResult) -> None:
    names = distinct_names(network := result.network)
    columns = names[network.tail], names[network.head], result.flow
    rows = zip(*(column.tolist() for column in columns), strict=True)
    terms = _terms(result)
    record = {
        "format": KIND,
        "version": 2 if terms else 1,
        "written_by": mwuflow.__version__,
        "reading": reading_options(network),
        "node_count": network.node_count,
        "eps": float(result.eps),
        "stopped": result.stopped,
        **answer_record(result),
        **terms,
        "source_side": names[result.side].tolist(),
        "edges": ({"tail": tail, "head": head, "flow": flow} for tail, head, flow in rows),
    }
    write_json(stream, record)


def distinct_names(network: Network) -> Any:
    names = network.nodes.boxed(as_text=True)
    for name, uses in Counter(names).most_common(1):
        if uses > 1:
            raise InputError(f"{uses} nodes are called {name!r} as text: rename them to save this")
    return names


def _terms(result: FlowResult) -> dict[str, Any]:
    """What version 2 adds. A plain question has none of it."""
    if result.supply is result.demand is result.network.lower is result.cost is None:
        return {}
    terms = amounts_record(result)
    for key in NODE_NUMBERS:
        numbers = getattr(result, key)
        terms[key] = None if numbers is None else by_name(result, numbers, numbers.nonzero()[0])
    return terms


@unlimited_digits()
def reading_options(network: Network) -> dict[str, Any]:
    """The options of `read` that give this network again."""
    rule, terms = network.capacity_rule, {"lower": network.lower_name, "cost": network.cost_name}
    return {
        "format": None,
        "columns": None,
        "by_id": isinstance(network.nodes, FileNodes) and network.nodes.labels is None,
        "capacity": None if rule.unit else rule.name,
        "default_capacity": None if rule.unit or rule.default is None else str(rule.default),
        "unit": rule.unit,
        "node_capacity": network.node_limits,
        "directed": None,
        **{option: name for option, name in terms.items() if name is not None},
        **network.reading,
    }
