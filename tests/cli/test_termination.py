"""sacreBLEU's `-j` forks workers, ends them with SIGTERM, and waits until they are gone."""

import os
import subprocess
import sys

import pytest

FORK_AND_TERMINATE = """
import multiprocessing, signal, time
from difficulty_metric.cli.main import _ending_cleanly

with _ending_cleanly():
    worker = multiprocessing.get_context("fork").Process(target=time.sleep, args=(5,))
    worker.start()
    worker.terminate()
    worker.join()
    assert worker.exitcode == -signal.SIGTERM, worker.exitcode
    assert signal.SIGTERM not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
"""


@pytest.mark.skipif(os.name != "posix", reason="Only POSIX systems fork.")
def test_a_forked_worker_ends_on_sigterm_however_early_it_comes():
    result = subprocess.run(
        [sys.executable, "-c", FORK_AND_TERMINATE], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
