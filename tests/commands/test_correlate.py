import gzip
import json

import numpy as np
import pytest
from scipy.stats import pearsonr

from difficulty_metric import InputError, correlate, correlate_editions
from difficulty_metric.cli.main import main
from difficulty_metric.correlation import pearson
from difficulty_metric.report.formats import FORMATS, render

# Model-written.
SOURCE = [f"The guest drinks {'very ' * (n % 6)}hot coffee at the café." for n in range(60)]
LENGTHS = np.array([8 + n % 6 for n in range(60)])
NOISE = np.random.default_rng(0).normal(size=(2, 60))
SCORES = {"NA": (-LENGTHS + NOISE[0]).tolist(), "007": (200.0 - LENGTHS + NOISE[1]).tolist()}
MEANS = np.mean(list(SCORES.values()), axis=0)
BLOCKS = "".join(f"{name}\t{score}\n" for name, scores in SCORES.items() for score in scores)


def length(study, edition=None, pair=None):
    rows = [row for row in study.rows if row.feature == "length"]
    (row,) = [r for r in rows if edition is None or (r.edition, r.pair) == (edition, pair)]
    return row


def test_r_and_p_are_scipys():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    r, _, _, p = pearson(x, 1e9 + y + x / 3)
    assert (r, p) == pytest.approx(tuple(pearsonr(x, y + x / 3)), rel=1e-5)


def test_the_interval_holds_where_documents_make_p_too_small():
    random, found = np.random.default_rng(0), []
    documents = np.repeat(np.arange(60), 10)
    for _ in range(600):
        x, y = random.normal(size=(2, 60))[:, documents] + random.normal(size=(2, 600))
        found.append(pearson(x, y, documents.tolist()))
    assert 0.92 <= np.mean([low <= 0 <= high for _, low, high, _ in found]) <= 0.98
    assert np.mean([p < 0.05 for *_, p in found]) > 0.15


def test_scores_unrelated_to_the_source_are_seldom_flagged():
    noise = np.random.default_rng(0).normal(size=(300, 60))
    flags = [any(row.flagged for row in correlate(SOURCE, s, "en-de").rows) for s in noise]
    assert np.mean(flags) <= 0.05


def test_a_known_relation_is_recovered():
    study = correlate(SOURCE, SCORES, "eng_Latn-deu_Latn")
    row = length(study)
    assert (row.pair, row.n, row.flagged) == ("en-de", 60, False)
    assert (row.mean_score, row.mean_feature) == pytest.approx((MEANS.mean(), 10.5))
    assert row.r == pytest.approx(pearsonr(LENGTHS, MEANS)[0])
    assert row.low < row.r < row.high < 0
    assert len(study.to_frame()) == 4
    assert all("length" in render(study, name) for name in FORMATS)


def test_harder_text_that_scores_better_is_flagged_in_either_direction():
    for study in (
        correlate(SOURCE, -MEANS, "en-de"),
        correlate(SOURCE, SCORES, "en-de", higher_is_better=False),
    ):
        assert length(study).flagged
        assert any("translationese" in note for note in study.notes)


def test_the_papers_filters():
    source = ["It rains all day. We stay at home.", *SOURCE[1:]]
    scores = SCORES | {"NA": [1, None, *SCORES["NA"][2:]], "refA": [1000] * 60}
    study = correlate(source, scores, "en-de")
    assert (length(study).n, length(study).mean_score) == (58, pytest.approx(MEANS[2:].mean()))
    assert any("of 60 segments, 59 are scored" in note for note in study.notes)
    assert any("refA" in note for note in study.notes)
    assert length(correlate(source, scores, "en-de", single_sentences=False)).n == 59
    languages = ["eng"] * 20 + ["origlang_de"] * 40
    original = correlate(source, scores, "en-de", original_languages=languages, original_only=True)
    assert length(original).n == 18


def test_odd_segments_are_counted():
    row = length(correlate(["", "?", "🙂", "https://example.org", *SOURCE[4:]], SCORES, "en-de"))
    assert row.n == 60
    assert np.isfinite([row.r, row.p]).all()


@pytest.mark.parametrize(
    "scores", [[5.0] * 60, [1, 2] + [None] * 58, {"a": [1] + [None] * 59, "b": [None] * 59 + [1]}]
)
def test_what_cannot_be_computed_is_null_with_a_note(scores):
    study = correlate(SOURCE, scores, "en-de")
    assert {row["r"] for row in json.loads(render(study, "json"))["rows"]} == {None}
    assert any("no r for length" in note for note in study.notes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "text"}, "list of strings"),
        ({"scores": "scores"}, "list of numbers"),
        ({"scores": None}, "exactly one|scores"),
        ({"scores": {}}, "no scores"),
        ({"scores": [1.0]}, "has 1 lines"),
        ({"scores": [np.nan] * 60}, "not a finite number"),
        ({"pair": "cs-en"}, "no spaCy pipeline for 'cs'"),
        ({"original_only": True}, "original language"),
    ],
)
def test_bad_arguments_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        correlate(**{"source": SOURCE, "scores": SCORES, "pair": "en-de"} | change)


