"""Handing questions to an executor, and collecting the answers in order."""

import numbers
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import ExitStack, contextmanager
from typing import Any

from mwuflow.compiled.threads import Pool, cores
from mwuflow.errors import InputError
from mwuflow.extras import require
from mwuflow.maxflow.front_door import quickest
from mwuflow.network.network import Network
from mwuflow.planning.questions import Answer, Question, Refused, answer_each, slim
from mwuflow.signals import tidy_when_terminated

Submit = Callable[[Sequence[Question]], Future[list[Answer]]]
Ask = Callable[[Sequence[Question]], list[Answer]]
Report = Callable[[int, int], object]  # solves done, and solves in all

_MOST_TASKS = 256  # a process pool copies the graph for each task
_MOST_LOCAL_TASKS = 20_000  # short tasks keep progress smooth and Ctrl-C prompt
_FAILURES_IN_A_TASK = 20_000


class Workers:
    """Where the solves run: on local threads, an executor, or a Dask cluster."""

    def __init__(self, count: int | None, executor: Any, scheduler: str | None) -> None:
        if sum(choice is not None for choice in (count, executor, scheduler)) > 1:
            raise InputError("choose only one of workers, a scheduler or an executor")
        if not (count is None or (isinstance(count, numbers.Integral) and count >= 1)):
            raise InputError(f"workers must be 1 or more, not {count!r}")
        if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
            raise InputError(f"the executor must be an Executor or a Dask Client, not {executor!r}")
        if scheduler is not None:
            require("distributed", "cluster")
        self._count, self._executor, self._scheduler = count, executor, scheduler

    @contextmanager
    def holding(self, network: Network, solves: int, report: Report | None) -> Iterator[Ask]:
        """Yields a function that answers questions about the network, `solves` of them in all."""
        done = 0
        most_tasks = _MOST_TASKS if self._executor or self._scheduler else _MOST_LOCAL_TASKS

        def ask(questions: Sequence[Question]) -> list[Answer]:
            nonlocal done
            size = len(questions) // most_tasks + 1
            if questions and questions[0].failed is not None:  # a task starts with a cold solve
                size = max(size, min(network.edge_count // 50, _FAILURES_IN_A_TASK))
            tasks: list[Future[list[Answer]]] = []
            try:
                for start in range(0, len(questions), size):
                    tasks.append(submit(questions[start : start + size]))
                for task in as_completed(tasks):
                    done += len(task.result())
                    if report:
                        report(done, solves)
            except Refused as refusal:
                _refuse_by_name(network, *refusal.args)
                raise
            finally:
                for task in tasks:
                    task.cancel()
            return [answer for task in tasks for answer in task.result()]

        with ExitStack() as stack:
            submit = self._start(slim(network), stack)
            if report:
                report(0, solves)
            yield ask

    def _start(self, network: Network, stack: ExitStack) -> Submit:
        distributed = sys.modules.get("distributed")  # whoever holds a Client has imported it
        has_client = distributed and isinstance(self._executor, distributed.Client)
        if has_client or self._scheduler is not None:
            from mwuflow.planning.cluster import connect, on_cluster

            stack.enter_context(tidy_when_terminated())
            client: Any = self._executor
            if self._scheduler is not None:
                client = stack.enter_context(connect(self._scheduler))
            return stack.enter_context(on_cluster(client, network))
        executor: Any = self._executor
        if executor is None:
            executor = stack.enter_context(Pool(self._count or cores()))
        return lambda questions: executor.submit(answer_each, network, questions)


def _refuse_by_name(network: Network, question: Question) -> None:
    """Ask again here, where the error can name the nodes."""
    try:
        quickest(network, question.sources, question.sinks, question.eps)
    except InputError as error:
        raise error from None
