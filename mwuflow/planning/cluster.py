"""Solving on a Dask cluster. This module needs the extra `cluster`."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from mwuflow.errors import InputError
from mwuflow.network.network import Network
from mwuflow.planning.questions import Answer, Question, answer_each

CONNECT_SECONDS = 10


class HeldNetwork(WorkerPlugin):
    """The scheduler gives a plugin once to each worker, also to those that join later.

    Scattered data would be lost for good with the last worker that held it.
    """

    def __init__(self, network: Network) -> None:
        self.network = network


def connect(address: str) -> Client:
    if not (isinstance(address, str) and address.strip()):  # Client would start a cluster
        raise InputError(f"the scheduler must be an address like tcp://HOST:8786, not {address!r}")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None


@contextmanager
def on_cluster(
    client: Client, network: Network
) -> Iterator[Callable[[Sequence[Question]], Future[list[Answer]]]]:
    """Yields a function that submits questions. The workers drop the network afterwards."""
    name = f"mwuflow-{uuid.uuid4().hex}"
    executor = client.get_executor(pure=False)
    try:
        client.register_plugin(HeldNetwork(network), name=name)
        yield partial(executor.submit, _answer_on_worker, name)
    except ImportError as error:
        raise InputError(f"install mwuflow on the scheduler and every worker: {error}") from None
    except (KilledWorker, CancelledError) as error:
        cause = str(error) or "its scheduler is gone, or cancelled the tasks"
        raise ConnectionError(f"the cluster could not finish the work: {cause}") from error
    finally:
        with suppress(OSError, ValueError, RuntimeError):  # the cluster may be gone
            executor.shutdown(wait=False)
            client.unregister_worker_plugin(name)


def _answer_on_worker(name: str, questions: Sequence[Question]) -> list[Answer]:
    held = get_worker().plugins[name]
    assert isinstance(held, HeldNetwork)
    return answer_each(held.network, questions)