@pytest.fixture
def run(capsys):
    """The command's rows without their edition, or else its error message."""

    def command(*arguments):
        status = main(["correlate", *map(str, arguments), "-f", "json"])
        out, error = capsys.readouterr()
        assert status == (0 if out else 2)
        return [row | {"edition": ""} for row in json.loads(out)["rows"]] if out else error

    return command


@pytest.fixture
def clean():
    return list(correlate(SOURCE, SCORES, "en-de", name="").records())


TABLE = "Scores\n System ;SEGMENT;score;extra\n\n" + "".join(
    f"{name};{line};{str(score).replace('.', ',')};x\n"
    for name, scores in SCORES.items()
    for line, score in enumerate(scores, 1)
)


@pytest.mark.parametrize(
    "content", [BLOCKS, "\ufeff" + BLOCKS.replace("\n", "\r\n"), BLOCKS[:-1], TABLE], ids=range(4)
)
def test_own_files_in_any_form(run, clean, write, tmp_path, content):
    (scores := tmp_path / "mé scores.gz").write_bytes(gzip.compress(content.encode()))
    source = write("source", [segment.replace(" at", "\u2028at") for segment in SOURCE])
    assert run("-s", source, "--scores", scores, "-l", "en-de") == clean


def test_a_file_for_each_system_and_another_encoding(run, clean, write, tmp_path):
    (source := tmp_path / "source").write_bytes("\n".join(SOURCE).encode("cp1252"))
    arguments = ["-s", source, "-l", "en-de", "--scores", *map(write, SCORES, SCORES.values())]
    assert run(*arguments, "--encoding", "cp1252") == clean
    assert "line 1: not utf-8" in run(*arguments)


def test_the_source_from_standard_input(cli, write, clean):
    arguments = ["-s", "-", "--scores", write("scores", BLOCKS.splitlines()), "-l", "en-de"]
    done = cli("correlate", *arguments, "-f", "json", stdin="\n".join(SOURCE), env={"LC_ALL": "C"})
    assert json.loads(done.stdout)["rows"][0]["r"] == clean[0]["r"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([1] * 59, "scores has 59 scores but"),
        ([1, "good"], "scores, line 2: 'good'"),
        ([1, "inf"], "scores, line 2: 'inf'"),
        (["None"] * 60, "scores holds no scores"),
        ([], "scores is empty"),
    ],
)
def test_bad_score_files_are_refused(run, write, lines, message):
    assert message in run(
        "-s", write("s", SOURCE), "--scores", write("scores", lines), "-l", "en-de"
    )


def test_bad_command_lines_are_refused(run, write, tmp_path):
    source, scores = write("source", SOURCE), write("scores", MEANS)
    assert "both have scores" in run("-s", source, "--scores", scores, scores, "-l", "en-de")
    assert "Name the language pair" in run("-s", source, "--scores", scores)
    assert "No such file" in run("-s", source, "--scores", "absent", "-l", "en-de")
    assert "Give an mt-metrics-eval folder" in run("--scores", "mqm")
    assert "not an mt-metrics-eval folder" in run(tmp_path, "--scores", "mqm")


def test_an_edition(run, clean, write, tmp_path):
    for pair in ("en-de", "cs-en", "en-fr"):
        write(f"e/sources/{pair}.txt", SOURCE)
    for pair in ("en-de", "cs-en"):
        write(f"e/human-scores/{pair}.da.seg.score", BLOCKS.splitlines() + ["refA 0"] * 60)
    folder = tmp_path / "e"
    assert run(folder, "--scores", "da") == run("--scores", "da", folder, folder) == clean
    notes = " ".join(correlate_editions([folder], "da", original_only=True).notes)
    assert "no parser: e cs-en" in notes
    assert "no da scores: e en-fr" in notes
    assert "does not mark original languages" in notes
    assert "There is: da" in run(folder, "--scores", "mqm")
    assert "no spaCy pipeline for 'cs'" in run(folder, "--scores", "da", "-l", "cs-en")


def test_the_papers_2017_figures(shared):
    study = correlate_editions([shared("wmt17")], "wmt-raw", pairs=["en-tr", "en-zh", "en-fi"])
    assert length(study, "wmt17", "en-tr").mean_score == pytest.approx(32.7, abs=0.7)
    assert length(study, "wmt17", "en-zh").mean_score == pytest.approx(65.9, abs=0.7)
    assert length(study, "wmt17", "en-fi").r == pytest.approx(-0.07, abs=0.03)
    assert {row.pair for row in study.rows if row.flagged} == {"en-zh"}


@pytest.mark.parametrize(
    ("edition", "r", "original_r"), [("wmt17", 0.1, -0.03), ("wmt18", 0.07, 0)]
)
def test_the_english_chinese_anomaly_vanishes_on_original_english(shared, edition, r, original_r):
    whole, original = (
        correlate_editions([shared(edition)], "wmt-raw", pairs=["en-zh"], original_only=only)
        for only in (False, True)
    )
    assert (length(whole).r, length(original).r) == pytest.approx((r, original_r), abs=0.01)
    assert length(whole).flagged
    assert not any(row.flagged for row in original.rows)
