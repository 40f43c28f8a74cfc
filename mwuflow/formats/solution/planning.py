"""Failures and upgrades as JSON values."""

from typing import Any

from mwuflow.formats.json_text import finite
from mwuflow.formats.solution.concurrent import concurrent_record
from mwuflow.formats.solution.record import answer_record
from mwuflow.maxflow.result import FlowResult
from mwuflow.multicommodity.result import ConcurrentResult
from mwuflow.planning.failing.result import Failures
from mwuflow.planning.upgrades.result import Upgrade
from mwuflow.tabular import names_nodes


def failures_record(found: Failures) -> dict[str, Any]:
    ranking = map(_row, found.ranking)
    return {"intact": _answer(found.intact), "solves": found.solves, "ranking": ranking}


def upgrade_record(plan: Upgrade) -> dict[str, Any]:
    names = "cost lower_bound value upper_bound target budget gap exact solved_by stopped"
    record = {name: finite(getattr(plan, name)) for name in names.split()}
    return record | {"added": map(_row, plan.additions), "after": _answer(plan.after)}


def _answer(result: FlowResult | ConcurrentResult) -> dict[str, Any]:
    return answer_record(result) if isinstance(result, FlowResult) else concurrent_record(result)


def _row(row: Any) -> dict[str, Any]:
    return {k: str(cell) if names_nodes(k) else finite(cell) for k, cell in row._asdict().items()}
