"""Forks are for a process with one thread, so each test runs in a new one."""

import json
import os
import signal
import subprocess
import sys
from itertools import product

import pytest
from samples import demo

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

START = """
import os, signal, sys, threading, time
from difficulty_metric import forks, process
parent = os.getpid()
"""


def printed(code):
    done = subprocess.run([sys.executable, "-c", START + code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_shares_come_back_in_order_from_several_processes():
    code = """
process.claim()
results = forks.in_shares(lambda n: (n * n, os.getpid()), [(n,) for n in range(7)])()
print(len({pid for _, pid in results}) > 1, *(square for square, _ in results))
"""
    assert printed(code) == ["True", "0", "1", "4", "9", "16", "25", "36"]


@pytest.mark.parametrize(
    ("before", "is_forked"),
    [
        ("process.claim()", "True"),
        ("", "False"),
        (
            "process.claim(); threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
            "False",
        ),
    ],
    ids=["a command", "a library's caller", "a second thread"],
)
def test_only_a_command_with_one_thread_forks(before, is_forked):
    assert printed(f"{before}\nprint(forks.meanwhile(os.getpid)() != parent)") == [is_forked]


def test_the_work_of_a_killed_fork_is_done_again():
    code = """
def work():
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)
    return 42
process.claim()
print(forks.meanwhile(work)())
"""
    assert printed(code) == ["42"]


def test_an_error_is_raised_once_where_the_result_is_wanted():
    code = """
process.claim()
result = forks.meanwhile(lambda: 1 / 0)
try:
    result()
except ZeroDivisionError:
    print("raised")
"""
    assert printed(code) == ["raised"]


@pytest.mark.parametrize("ending", ["", "os.kill(parent, signal.SIGKILL)"])
def test_a_fork_whose_result_is_never_wanted_ends(ending):
    code = (
        f"{START}process.claim(); forks.meanwhile(lambda: bytes(10**7)); time.sleep(0.2); {ending}"
    )
    # The pipes close only when the fork has ended too.
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=20)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL if ending else 0, b"")


COUNTING = """
import os, sys
from difficulty_metric.cli.main import main
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
sys.exit(main(None if os.environ["AS_COMMAND"] else sys.argv[1:]))
"""


@pytest.mark.parametrize("command", ["leaderboard", "sacrebleu"])
def test_forks_change_no_result(command, tmp_path):
    systems, parts = ("fluent", "baseline"), "abcd"
    for name, part in product(("en", "de", *systems), parts):
        lines = [f"{segment} {part}{n}\n" for n in range(60) for segment in demo(f"posts.{name}")]
        (tmp_path / f"{name}.{part}").write_text("".join(lines), encoding="utf-8")
    rows = "".join(f"{name},{p},en.{p},de.{p},{name}.{p}\n" for name, p in product(systems, parts))
    (tmp_path / "runs.csv").write_text(f"system,testset,source,reference,hypothesis\n{rows}")
    flag = ["de.a", "-i", "fluent.a", "--source", "en.a", "--adjust", "-w", "6"]
    arguments = [command, *(flag if command == "sacrebleu" else ["runs.csv"]), "-l", "en-de"]

    def run(as_command):
        settings = {
            "AS_COMMAND": as_command,
            "DIFFICULTY_METRIC_CACHE": str(tmp_path / f"cache{as_command}"),
            "OPENBLAS_NUM_THREADS": "1",
        }
        done = subprocess.run(
            [sys.executable, "-c", COUNTING, *arguments, "-f", "json"],
            cwd=tmp_path,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), "forked" in done.stderr

    result, has_forked = run("yes")
    assert has_forked
    assert run("") == (result, False)
