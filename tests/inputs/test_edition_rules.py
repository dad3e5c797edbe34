"""A folder is read by mt-metrics-eval's rules."""

import pytest
from editions import LINES, OUTPUTS, REFERENCE, SOURCE, Edition, other_reference, rising
from sacrebleu import corpus_chrf

from difficulty_metric import InputError, correlate_editions, leaderboard, read_runs
from difficulty_metric.cli.main import main
from difficulty_metric.inputs.editions import find_pair


def contents(runs):
    return [
        (run.system, run.testset.name, run.testset.key, run.hypothesis, run.scores) for run in runs
    ]


def notes(runs):
    return " ".join(runs[0].testset.notes)


def first_scores(runs):
    return {run.metric: run.scores[0] for run in runs if run.scores}


@pytest.mark.parametrize("by", [None, "domain"])
@pytest.mark.parametrize("form", [{"jsonl": True}, {"canary": True}])
def test_jsonl_and_a_canary_give_the_plain_folders_runs(tmp_path, form, by):
    plain = Edition(tmp_path / "a" / "ours").filled()
    other = Edition(tmp_path / "b" / "ours", **form).filled()
    for edition in (plain, other):
        edition.scores("esa", {"fluent": rising(70)})
    runs = read_runs(other.folder, by=by)
    assert contents(runs) == contents(read_runs(plain.folder, by=by))
    assert ("canary line" in notes(runs)) == other.canary


@pytest.mark.parametrize("form", ['{{"translation": "{}"}}', '<?xml version="1.0"?><p>{}</p>'])
def test_a_plain_output_is_read_as_it_stands_whatever_it_looks_like(tmp_path, form):
    output = [form.format(f"Satz {line}") for line in range(LINES)]
    Edition(tmp_path).filled().output("baseline", output)
    assert find_pair(tmp_path, "en-de").output("baseline") == output


def test_a_jsonl_segment_keeps_its_line_breaks(tmp_path):
    edition = Edition(tmp_path, jsonl=True).filled()
    edition.output("baseline", ["Eins.\n\nZwei.", *REFERENCE[1:]])
    assert read_runs(tmp_path)[0].hypothesis[0] == "Eins.\n\nZwei."


@pytest.mark.parametrize("line", ['{"target": "x"}', '{"hypothesis": 3}', "[]", "text", ""])
def test_bad_jsonl_is_refused_with_its_line(tmp_path, line):
    edition = Edition(tmp_path).filled()
    edition.save("system-outputs/en-de/new.jsonl", ['{"hypothesis": "x"}', line])
    with pytest.raises(InputError, match=r'new.jsonl, line 2: .* "hypothesis"'):
        read_runs(tmp_path)


def test_a_system_in_both_formats_is_refused(tmp_path):
    Edition(tmp_path).filled()
    Edition(tmp_path, jsonl=True).output("fluent", REFERENCE)
    with pytest.raises(InputError, match="are both fluent"):
        read_runs(tmp_path)


@pytest.mark.parametrize("jsonl", [False, True])
def test_no_translation_is_an_empty_output_and_an_unscored_reference(tmp_path, jsonl):
    edition = Edition(tmp_path, jsonl=jsonl).filled()
    edition.reference("refA", [None, *REFERENCE[1:]])
    edition.output("fluent", [*OUTPUTS["fluent"][:-2], None, None])
    board = leaderboard(read_runs(tmp_path), metrics="chrf")
    (raw,) = [run.raw for run in board.runs if run.system == "fluent"]
    expected = corpus_chrf([*OUTPUTS["fluent"][1:-2], "", ""], [REFERENCE[1:]])
    assert raw == pytest.approx(expected.score)
    assert f"left out: 1 of {LINES}." in " ".join(board.notes)
    assert "empty output: 2 of fluent." in " ".join(board.notes)


def test_a_reference_without_any_translation_is_refused(tmp_path):
    Edition(tmp_path).filled().reference("refA", [None] * LINES)
    with pytest.raises(InputError, match="no translation in refA"):
        read_runs(tmp_path)


