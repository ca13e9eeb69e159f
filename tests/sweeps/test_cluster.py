"""A real Dask scheduler and two worker processes, all on 127.0.0.1."""

import subprocess
import sys

import pytest
from distributed import Client, LocalCluster

import fracas
from fracas.sweeps import cluster as clusters
from fracas.sweeps.cluster import cluster

VARY = {"stacks.B.fuel": range(1, 5), "solar": range(-2, 3)}


@pytest.fixture
def scheduler():
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None) as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        flags = [
            "--host",
            "127.0.0.1",
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [subprocess.Popen([*command, *flags], stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with Client(local, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            yield local.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_an_empty_or_stopped_cluster_is_a_short_message(monkeypatch):
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None) as local,
        cluster(local.scheduler_address) as executor,
    ):
        monkeypatch.setattr(clusters, "PATIENCE_SECONDS", 0.5)
        with pytest.raises(fracas.BadInput, match="no workers"):
            fracas.sweep("raid-over-ceres", VARY, jobs=executor)
        local.close()
        with pytest.raises(fracas.BadInput, match="has stopped"):
            fracas.sweep("raid-over-ceres", VARY, jobs=executor)


def test_a_cluster_gives_the_same_results_even_if_a_worker_dies(scheduler, cli):
    address, (doomed, _) = scheduler
    killed_at = []

    def kill_one_part_way(share):
        if share > 0.2 and not killed_at:
            killed_at.append(share)
            doomed.kill()

    with cluster(address) as executor:
        spread = fracas.sweep("raid-over-ceres", VARY, trials=200, seed=1, jobs=executor, progress=kill_one_part_way)
    assert killed_at[0] < 0.5
    assert spread == fracas.sweep("raid-over-ceres", VARY, trials=200, seed=1)

    command = "sweep", "raid-over-ceres", "--vary", "solar=0..2", "--trials", 100, "--seed", 1, "--json"
    assert cli(*command, "--cluster", address).json() == cli(*command).json()
