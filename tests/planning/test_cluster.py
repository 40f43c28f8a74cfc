import subprocess
import sys

import networkx as nx
import pytest

import mwuflow
from mwuflow.cli import main

distributed = pytest.importorskip("distributed")

GRAPH = nx.gnm_random_graph(10, 40, seed=1, directed=True)


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def networks_held(client):
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    return [sum(name.startswith("mwuflow") for name in names) for names in plugins.values()]


def test_each_worker_holds_one_copy_until_the_end(client):
    held = []
    found = mwuflow.failures(
        GRAPH, 0, 9, executor=client, callback=lambda *_: held.append(networks_held(client))
    )
    assert found.solves and found.ranking == mwuflow.failures(GRAPH, 0, 9).ranking
    assert held == [[1, 1]] * (found.solves + 1)
    assert networks_held(client) == [0, 0]


def test_the_command_takes_an_address(client, tmp_path, capsys):
    (tmp_path / "g.csv").write_text("from,to,capacity\na,b,3\nb,c,2\n")
    address = client.scheduler.address
    with pytest.raises(SystemExit) as ending:
        main(["pairs", str(tmp_path / "g.csv"), "--undirected", "--scheduler", address])
    assert ending.value.code == 0
    assert "3 pairs from 2 solves" in capsys.readouterr().out


def test_losing_a_worker_loses_no_answer(client):
    process = client.cluster.workers[0].process.process._process

    def kill_a_worker(done, total):
        if done == 1:
            process.kill()

    flows = mwuflow.max_flows(GRAPH, executor=client, callback=kill_a_worker)
    assert list(flows) == list(mwuflow.max_flows(GRAPH))
    process.join(30)
    assert not process.is_alive()


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1"])
def test_a_malformed_address_is_bad_input(address):
    with pytest.raises(mwuflow.InputError, match="scheduler"):
        mwuflow.max_flows(GRAPH, scheduler=address)


def test_sigterm_takes_the_network_off_the_cluster(client):
    program = f"""
import os, networkx, mwuflow
end = lambda *_: os.kill(os.getpid(), 15)
mwuflow.max_flows(networkx.path_graph(3), scheduler={client.scheduler.address!r}, callback=end)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -15
    assert not any(networks_held(client))