@pytest.mark.parametrize(
    ("reference", "expected", "count"),
    [
        (None, {"one": 1, "one-src": 4, "qe": 5}, 1),
        ("refB", {"one": 4, "qe": 5}, 1),
        ("refB.refA", {"one": 2, "one-src": 4, "qe": 5}, 2),
        ("all", {"one": 3, "one-src": 4, "many": 6, "qe": 5}, 3),
    ],
)
def test_scores_are_read_only_with_their_own_references(tmp_path, reference, expected, count):
    edition = Edition(tmp_path).filled(["refA", "refB", "refC"])
    names = ["one-refA", "one-refA.refB", "one-all", "one-src", "qe-src", "many-all", "lost-refD"]
    for start, name in enumerate(names, 1):
        edition.scores(name, {"fluent": rising(start)})
    runs = read_runs(tmp_path, reference=reference)
    assert first_scores(runs) == expected
    assert len(runs[0].testset.references) == count
    assert "lost-refD" in notes(runs)
    assert ("many-all" in notes(runs)) == (reference != "all")


def test_all_is_the_only_reference_of_a_pair_with_one(tmp_path):
    Edition(tmp_path).filled().scores("one-all", {"fluent": rising(1)})
    assert first_scores(read_runs(tmp_path)) == {"one": 1}


@pytest.mark.parametrize(
    ("name", "code", "references", "chosen", "note"),
    [
        ("wmt21.news", "en-de", ["refA", "refC"], "refC", "is mt-metrics-eval's standard"),
        ("wmt21", "en-de", ["refA", "refC"], "refC", "chooses another: refA"),
        ("wmt24pp", "en-de_DE", ["posteditA", "posteditB"], "posteditB", "standard"),
        ("wmt21", "en-de", ["refA"], "refA", "lacks mt-metrics-eval's standard one, refC"),
        ("ours", "en-de", ["refA", "refC"], "refA", "the first by name"),
    ],
)
def test_the_standard_reference_is_the_default(tmp_path, name, code, references, chosen, note):
    edition = Edition(tmp_path / name, code).filled(references)
    runs = read_runs(edition.folder)
    assert runs[0].testset.references == [other_reference(references.index(chosen))]
    assert note in notes(runs)
    assert read_runs(edition.folder, reference=references[0])[0].testset.references == [REFERENCE]
    assert find_pair(edition.folder, code).testset().references == [REFERENCE]


def test_an_outlier_is_ranked_but_moves_no_other_system(tmp_path):
    def adjusted():
        board = leaderboard(read_runs(edition.folder, by="domain"), metrics="chrf")
        return {row.system: row.adjusted for row in board.systems}, " ".join(board.notes)

    edition = Edition(tmp_path / "wmt22").filled()
    without, _ = adjusted()
    half = LINES // 2
    edition.output("M2M100_1.2B-B4", OUTPUTS["baseline"][:half] + OUTPUTS["fluent"][half:])
    scores, said = adjusted()
    assert scores.pop("M2M100_1.2B-B4") > 0
    assert scores == pytest.approx(without)
    assert "left out of linking its test sets: M2M100_1.2B-B4" in said


def test_correlate_leaves_out_outliers_and_the_canary(tmp_path, capsys):
    edition = Edition(tmp_path / "wmt22", canary=True).filled()
    levels = {"baseline": 60, "fluent": 80, "M2M100_1.2B-B4": 10}
    edition.scores("esa", {system: rising(level) for system, level in levels.items()})
    study = correlate_editions([edition.folder], "esa", single_sentences=False)
    assert study.rows[0].n == len(SOURCE)
    assert study.rows[0].mean_score == pytest.approx(70, abs=0.1)
    assert "outliers: M2M100_1.2B-B4" in " ".join(study.notes)
    assert "canary line" in " ".join(study.notes)

    kept = correlate_editions([edition.folder], "esa", keep_outliers=True)
    assert kept.rows[0].mean_score == pytest.approx(50, abs=0.1)
    main(["correlate", str(edition.folder), "--scores", "esa", "--keep-outliers"])
    assert "outliers:kept" in capsys.readouterr().out
