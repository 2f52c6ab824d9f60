"""Results do not depend on the workers: threads, processes, and a Dask cluster that loses one."""

import logging
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import click
import pytest
from click.testing import CliRunner

import exactpath as ep
from exactpath.cli import workers
from tests.support import run, run_json
from tests.tuning.families import planted_family, write_folder

INSTANCES = planted_family(1, 3, 6, 3)
BOX = (0, 99), (1, 99)
BOX_FLAGS = "--lambda2", "0,99", "--gap", "1e-1", "--grid", 4
VICTIM = "victim"
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster(NamedTuple):
    client: object
    process: subprocess.Popen  # the worker named VICTIM


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback: one in this process, and a ``dask worker``."""
    distributed = pytest.importorskip("distributed")
    dask = pytest.importorskip("dask")
    with ExitStack() as stack:
        # Otherwise the idle worker could take the task that is meant for the victim.
        stack.enter_context(dask.config.set({"distributed.scheduler.work-stealing": False}))
        scheduler = distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            processes=False,
            host="127.0.0.1",
            protocol="tcp://",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            local_directory=str(tmp_path_factory.mktemp("dask")),
        )
        stack.enter_context(scheduler)
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address, *LOOPBACK]
        command += ["--no-nanny", "--nthreads", "1", "--name", VICTIM]
        command += ["--local-directory", tmp_path_factory.mktemp("dask")]
        process = stack.enter_context(subprocess.Popen(command))
        stack.callback(process.kill)
        client = stack.enter_context(distributed.Client(scheduler, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield Cluster(client, process)


@pytest.fixture(scope="module")
def alone():
    return ep.tune(INSTANCES, *BOX)


class Killing(Executor):
    """Passes tasks to the cluster, and kills the worker that is running the one numbered ``at``."""

    def __init__(self, cluster, marker, at):
        self.process, self.marker, self.left = cluster.process, marker, at
        self.executor = cluster.client.get_executor(pure=False)
        self.pinned = cluster.client.get_executor(
            pure=False, workers=[VICTIM], allow_other_workers=True
        )

    def submit(self, function, task):
        self.left -= 1
        if self.left:
            return self.executor.submit(function, task)
        marker, pid = self.marker, self.process.pid

        def held(task):  # the victim says that it has begun, and waits to be killed
            if os.getpid() == pid:
                marker.touch()
                time.sleep(60)
                raise AssertionError("the worker was not killed")
            return function(task)

        future = self.pinned.submit(held, task)
        while not (marker.exists() or future.done()):
            time.sleep(0.01)
        self.process.kill()
        return future


def test_threads(alone):
    with ThreadPoolExecutor(3) as pool:
        assert ep.tune(INSTANCES, *BOX, executor=pool) == alone
        many = planted_family(0, 70, 3, 2)  # more than one instance in a task
        assert ep.tune(many, executor=pool) == ep.tune(many)
        spent = partial(ep.tune, INSTANCES, *BOX, max_boxes=9)
        assert spent(executor=pool) == spent()


def test_jobs(tmp_path):
    command = "tune", write_folder(tmp_path, INSTANCES), *BOX_FLAGS
    assert run_json(*command, "--jobs", 2) == run_json(*command)


def test_a_worker_process_that_dies_is_reported():
    @click.command()
    @workers.worker_options
    def command(executor):
        executor.submit(os._exit, 1).result()

    with pytest.raises(ep.LimitError, match="a worker process died"):
        CliRunner().invoke(command, ["--jobs", "2"], catch_exceptions=False)


def test_the_scheduler_flag(cluster, tmp_path):
    flag = "--scheduler", cluster.client.scheduler.address
    command = "tune", write_folder(tmp_path, INSTANCES), *BOX_FLAGS
    assert run_json(*command, *flag) == run_json(*command)
    assert run_json("shatter", 4, *flag) == run_json("shatter", 4)
    assert "instances[0]" in run(*command, *flag, "--weights", 1, status=2).stderr


def test_shattering_on_the_cluster(cluster):
    executor = cluster.client.get_executor(pure=False)
    assert list(ep.shatter(6, executor=executor).subsets()) == list(ep.shatter(6).subsets())
    for search in (  # one that stops early and cancels the rest, and one that finds nothing
        partial(ep.search_shattering, 2, 3, seed=1, restarts=4, steps=100),
        partial(ep.search_shattering, 3, 7, seed=1, restarts=3, steps=10),
    ):
        assert search(executor=executor) == search()


def test_a_worker_killed_in_mid_run_changes_nothing(cluster, alone, tmp_path):
    executor = Killing(cluster, tmp_path / "victim", at=16)  # 12 tasks precede the search
    assert ep.tune(INSTANCES, *BOX, executor=executor) == alone
    assert executor.marker.exists()
    assert cluster.process.wait(timeout=10) != 0


def test_bad_flags(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.1)
    folder = write_folder(tmp_path, INSTANCES)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # the port is ours, and nothing listens on it
        flag = "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "cannot reach a Dask scheduler" in run("tune", folder, *flag, status=2).stderr
        assert "not both" in run("tune", folder, *flag, "--jobs", 2, status=2).stderr
