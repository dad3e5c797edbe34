import json

import numpy as np
import pytest
from samples import KNOWN_NOISE, World, demo_runs

from difficulty_metric import InputError, Run, TestSet, leaderboard, read_runs, save

TABLE = """system,testset,pair,metric,score,anchor
a,wmt14,en-de,bleu,32
a,wmt18,en-de,bleu,48
b,wmt18,en-de,bleu,40
c,wmt18,en-de,bleu,45
a,wmt19,de-en,bleu,44
b,wmt22,de-en,bleu,25
a,flores-devtest,en-th,bleu,12
"""


@pytest.fixture
def table(write):
    return write("runs.csv", TABLE.splitlines())


def sim(runs, pair=None, **options):
    return leaderboard(runs, pair, estimator=KNOWN_NOISE, **options)


def in_pair(run, pair, source=None):
    testset = TestSet(run.testset.name, source or run.testset.source, pair=pair)
    return Run(run.system, testset, metric="sim", scores=run.scores)


def test_each_pair_gets_what_it_gets_alone(table):
    whole = leaderboard(read_runs(table))
    for pair in ("en-de", "de-en"):
        alone = leaderboard(read_runs(table, pair))
        for rows in ("runs", "systems", "comparisons", "testsets"):
            assert [row for row in getattr(whole, rows) if row.pair == pair] == getattr(alone, rows)
    assert "en-th: bleu is left out" in " ".join(whole.notes)


def test_the_overall_score_is_a_mean_over_the_same_pairs(table):
    board = leaderboard(read_runs(table))
    assert [(row.system, row.pairs) for row in board.overall] == [
        (s, ["de-en", "en-de"]) for s in "ab"
    ]
    for row in board.overall:
        own = [system for system in board.systems if system.system == row.system]
        assert row.adjusted == pytest.approx(np.mean([system.adjusted for system in own]))
        assert row.high - row.low < np.mean([system.high - system.low for system in own])
    assert board.overall[0].raw == (40 + 44) / 2
    assert "and so not c" in " ".join(board.notes)


def test_without_two_systems_on_every_pair_the_overall_score_has_the_most_that_it_can():
    ran = {"en-de": "abc", "en-fr": "abc", "en-cs": "ad", "en-ru": "b"}
    runs = [
        Run(system, TestSet("flores-devtest", pair=pair), metric="chrf", score=50)
        for pair, systems in ran.items()
        for system in systems
    ]
    overall = leaderboard(runs).overall
    assert [(row.system, row.pairs) for row in overall] == [(s, ["en-de", "en-fr"]) for s in "abc"]


def test_pairs_that_share_a_source_count_as_one():
    world = World(0)
    runs = [world.run("a", 50, "t"), world.run("b", 52, "t")]
    other_source = [f"other {n}" for n in range(world.segments)]

    def width(source):
        both = [in_pair(r, "en-de") for r in runs] + [in_pair(r, "en-fr", source) for r in runs]
        (comparison,) = sim(both).overall_comparisons
        return comparison.high - comparison.low

    (alone,) = sim(runs, "en-de").comparisons
    assert width(None) == pytest.approx(alone.high - alone.low)
    assert width(other_source) == pytest.approx((alone.high - alone.low) / 2**0.5)


def test_several_files_and_pairs_in_any_order_on_the_command_line(cli, table, write):
    other = write("more.csv", ["system,testset,pair,metric,score", "a,wmt14,en-fr,bleu,45"])

    def pairs(*arguments):
        board = json.loads(cli("leaderboard", *arguments, "-f", "json").stdout)
        return list(board["pair_signatures"])

    assert pairs(table, other) == ["de-en", "en-de", "en-fr"]
    assert pairs("-l", "en-fr", "EN-DE", table, other) == ["en-fr", "en-de"]
    assert "no runs for en-it" in cli("leaderboard", table, "-l", "en-it", status=2).stderr


def test_a_row_without_a_pair_needs_exactly_one(write):
    path = write("t.csv", ["system,testset,metric,score", "a,wmt14,bleu,30"])
    for pairs in (None, ["en-de", "de-en"]):
        with pytest.raises(InputError, match="line 2 has no language pair"):
            read_runs(path, pairs)


