"""The stated limits, tried under a cap on memory and time."""

import json
import re
import resource
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from samples import demo

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")


def capped(gigabytes, *arguments, pair=("-l", "en-de")):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (gigabytes * 2**30,) * 2)

    command = [sys.executable, "-m", "difficulty_metric", *arguments, *pair]
    return subprocess.run(
        command, capture_output=True, preexec_fn=cap, timeout=600, check=True
    ).stdout


def test_a_million_segments_stream(write):
    lines = demo("posts.en")
    source = write("big", (f"{lines[n % 30]} {n}" for n in range(1_000_001)))
    assert capped(1, "difficulty", source, "-f", "tsv").count(b"\n") == 1_000_002


def test_the_largest_leaderboard(write):
    random, rows = np.random.default_rng(0), ["system,testset,source,metric,score"]
    for number in range(200):
        write(f"{number}.txt", (f"{line} {number}" for line in demo("manual.en")))
    for system in range(500):
        for number in random.choice(200, 20, replace=False):
            rows.append(f"s{system},t{number},{number}.txt,chrf,{random.normal(55, 2)}")
    board = json.loads(capped(2, "leaderboard", write("runs.csv", rows), "-f", "json"))
    assert (len(board["runs"]), len(board["comparisons"])) == (10_000, 500 * 499 // 2)


def test_the_longest_segment(write):
    source, reference, output = (
        write(name, [(" ".join(demo(f"posts.{name}")) * 300)[:200_000]])
        for name in ("en", "de", "fluent")
    )
    flags = ["-m", "bleu", "chrf", "ter", "--source", source, "--adjust"]
    assert len(json.loads(capped(1, "sacrebleu", reference, "-i", output, *flags))) == 6


def test_two_hundred_pairs_of_published_scores(write):
    random, rows = np.random.default_rng(0), ["system,testset,pair,metric,score"]
    languages = re.findall("..", "arbgcsdadeelesetfifrhehihuitnl")
    for source, target in list(permutations(languages, 2))[:200]:
        for system in range(20):
            score = random.normal(55, 2)
            rows.append(f"s{system},flores-devtest,{source}-{target},chrf,{score}")
    command = ["leaderboard", write("runs.csv", rows), "-f", "json"]
    board = json.loads(capped(2, *command, pair=()))
    assert (len(board["runs"]), len(board["overall"][0]["pairs"])) == (4000, 200)
