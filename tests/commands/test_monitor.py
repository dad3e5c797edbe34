"""One engine over a series of batches."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from samples import DEMO

from difficulty_metric import InputError, Run, TestSet, monitor, read_lines, read_runs, render, save
from difficulty_metric.inputs.editions import find_pair
from difficulty_metric.inputs.segments import pick

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun"]
WORDS = " ".join(read_lines(DEMO / "manual.en.txt")).split()


def scored_runs(levels, metric="sim", segments=200, system="engine", noise=None):
    """Batches of shuffled words, in documents of five segments, with just these mean scores."""
    random = np.random.default_rng(0)
    runs = []
    for number, level in enumerate(levels):
        size = segments[number] if isinstance(segments, list) else segments
        source = [" ".join(random.choice(WORDS, 8)) for _ in range(size)]
        documents = [str(line // 5) for line in range(size)]
        deviations = random.normal(0, noise or abs(levels[0]) / 5, size)
        scores = level + deviations - deviations.mean()
        testset = TestSet(f"batch {number}", source, documents=documents, pair="en-de")
        runs.append(Run(system, testset, metric=metric, scores=scores.tolist()))
    return runs


def with_outputs(runs, repeated, versions):
    """Each batch starts with the same sources, which its version of the engine translates."""
    common = runs[0].testset.source[:repeated]
    every = []
    for run, version in zip(runs, versions, strict=True):
        source = common + run.testset.source[repeated:]
        testset = TestSet(run.testset.name, source, documents=run.testset.documents, pair="en-de")
        output = [f"{segment[::-1]} {version}" for segment in source]
        every += [replace(run, testset=testset), Run(run.system, testset, output)]
    return every


def verdicts(runs, **options):
    return [batch.verdict for batch in monitor(runs, **options).batches]


def demo_batches():
    return read_runs(DEMO / "batches.csv")


def test_a_drop_is_an_alarm_and_stays_out_of_the_baseline():
    series = monitor(scored_runs([50, 50, 50, 50, 20, 50, 45]))
    assert [batch.alarm for batch in series.batches] == [0, 0, 0, 0, 1, 0, 1]
    drop, after = series.batches[4:6]
    assert drop.verdict == "worse"
    assert drop.unexplained == pytest.approx(-30, abs=3)
    assert after.expected == pytest.approx(50, abs=1.5)
    assert after.high - after.low < 1.3 * (drop.high - drop.low)


def test_a_batch_is_judged_by_the_earlier_ones_alone():
    runs = scored_runs([50, 50, 50, 50, 20, 80])
    assert monitor(runs).batches[:4] == monitor(runs[:4]).batches


def test_what_is_expected_does_not_depend_on_the_batchs_own_scores():
    *earlier, last = scored_runs([50] * 4)
    worse = replace(last, scores=[score - 40 * (n < 30) for n, score in enumerate(last.scores)])
    one, other = (monitor([*earlier, run]).batches[-1] for run in (last, worse))
    assert (one.expected, one.low) == pytest.approx((other.expected, other.low))


def test_a_lasting_change_becomes_the_new_level():
    runs = scored_runs([50] * 4 + [40] * 5 + [50])
    assert verdicts(runs)[4:] == ["worse"] * 3 + ["steady"] * 2 + ["better"]


def test_batches_that_often_differ_get_wider_intervals():
    steady, varied = (
        monitor(scored_runs(levels)).batches[-1]
        for levels in ([50] * 13, [50, 54, 46, 55, 47, 53, 45, 50, 56, 46, 54, 48, 50])
    )
    assert varied.high - varied.low > 2.5 * (steady.high - steady.low)


def test_the_first_intervals_and_a_small_batchs_are_wider():
    series = monitor(scored_runs([50] * 8, segments=[200] * 6 + [3, 2000]))
    first, *others = series.batches
    assert (first.verdict, first.expected, first.low, first.alarm) == ("first", None, None, False)
    second, *_, usual, tiny, huge = (batch.high - batch.low for batch in others)
    assert huge < usual < second < tiny
    assert not any(batch.alarm for batch in series.batches)


@pytest.mark.parametrize(
    ("metric", "levels", "options"),
    [
        ("hter", [0.3, 0.4], {}),
        ("mqm", [3.0, 4.0], {}),
        ("mqm", [-3.0, -4.0], {}),
        ("comet", [0.7, 0.6], {}),
        ("own", [30, 40], {"lower_is_better": ["own"]}),
    ],
)
def test_worse_follows_the_metrics_direction(metric, levels, options):
    usual, worse = levels
    runs = scored_runs([usual] * 4 + [worse], metric, noise=abs(usual) / 12)
    *_, steady, last = monitor(runs, **options).batches
    assert (steady.verdict, last.verdict) == ("steady", "worse")
    assert steady.low < steady.raw < steady.high
    assert last.low < last.expected < last.high


def test_unscored_segments_and_scores_that_never_vary_are_fine():
    runs = scored_runs([0, 0, 0, 4], "mqm", segments=40, noise=1e-300)
    runs = [replace(run, scores=[None] * 25 + [round(s) for s in run.scores[25:]]) for run in runs]
    assert verdicts(runs) == ["first", "steady", "steady", "worse"]


def test_published_numbers_are_enough():
    scores = [60.2, 59.1, 60.9, 59.8, 60.4, 45.0]
    runs = scored_runs([1] * 6, "chrf")
    runs = [replace(run, scores=None, score=own) for run, own in zip(runs, scores, strict=True)]
    assert verdicts(runs) == ["first"] + ["steady"] * 4 + ["worse"]


def test_changed_repeats_are_one_alarm_whatever_the_score():
    series = monitor(with_outputs(scored_runs([50] * 5), 6, "aaabb"), metrics="sim")
    assert [batch.verdict for batch in series.batches[2:]] == ["steady", "changed", "steady"]
    assert (series.batches[3].repeated, series.batches[3].changed) == (6, 6)


def test_an_engine_that_never_repeats_itself_stops_raising_alarms():
    runs = with_outputs(scored_runs([50] * 7), 12, "abcdefg")
    assert verdicts(runs, metrics="sim")[3:] == ["steady"] * 4


def test_many_unchanged_repeats_put_a_drop_down_to_the_content_and_a_few_do_not():
    runs = scored_runs([50, 50, 50, 40])
    assert verdicts(with_outputs(runs, 20, "aaaa"), metrics="sim")[-1] == "content"
    assert verdicts(with_outputs(runs, 3, "aaaa"), metrics="sim")[-1] == "worse"


def test_a_frozen_copy_of_the_engine_shows_a_change_without_any_repeat():
    runs = with_outputs(scored_runs([50] * 4), 0, "aaab")
    copies = [
        Run("frozen", run.testset, [f"{segment[:-1]}a" for segment in run.hypothesis])
        for run in runs[1::2]
    ]
    assert verdicts(runs, metrics="sim")[-1] == "steady"
    assert verdicts(runs + copies, metrics="sim")[-2:] == ["steady", "changed"]


def test_an_anchor_explains_a_drop_that_it_shares_and_no_other():
    runs = scored_runs([50, 50, 50, 50, 42])
    noise = np.random.default_rng(1).normal(0, 3, (5, 200))

    def anchor(lifts, **options):
        return [
            replace(run, system="old", scores=(run.scores + own + lift).tolist(), **options)
            for run, own, lift in zip(runs, noise, lifts, strict=True)
        ]

    shared = monitor(runs + anchor([-5] * 5)).batches[-1]
    assert (shared.verdict, shared.evidence) == ("steady", "source, anchored by old")
    assert shared.content == pytest.approx(-8, abs=2)
    assert verdicts(runs + anchor([-5] * 4 + [3]))[-1] == "worse"
    assert verdicts(runs + anchor([-5] * 5, anchor=False), system="engine")[-1] == "worse"
    assert verdicts(runs + anchor([-5] * 5)[2:])[-1] == "steady"
    assert monitor(anchor([0] * 5)[1:] + runs).system == "engine"


def test_the_order_of_the_rows_is_the_order_of_time():
    runs = scored_runs([50] * 3)
    assert monitor(runs[::-1]).names == ["batch 2", "batch 1", "batch 0"]


def test_versions_of_one_engine_may_have_their_own_names():
    *earlier, last = scored_runs([50, 50, 50, 40])
    series = monitor([*earlier, replace(last, system="v2")])
    assert series.batches[-1].verdict == "worse"
    assert "taken as one engine" in series.notes[0]


def test_a_broken_output_is_an_alarm_and_teaches_nothing():
    runs = demo_batches()[:5]
    broken = [replace(runs[n], hypothesis=[""] * len(runs[n].testset)) for n in (0, 3)]
    series = monitor([broken[0], *runs[1:3], broken[1], runs[4]], metrics="ter")
    assert [b.verdict for b in series.batches] == ["broken", "first", "steady", "broken", "steady"]
    assert "The output is empty." in series.batches[3].message
    assert series.batches[-1] == monitor([*runs[1:3], runs[4]], metrics="ter").batches[-1]


def test_blank_references_are_not_put_down_to_the_engine():
    *earlier, last = demo_batches()[:5]
    reference = ["", "", "", *last.testset.references[0][3:]]
    testset = TestSet("may", last.testset.source, [reference], pair="en-de")
    whole = monitor([*earlier, last], metrics="bleu").batches[-1]
    series = monitor([*earlier, replace(last, testset=testset)], metrics="bleu")
    assert series.batches[-1].raw < whole.raw - 3
    assert series.batches[-1].unexplained == pytest.approx(whole.unexplained, abs=2.5)
    assert any("3 line(s) of may are blank" in note for note in series.notes)


def test_an_anchor_does_not_explain_scores_against_post_edits():
    runs = demo_batches()
    rival = [
        Run("rival", run.testset, [s.rpartition(" ")[0] for s in run.hypothesis]) for run in runs
    ]
    series = monitor(runs + rival, metrics="chrf")
    assert {batch.evidence for batch in series.batches[1:]} == {"source"}
    assert any("--independent-references" in note for note in series.notes)
    stated = monitor(runs + rival, metrics="chrf", independent_references=True)
    assert stated.batches[-1].evidence == "source and references, anchored by rival"
    assert stated.signatures != series.signatures


@pytest.mark.parametrize(
    ("archive", "corpus", "first", "then"),
    [
        ("postedits", "taraxu.en-de", "rbmt1", "smt2"),
        ("posteditese", "iwslt.en-de", "nmt1", "smt2"),
    ],
)
def test_a_post_edits_features_explain_no_drop_away(shared, archive, corpus, first, then):
    folder = shared(archive) / corpus
    source = read_lines(folder / "src.txt")

    def last_batch(reference, output, **options):
        names = [(f"pe{first}", first)] * 3 + [(reference, output)]
        runs = []
        for number, (post_edit, engine) in enumerate(names):
            whole = TestSet("", source, [read_lines(folder / f"{post_edit}.txt")], pair="en-de")
            lines = range(number, len(source), 4)
            output = pick(read_lines(folder / f"{engine}.txt"), lines)
            runs.append(Run("engine", whole.part(str(number), lines), output))
        return monitor(runs, metrics="chrf", **options).batches[-1]

    kept = last_batch(f"pe{first}", first)
    swapped = last_batch(f"pe{then}", then)
    rewritten = last_batch("ht", then)
    assert [kept.alarm, swapped.alarm, rewritten.alarm] == [False, True, True]
    assert [swapped.expected, rewritten.expected] == pytest.approx([kept.expected] * 2, abs=0.3)
    # The references' features would have done so.
    assert last_batch("ht", then, independent_references=True).content < -3


def test_a_real_swap_is_caught_and_an_anchor_narrows_the_interval(shared):
    data = find_pair(shared("wmt21"), "ja-en")
    whole, outputs = data.testset(), data.outputs()
    chrf = monitor(
        [Run(name, whole.part(name, range(300)), text[:300]) for name, text in outputs.items()],
        metrics="chrf",
    ).batches
    ranked = [batch.batch for batch in sorted(chrf, key=lambda batch: -batch.raw)]
    numbers = np.unique(whole.documents, return_inverse=True)[1] % 5
    runs, anchor = [], []
    for number, name in enumerate([ranked[0]] * 4 + [ranked[-2]]):
        lines = np.flatnonzero(numbers == number)
        testset = whole.part(str(number), lines)
        runs.append(Run("engine", testset, pick(outputs[name], lines)))
        anchor.append(Run("anchor", testset, pick(outputs[ranked[6]], lines)))
    alone, anchored = (monitor(own, metrics="chrf").batches[-1] for own in (runs, runs + anchor))
    assert anchored.verdict == "worse"
    assert anchored.high - anchored.low < 0.7 * (alone.high - alone.low)


def test_a_probe_is_an_anchor(tmp_path):
    runs = demo_batches()
    table = {s: t for run in runs for s, t in zip(run.testset.source, run.hypothesis, strict=True)}
    (tmp_path / "table.json").write_text(json.dumps(table))
    (tmp_path / "probe.py").write_text(
        "import json, sys\n"
        f"table = json.load(open({str(tmp_path / 'table.json')!r}))\n"
        "for line in sys.stdin:\n    print(table.get(line.strip(), line.strip()).lower())\n"
    )
    command = f"{sys.executable} -X utf8 {tmp_path / 'probe.py'}"
    series = monitor(runs, metrics="chrf", probe_command=command, independent_references=True)
    assert "anchored by" in series.batches[-1].evidence


def test_what_cannot_be_monitored_is_refused():
    runs = scored_runs([50] * 3)
    french = TestSet("other", runs[0].testset.source, pair="en-fr")
    cases = [
        ([*runs, replace(runs[0], testset=french)], {}, "one language pair"),
        (runs, {"system": "nobody"}, "Choose from: engine"),
        ([*runs[:2], *(replace(run, system="b") for run in runs[1:])], {}, "no run on batch 2"),
        ([*runs, replace(runs[0])], {}, "two runs"),
        ([Run("a", TestSet("wmt14"), metric="bleu", score=30)], {"pair": "en-de"}, "no source"),
        ([*runs, replace(runs[0], system="b", metric="x")], {"metrics": "x"}, "engine has no"),
        ([], {}, "no runs"),
    ]
    for own, options, message in cases:
        with pytest.raises(InputError, match=message):
            monitor(own, **options)


def test_the_command_gives_the_documented_keys_and_a_chart(cli, sample):
    done = cli("monitor", "batches.csv", "-f", "json", "--plot", "chart.svg", cwd=sample)
    batches = json.loads(done.stdout)["batches"]
    assert {"batch", "metric", "raw", "expected", "low", "high", "alarm"} <= set(batches[0])
    assert [(row["metric"], row["batch"], row["alarm"]) for row in batches] == [
        (metric, month, month == "jun") for metric in ("bleu", "chrf") for month in MONTHS
    ]
    assert all(0 <= row["low"] < row["high"] <= 100 for row in batches if row["low"] is not None)
    assert ">jun<" in (sample / "chart.svg").read_text(encoding="utf-8")


def test_the_chart_never_overwrites_an_input(cli, sample):
    (sample / "link.svg").symlink_to(sample / "jan.xlf")
    done = cli("monitor", "batches.csv", "--plot", "link.svg", cwd=sample, status=2)
    assert "is an input" in done.stderr


def test_names_stay_text_in_every_format(tmp_path):
    runs = scored_runs([50, 50], system="<b>$x_1")
    runs[1].testset.name = "=A1|$\\frac$"
    series = monitor(runs)
    assert "\n'=A1|" in render(series, "tsv")
    assert "=A1\\|" in render(series, "markdown")
    assert "\\textbackslash{}frac" in render(series, "latex")
    assert list(series.to_frame()["verdict"]) == ["first", "steady"]
    (chart,) = save(series, plot=tmp_path / "chart.svg")
    assert "&lt;b&gt;$x_1" in chart.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="no page"):
        save(series, html=tmp_path / "page.html")
