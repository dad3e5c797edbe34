import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec

import numpy as np
import pytest
from samples import demo

from difficulty_metric import InputError, difficulty, fit, parallel, scheduler


def test_batches_cover_every_item_once_in_order():
    rows = parallel.batches(np.array([1, 50, 1, 1, 9, 0]), 10)
    assert [n for part in rows for n in range(6)[part]] == list(range(6))
    assert len(rows) == 3


def test_long_work_runs_in_other_processes_in_order_and_errors_come_back():
    import loky

    assert list(parallel.run(pow, ((2, n) for n in range(20)), 99, "powers")) == [
        2**n for n in range(20)
    ]
    assert (os.getpid() in parallel.run(os.getpid, [()] * 4, 99, "pids")) == (loky.cpu_count() == 1)
    with pytest.raises(InputError, match="not a language"):
        list(parallel.run(difficulty, [(["a"], "english")], 99, "errors"))


BUSY = """
import os, sys, time
from difficulty_metric import parallel
from difficulty_metric.cli import main

def work():
    print(os.getpid(), flush=True)
    time.sleep(60)

def command(arguments):
    list(parallel.run(work, [()] * 2, 99, "sleeping"))

main.find_command = lambda name: command
sys.exit(main.main(["busy"]))
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_a_killed_command(number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", BUSY], **pipes)
    assert process.stdout.readline()
    process.send_signal(number)
    # The pipes close only when every worker that inherited them has ended.
    _, errors = process.communicate(timeout=20)
    if number == signal.SIGTERM:
        assert (process.returncode, b"Traceback" in errors) == (143, False)


@pytest.fixture(scope="module")
def cluster(needs):
    needs(find_spec("distributed"), "the dask extra")
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as local:
        yield local


def test_a_cluster_gives_the_same_leaderboard(cluster, cli, sample, tmp_path):
    def board(cache, *more):
        command = [
            "leaderboard",
            sample / "runs.csv",
            "-l",
            "en-de",
            "-m",
            "bleu",
            "ter",
            "-f",
            "json",
        ]
        return json.loads(
            cli(*command, *more, env={"DIFFICULTY_METRIC_CACHE": str(tmp_path / cache)}).stdout
        )

    before = cluster.scheduler.n_tasks
    assert board("far", "--scheduler", cluster.scheduler_address) == board("near")
    assert cluster.scheduler.n_tasks >= before + 6


def test_a_cluster_fits_the_same_calibration(cluster, shared):
    with scheduler(cluster.scheduler_address):
        found = fit(shared("wmt22"), "en-de", "ter")
    assert found.held_out[-1].error_ratio == pytest.approx(
        fit(shared("wmt22"), "en-de", "ter").held_out[-1].error_ratio, abs=1e-3
    )


def test_a_killed_worker_changes_no_result(cluster):
    lines = [f"{segment} {n}" for n in range(2000) for segment in demo("posts.en")]
    with cluster.get_client() as client:
        pids = set(client.run(os.getpid).values())

    def stream():
        for number, line in enumerate(lines):
            if number == len(lines) * 4 // 5:
                os.kill(min(pids), signal.SIGKILL)
            yield line

    with scheduler(cluster.scheduler_address):
        found = difficulty(stream(), "en")
    assert found.columns["difficulty"] == pytest.approx(
        difficulty(lines, "en").columns["difficulty"], abs=1e-6
    )
    time.sleep(1)
    with pytest.raises(ProcessLookupError):
        os.kill(min(pids), 0)


def test_a_bad_address_is_one_message(cluster, cli, sample):
    done = cli(
        "difficulty", sample / "posts.en.txt", "-l", "en", "--scheduler", "nope://x", status=2
    )
    assert "No Dask scheduler answers at nope://x" in done.stderr


def process_of_long_work():
    return os.getpid(), list(parallel.run(os.getpid, [()] * 2, 99, "pids"))


def test_within_another_tools_pool_the_work_stays_in_its_process():
    """sacreBLEU's --paired-jobs has daemonic workers, in which a pool of ours would hang."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        own, of_work = pool.apply_async(process_of_long_work).get(timeout=60)
    assert of_work == [own, own]
