import os
import signal
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import skyrelay

GRID = {"fleet.uavs": range(1, 5), "fleet.refuel": [2, 6, -1]}


@pytest.fixture
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        yield client


def files(folder):
    found = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in found}


class Killing(Executor):
    """Kills the worker that takes the sixth parcel, in the middle of that parcel."""

    def __init__(self, client):
        self.pool, self.parcels = client.get_executor(), iter(range(1000))

    def submit(self, work, *arguments):
        def die_once(mark):
            if not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return work(*arguments)

        if next(self.parcels) == 5:
            return self.pool.submit(die_once, Path("killed").absolute())
        return self.pool.submit(work, *arguments)


@pytest.mark.filterwarnings("ignore:.* cells failed")
def test_a_sweep_on_dask_gives_the_same_bytes_even_if_a_worker_is_killed(client):
    for folder, executor in {
        "local": None,
        "dask": client,
        "kill": Killing(client),
    }.items():
        skyrelay.sweep(
            "line", GRID, "greedy", horizon=20_000, out=folder, executor=executor
        )
    assert Path("killed").exists()
    assert len(files("local")) > 8
    assert files("local") == files("dask") == files("kill")


def test_a_comparison_on_dask_gives_the_same_bytes(client):
    settings = '{"version": 1, "kind": "policy", "policy": "sarsa", "settings": {"steps": 1e5}}'
    Path("brief.json").write_text(settings)
    policies = ["mdp", "brief.json", lambda uav: uav.greedy]
    for folder, executor in {"local": None, "dask": client}.items():
        run = {
            "horizon": 150_000,
            "replications": 2,
            "out": folder,
            "executor": executor,
        }
        skyrelay.compare("line", policies, customers=True, **run)
    assert files("local") == files("dask")


def test_any_executor_will_do_for_a_pipeline_or_a_search():
    with ThreadPoolExecutor(2) as pool:
        for call in (
            lambda **more: skyrelay.compare("pipeline-4", ["rollout", "index"], **more),
            lambda **more: skyrelay.sweep(
                "line",
                None,
                "greedy",
                goal="90%<5",
                set={"limits": None},
                horizon=2000,
                **more,
            ),
        ):
            assert call(replications=9, executor=pool).json == call(replications=9).json


def test_a_workers_exception_reaches_the_caller(client):
    with pytest.raises(ZeroDivisionError):
        skyrelay.compare("line", lambda uav: 1 / 0, optimum="never", executor=client)
