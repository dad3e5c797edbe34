"""Real COMET code on a tiny untrained checkpoint. `make test-comet` runs these."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest
from exports import EXPORTS, save
from samples import demo, demo_runs
from tiny_models import tiny_comet

from difficulty_metric import InputError, adjust, device, devices, leaderboard, parallel
from difficulty_metric.integrations.comet import AdjustedComet, calibrated_name
from difficulty_metric.integrations.comet_cache import settings_key
from difficulty_metric.integrations.comet_scorer import Scorer, load_checkpoint

TEXTS = [demo(f"posts.{name}") for name in ("en", "fluent", "de")]
SAMPLES = [dict(zip(("src", "mt", "ref"), row, strict=True)) for row in zip(*TEXTS, strict=True)]
FILES = "-s posts.en.txt -t posts.fluent.txt posts.baseline.txt --gpus 0 --quiet"


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    pytest.importorskip("comet")
    return tiny_comet(tmp_path_factory.mktemp("comet"), [line for text in TEXTS for line in text])


@pytest.mark.skipif(find_spec("comet") is not None, reason="the extra is installed")
@pytest.mark.parametrize("command", ["comet -s a -t b", "leaderboard runs.csv -l en-de -m comet"])
def test_without_the_extra_the_error_gives_the_install_command(cli, sample, command):
    assert "pip install '.[comet]'" in cli(*command.split(), cwd=sample, status=2).stderr


def test_a_calibration_is_tied_to_its_model():
    assert calibrated_name("Unbabel/wmt22-comet-da") == "comet-22"
    assert calibrated_name("hub/models--Unbabel--XCOMET-XL/snapshots/1/model.ckpt") == "xcomet-xl"
    assert calibrated_name("Unbabel/wmt20-comet-da") != "comet-22" != calibrated_name("mine/comet")


def test_the_command_prints_comet_scores_output_and_then_the_adjusted_scores(
    cli, sample, checkpoint
):
    arguments = [*FILES.split(), "-r", "posts.de.txt", "--model", checkpoint]
    tool = [Path(sys.executable).with_name("comet-score"), *arguments]
    theirs = subprocess.run(tool, cwd=sample, capture_output=True, text=True, check=True).stdout
    assert cli("comet", *arguments, cwd=sample).stdout == theirs
    for path in sample.glob("posts.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    flags = ["-l", "en-de", "--adjust", "--posteditese", "--to_json", "scores.json"]
    ours = cli("comet", *arguments, *flags, cwd=sample).stdout
    assert ours.count("\tadjusted: ") == 2 and "Lexical density" in ours

    assert scores_in(ours) == pytest.approx(scores_in(theirs), abs=2e-3)
    rows = "".join(
        f"posts.{s},posts,posts.en.txt,mine,scores.json\n" for s in ("fluent", "baseline")
    )
    (sample / "scored.csv").write_text(f"system,testset,source,metric,scores\n{rows}")
    board = json.loads(
        cli("leaderboard", "scored.csv", "-l", "en-de", "-f", "json", cwd=sample).stdout
    )
    assert sorted(r["raw"] for r in board["runs"]) == pytest.approx(
        sorted(scores_in(ours)[-2:]), abs=1e-4
    )


def test_a_model_without_a_reference_runs_and_cut_segments_are_counted(
    cli, sample, checkpoint, tmp_path
):
    model = tiny_comet(tmp_path / "qe", TEXTS[0] + TEXTS[1], referenced=False)
    (sample / "posts.fluent.txt").write_text(
        "\n".join(["lang " * 999, *TEXTS[1][1:]]), encoding="utf-8"
    )
    done = cli("comet", *FILES.split(), "--model", model, "-l", "en-de", "--adjust", cwd=sample)
    assert done.stdout.count("adjusted") == 2
    assert "1 of 30 segments of posts.fluent.txt are longer" in done.stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("-r short.txt", "short.txt has 5 lines but posts.en.txt has 30"),
        ("--to_json posts.en.txt", "is an input"),
    ],
)
def test_bad_input_is_refused_before_a_model_is_loaded(cli, sample, checkpoint, more, message):
    (sample / "short.txt").write_text("Ein Satz.\n" * 5)
    done = cli(
        "comet", *FILES.split(), *more.split(), "-l", "en-de", "--adjust", cwd=sample, status=2
    )
    assert message in done.stderr


def test_the_wrapper_adds_the_adjusted_score_and_scores_each_segment_once(checkpoint, monkeypatch):
    model, seen = load_checkpoint(checkpoint), []
    plain = model.predict(SAMPLES, gpus=0, progress_bar=False)
    original = model.predict
    monkeypatch.setattr(
        model, "predict", lambda s, **k: seen.extend(s) or original(s, **k), raising=False
    )
    for samples in (SAMPLES[:10] * 2, SAMPLES):
        found = AdjustedComet(model, "en-de", "Unbabel/XCOMET-XL").predict(samples, gpus=0)
    assert seen == SAMPLES
    assert found.scores == pytest.approx(plain.scores, abs=1e-5)
    want = adjust(TEXTS[0], "en-de", metric="xcomet-xl", scores=found.scores)
    assert found.adjusted_system_score == found.adjustment.adjusted == want.adjusted
    next(model.estimator.parameters()).data += 1
    assert AdjustedComet(model, "en-de").predict(SAMPLES, gpus=0).scores != found.scores
    with pytest.raises(InputError, match="'mt' must be a list of strings"):
        AdjustedComet(model, "en-de").predict([{"src": "a", "ref": "b"}])


@pytest.mark.parametrize(
    ("setting", "value"), [("score_weights", [0, 0, 0, 1]), ("decoding_threshold", 0.3)]
)
def test_xcomets_settings_are_in_the_cache_key(setting, value):
    usual = {"score_weights": [0.12, 0.33, 0.33, 0.22], "decoding_threshold": None}
    changed = SimpleNamespace(**usual | {setting: value})
    assert settings_key(changed) != settings_key(SimpleNamespace(**usual))


def test_the_leaderboard_computes_comet_once(checkpoint, monkeypatch):
    board = leaderboard(demo_runs(), "en-de", f"comet:{checkpoint}")
    plain = load_checkpoint(checkpoint).predict(SAMPLES, gpus=0, progress_bar=False)
    assert next(r.raw for r in board.runs if r.system == "fluent") == pytest.approx(
        plain.system_score, abs=5e-3
    )
    monkeypatch.delattr(Scorer, "loaded")
    assert leaderboard(demo_runs(), "en-de", f"comet:{checkpoint}").runs == board.runs


def test_an_anchor_and_a_scale_reach_a_model_that_the_atlas_knows(
    sample, checkpoint, monkeypatch, capsys
):
    """The tiny checkpoint stands in for the default model, as the atlas sees only a name."""
    from difficulty_metric.integrations import comet_run

    def in_range(*arguments, score=comet_run._score):
        records = score(*arguments).items()
        return {run: [r | {"score": r["score"] + 1.2} for r in own] for run, own in records}

    monkeypatch.chdir(sample)
    monkeypatch.setattr(comet_run, "_score", in_range)
    monkeypatch.setattr(comet_run, "calibrated_name", lambda model: "comet-22")
    arguments = "-s posts.en.txt -t posts.fluent.txt -r posts.de.txt -l en-de --gpus 0 --adjust"
    further = "--anchor nllb=posts.baseline.txt --relative-to wmt22 --only_system --quiet"
    comet_run.run([*arguments.split(), *further.split(), "--model", str(checkpoint)])
    printed = capsys.readouterr().out
    assert printed.count("\tadjusted: ") == 1 and "baseline" not in printed
    assert "|tie:nllb|" in printed and "|scale:wmt22|" in printed


def test_an_export_gives_the_scores_of_its_plain_texts(cli, sample, checkpoint):
    source, output, reference = TEXTS
    save(sample / "a.xlf", EXPORTS["a.xlf"](zip(source, reference, output, strict=True)))
    common = ["--model", checkpoint, "--gpus", "0", "--quiet", "--adjust"]
    files = "-s posts.en.txt -t posts.fluent.txt -r posts.de.txt -l en-de"
    plain = cli("comet", *files.split(), *common, cwd=sample).stdout
    ours = cli("comet", "-s", "a.xlf", "-t", "a.xlf:mt", "-r", "a.xlf", *common, cwd=sample).stdout
    assert ours.replace("a.xlf:mt", "posts.fluent.txt") == plain


def scores_in(printed):
    return [float(line.split()[-1]) for line in printed.splitlines() if "\tscore: " in line]


@pytest.mark.parametrize("flags", [[], ["-l", "en-de", "--adjust"]])
def test_with_two_gpus_lightning_starts_a_command_that_exists(cli, sample, checkpoint, flags):
    """Without GPUs, Lightning takes two processes on the CPU, and starts them in the same way."""
    arguments = ["comet", *FILES.split(), "-r", "posts.de.txt", "--model", checkpoint, *flags]
    empty = {"DIFFICULTY_METRIC_CACHE": str(sample / "cache")}
    on_two = cli(*arguments, "--gpus", 2, "--num_workers", 0, cwd=sample, env=empty).stdout
    on_one = cli(*arguments, cwd=sample).stdout
    assert len(scores_in(on_two)) == 62
    assert scores_in(on_two) == pytest.approx(scores_in(on_one), abs=5e-3)


@pytest.mark.parametrize("chosen", ["cpu", "cuda"])
def test_comet_runs_where_apples_gpu_is_seen_and_where_the_chosen_one_fails(
    checkpoint, monkeypatch, tmp_path, capsys, chosen
):
    import torch

    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(devices, "_unusable", set())
    with device(f"{chosen}:99" if chosen == "cuda" else chosen):
        board = leaderboard(demo_runs(), "en-de", f"comet:{checkpoint}")
    assert len(board.runs) == 4
    assert capsys.readouterr().err.count("The CPU is used") == (chosen == "cuda")


def test_the_commands_scoring_goes_to_the_cluster(sample, checkpoint, monkeypatch):
    from difficulty_metric.integrations import comet_run

    sent = []

    class Cluster(ThreadPoolExecutor):
        def submit(self, work, task):
            sent.append(task.func.__qualname__)
            return super().submit(work, pickle.loads(pickle.dumps(task)))

    monkeypatch.chdir(sample)
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(sample / "cache"))
    monkeypatch.setattr(parallel, "_executor", lambda local: (Cluster(1), 1))
    comet_run.run([*f"{FILES} -r posts.de.txt -l en-de --adjust --model".split(), checkpoint])
    assert "Scorer._on_one_device" in sent