def test_rank_ranges_are_corrected_for_the_number_of_comparisons():
    """All the systems are equal, so any narrowed range is a false difference."""
    narrowed = {"holm": 0, "none": 0}
    for seed in range(40):
        world = World(seed)
        runs = [world.run(f"s{number}", 50, "t", interaction=0) for number in range(8)]
        for correction in narrowed:
            board = sim(runs, "en-de", correction=correction)
            narrowed[correction] += any((s.rank_low, s.rank_high) != (1, 8) for s in board.systems)
    assert narrowed["holm"] <= 5 < 12 <= narrowed["none"]
    assert all(c.p_corrected == c.p for c in board.comparisons)


def test_the_direct_result_on_shared_test_sets_stands_beside_the_adjusted_one():
    world = World(1)
    shared = [world.run("a", 52, "both", interaction=0), world.run("b", 50, "both", interaction=0)]
    others = [world.run("a", 50, "own"), world.run("c", 40, "apart")]
    (paired,) = sim(shared, "en-de").comparisons
    by_systems = {frozenset((c.a, c.b)): c for c in sim(shared + others, "en-de").comparisons}
    comparison = by_systems[frozenset("ab")]
    sign = 1 if comparison.a == "a" else -1
    assert (sign * comparison.direct.difference, comparison.direct.p) == pytest.approx(
        (paired.difference, paired.p)
    )
    assert comparison.direct.p < comparison.p
    assert by_systems[frozenset("ac")].direct is None


def test_a_run_can_be_kept_from_linking(write):
    wordwise, first, second, fluent = demo_runs()
    second.anchor = False
    opted_out = leaderboard([wordwise, first, second, fluent], "en-de", "chrf")
    unlinked = leaderboard([wordwise, fluent], "en-de", "chrf")
    assert opted_out.runs[0].adjusted == pytest.approx(unlinked.runs[0].adjusted)
    assert (opted_out.outliers, [row.anchors for row in opted_out.testsets]) == ([], [[], []])

    rows = ["system,testset,metric,score,anchor", "a,wmt14,bleu,30,No", "a,wmt18,bleu,45,"]
    assert [run.anchor for run in read_runs(write("t.csv", rows), "en-de")] == [False, True]
    with pytest.raises(InputError, match="yes, no or empty"):
        read_runs(write("t.csv", [*rows, "b,wmt14,bleu,30,maybe"]), "en-de")


def test_a_link_that_hangs_on_one_system_is_named():
    world = World(2)
    runs = [
        world.run(f"{year}-{n}", 50, f"{year}{d}") for year in "xy" for n in "123" for d in "ab"
    ]
    bridge = [world.run("online", 50, name) for name in ("xa", "xb", "ya", "yb")]
    board = sim(runs + bridge, "en-de")
    (note,) = [note for note in board.notes if note.startswith("Only online")]
    assert "xa and xb; ya and yb" in note
    assert "online" in board.testsets[0].anchors
    second = [world.run("second", 50, name) for name in ("xa", "yb")]
    assert not any("links these" in note for note in sim(runs + bridge + second, "en-de").notes)


def test_the_page_names_an_input_file_but_not_its_folder(write, tmp_path):
    path = write("my & files/runs.csv", [*TABLE.splitlines(), "d,wmt14,en-de,bleu,0.4"])
    save(leaderboard(read_runs(path)), html=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "runs.csv, line 9" in page
    assert tmp_path.name not in page


def test_many_copies_of_systems_tie_with_finite_intervals():
    world = World(3)
    originals = [[world.run(f"s{n}", 50 + n, name) for name in "abcd"] for n in range(15)]
    runs = [
        Run(f"{run.system} {copy}", run.testset, metric="sim", scores=run.scores)
        for copy in range(5)
        for own in originals
        for run in own
    ]
    comparisons = sim(runs, "en-de").comparisons
    copies = [c for c in comparisons if c.a.split()[0] == c.b.split()[0]]
    assert np.isfinite([(c.low, c.high) for c in comparisons]).all()
    assert {(c.difference, c.p, c.tie) for c in copies} == {(0, 1, True)}
