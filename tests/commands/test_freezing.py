import json
from pathlib import Path

import numpy as np
import pytest
from samples import KNOWN_NOISE, World, demo_runs

from difficulty_metric import InputError, Run, TestSet, known_testsets, leaderboard


def numbers(rows, systems):
    return {
        (row.system, getattr(row, "testset", None), row.metric): (row.adjusted, row.low, row.high)
        for row in rows
        if row.system in systems
    }


def weeks(seed):
    """A first board, and what a later edition adds: a test set, a system and an anchor."""
    world = World(seed)
    first = [world.run(s, q, t) for s, q in (("a", 50), ("b", 52)) for t in ("old", "older")]
    first += [world.run("c", 51, "old"), world.run("d", 49, "older")]
    later = [world.run("e", 55, t) for t in ("old", "older", "new")] + [world.run("f", 53, "new")]
    return first, later


def board(runs, **options):
    return leaderboard(runs, "en-de", estimator=KNOWN_NOISE, **options)


@pytest.mark.parametrize("relative_to", [None, "old"])
def test_old_runs_and_systems_keep_their_numbers_exactly(tmp_path, relative_to):
    first, later = weeks(0)
    before = board(first, freeze=tmp_path / "1", relative_to=relative_to)
    after = board(first + later, atlas=tmp_path / "1", freeze=tmp_path / "2")
    last = board(first + later, atlas=tmp_path / "2")
    assert numbers(after.runs, "abcd") == numbers(before.runs, "abcd")
    assert numbers(after.systems, "abcd") == numbers(before.systems, "abcd")
    assert numbers(last.runs, "abcdef") == numbers(after.runs, "abcdef")
    assert (after.scales, last.changes) == (before.scales, [])

    unfrozen = board(first + later, relative_to=relative_to)
    assert numbers(unfrozen.runs, "d") != numbers(before.runs, "d")
    assert len({b.signatures["sim"] for b in (before, after, last, unfrozen)}) == 4


def test_a_system_that_links_nothing_changes_no_signature():
    first, _ = weeks(1)
    assert board(first).signatures == board(first[:-1][::-1]).signatures


def test_a_new_run_on_an_old_test_set_gets_the_old_shift(tmp_path):
    first, later = weeks(2)
    before = board(first, freeze=tmp_path / "1")
    (old,) = [run for run in before.runs if run.system == "c"]
    (new,) = board(later[:1], atlas=tmp_path / "1").runs
    assert new.shift == pytest.approx(old.shift, abs=1e-9)
    assert new.high - new.low == pytest.approx(old.high - old.low, rel=0.2)


def test_the_changes_say_what_is_new_and_which_ranks_moved(tmp_path):
    first, later = weeks(3)
    before = board(first, freeze=tmp_path / "1")
    after = board(first + later, atlas=tmp_path / "1")
    new = {(c.kind, c.system or c.testset) for c in after.changes if c.kind != "rank"}
    assert new == {("system", "e"), ("system", "f"), ("testset", "new")}
    old_ranks, new_ranks = ({s.system: s.rank for s in b.systems} for b in (before, after))
    moved = {c.system: (c.old_rank, c.new_rank) for c in after.changes if c.kind == "rank"}
    assert moved == {s: (r, new_ranks[s]) for s, r in old_ranks.items() if r != new_ranks[s]} != {}


def test_comparisons_with_a_new_test_set_hold(tmp_path):
    misses, sds = [], []
    for seed in range(100):
        first, later = weeks(seed)
        board(first, freeze=tmp_path / "1")
        comparisons = board(first + later, atlas=tmp_path / "1").comparisons
        (c,) = [c for c in comparisons if {c.a, c.b} == {"d", "f"}]
        misses.append(c.difference - (4 if c.a == "f" else -4))
        sds.append((c.high - c.low) / 2 / 1.96)
    assert np.mean(sds) / np.sqrt(np.mean(np.square(misses))) == pytest.approx(1.05, abs=0.2)


def test_other_settings_than_the_frozen_ones_are_refused(tmp_path):
    def run(signature):
        return Run("a", TestSet("wmt14"), metric="bleu", score=30, signature=signature)

    leaderboard([run("nrefs:1|tok:13a")], "en-de", freeze=tmp_path / "1")
    with pytest.raises(InputError, match="frozen with tok:13a"):
        leaderboard([run("nrefs:1|tok:intl")], "en-de", atlas=tmp_path / "1")


def test_the_command_freezes_texts_and_names_in_several_pairs(cli, sample):
    header, *rows = (sample / "runs.csv").read_text().splitlines()
    blanks = "," * (header.count(",") - 1)
    table = [f"{header},pair,metric,score", *(f"{row},en-de,," for row in rows)]
    table += [f"fluent,wmt19{blanks},de-en,chrf,66", f"baseline,wmt22{blanks},de-en,chrf,55"]
    (sample / "1.csv").write_text("\n".join(table))
    more = [f"late,{name}{blanks},de-en,chrf,70" for name in ("wmt19", "wmt21")]
    (sample / "2.csv").write_text("\n".join([*table, *more, f"late,posts{blanks},en-de,chrf,60"]))

    def ranked(*arguments):
        return json.loads(cli("leaderboard", *arguments, "-f", "json", cwd=sample).stdout)

    before = ranked("1.csv", "--freeze", "board")
    after = ranked("2.csv", "--atlas", "board")
    keys = ("system", "testset", "pair", "metric", "adjusted", "low", "high")
    old, new = ({tuple(row[k] for k in keys) for row in b["runs"]} for b in (before, after))
    assert old < new
    assert ("overall", "late") in {(c["pair"], c["system"]) for c in after["changes"]}
    assert (
        "is an input"
        in cli("leaderboard", "2.csv", "--freeze", "2.csv", cwd=sample, status=2).stderr
    )
    listed = known_testsets("en-de", "chrf", atlas=sample / "board").testsets
    assert {row.name for row in listed if row.basis == "frozen"} >= {"manual", "posts"}


def test_a_frozen_board_of_format_1_keeps_its_numbers():
    """The file holds the demo's board, and is never written again."""
    frozen = leaderboard(
        demo_runs(), "en-de", "chrf", atlas=Path(__file__).with_name("board-1.zip")
    )
    assert [round(system.adjusted, 3) for system in frozen.systems] == [81.487, 64.748, 51.574]
    assert frozen.changes == []
