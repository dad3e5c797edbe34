import json
import shlex
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest
from samples import DEMO, demo, demo_runs
from tiny_models import tiny_translator

from difficulty_metric import InputError, TestSet, devices, leaderboard
from difficulty_metric.calibration.noise import Noise
from difficulty_metric.evidence import model_translator
from difficulty_metric.evidence.model_translator import ModelTranslator
from difficulty_metric.evidence.prompts import Task, find_prompts
from difficulty_metric.evidence.translating import sentences_of
from difficulty_metric.features import models
from difficulty_metric.languages import Pair
from difficulty_metric.training.probes import fit_probe

LOOK_UP = """
import sys
from pathlib import Path
from difficulty_metric.evidence.translating import sentences_of
table = {}
for name in ("manual", "posts"):
    texts = [Path(sys.argv[1], f"{name}.{k}.txt").read_text("utf-8") for k in ("en", "baseline")]
    table |= {sentences_of(a)[0]: b for a, b in zip(*map(str.splitlines, texts))}
sys.stdout.buffer.write("".join(table.get(s.strip(), "") + "\\n" for s in sys.stdin).encode())
"""


def python(code):
    return shlex.join([sys.executable, "-c", code, str(DEMO)])


def unlinked(**options):
    wordwise, *_, fluent = demo_runs()
    return leaderboard([wordwise, fluent], "en-de", "chrf", **options)


def width(board):
    return board.comparisons[0].high - board.comparisons[0].low


def test_a_paragraph_is_split_into_sentences_and_nothing_is_lost():
    assert sentences_of("It rained. Dr. No left!  好的。走吧") == [
        "It rained.",
        "Dr. No left!",
        "好的。",
        "走吧",
    ]
    assert max(map(len, sentences_of("word " * 999))) <= 400
    assert "".join(sentences_of("字" * 999)) == "字" * 999


def test_a_command_becomes_an_anchor_but_is_not_ranked():
    board = unlinked(probe_command=python(LOOK_UP))
    assert [(run.system, run.evidence) for run in board.runs] == [
        ("fluent", "estimator, probe"),
        ("wordwise", "estimator, probe"),
    ]
    assert width(board) < 0.7 * width(unlinked())
    assert "import" not in board.signatures["chrf"], "a command may hold a key"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise SystemExit('no model')", "failed with status 1. no model"),
        ("print('one line')", "printed 1 lines for 30"),
        ("import sys; sys.stdout.write(sys.stdin.read())", "copies the source"),
        ("import sys; [print() for _ in sys.stdin]", "empty or the same"),
        ("import sys; [print(s.strip()[::-1]) for s in sys.stdin]", "no better than the source"),
    ],
)
def test_a_probe_that_fails_or_does_not_translate_is_an_error(code, message):
    with pytest.raises(InputError, match=message):
        unlinked(probe_command=python(code))


@pytest.fixture
def neural(needs):
    needs(find_spec("ctranslate2"), "the neural extra")


def test_t5_translates_is_cached_and_refuses_other_languages(neural, monkeypatch):
    board = unlinked(probe="google-t5/t5-small")
    assert width(board) < width(unlinked())
    with pytest.raises(InputError, match=r"does not translate en-gsw\. It has: en-de"):
        leaderboard(demo_runs(), "en-gsw", probe="google-t5/t5-small")
    monkeypatch.delattr(model_translator, "_translate")
    assert unlinked(probe="google-t5/t5-small").to_dict() == board.to_dict()


@pytest.mark.parametrize("family", ["marian", "nllb"])
def test_a_tiny_model_in_a_folder_is_a_probe_once_it_has_learned(
    neural, cli, sample, tmp_path, family
):
    sources = [sentences_of(s)[0] for s in demo("manual.en") + demo("posts.en")]
    targets = demo("manual.baseline") + demo("posts.baseline")
    command = ["leaderboard", sample / "runs.csv", "-l", "en-de", "-f", "json", "--probe"]
    untrained = tiny_translator(family, tmp_path / "untrained", sources, targets, steps=0)
    assert "does not translate" in cli(*command, untrained, status=2).stderr
    trained = tiny_translator(family, tmp_path / "trained", sources, targets, steps=150)
    assert "probe" in json.loads(cli(*command, trained).stdout)["runs"][0]["evidence"]

    # The CPU ignores a model's own settings for decoding, so a GPU must too.
    settings = trained / "generation_config.json"
    own = {"no_repeat_ngram_size": 1, "repetition_penalty": 3.0, "_from_model_config": False}
    settings.write_text(json.dumps(json.loads(settings.read_text()) | own))
    task = Task(Pair("en", "de"), "Latn", "Latn")
    by_torch = model_translator._translate_by_torch(
        model_translator._Model(str(trained), ""), sources, task, devices.chosen_gpu() or "cpu"
    )
    assert by_torch == ModelTranslator(str(trained)).translate(sources, task)


def test_the_translator_of_a_gpu_chooses_the_cpus_words(neural):
    """It runs on any GPU that there is, and else in torch on the CPU."""
    model = model_translator._Model("google-t5/t5-small", "")
    work = model, demo("posts.en"), Task(Pair("en", "de"), "Latn", "Latn")
    by_torch = model_translator._translate_by_torch(*work, devices.chosen_gpu() or "cpu")
    assert by_torch == model_translator._translate_on_cpu(*work)


def test_each_release_of_transformers_has_its_own_converted_translator(neural, monkeypatch):
    def folder_under(release):
        def convert(model, folder, *_):
            raise InputError(folder.name)

        monkeypatch.setattr(models, "version", lambda package: release)
        monkeypatch.setattr(models, "_convert", convert)
        with pytest.raises(InputError) as error:
            models.load_for_cpu("Translator", "some/model", "The probe", "float32")
        return str(error.value)

    assert folder_under("5.1") == folder_under("5.2") != folder_under("4.57")


def nllb_tokens(testset, marks):
    tokenizer = SimpleNamespace(get_vocab=lambda: marks)
    prompts = find_prompts("it", tokenizer, SimpleNamespace(model_type="m2m_100"), Task.of(testset))
    return [*prompts.before_source, *prompts.before_translation]


@pytest.mark.parametrize(
    ("code", "reference", "token"),
    [
        ("zho_Hant", "這個問題 OK", "zho_Hant"),
        ("zh", "这个问题 OK", "zho_Hans"),
        ("ks", "कश्मीरी", "kas_Deva"),
        ("ks", "کٲشُر", "kas_Arab"),
        ("no", "God dag", "nob_Latn"),
        ("nn", "God dag", "nno_Latn"),
        ("ps", "پښتو", "pbt_Arab"),
        ("qu", "Allinllachu", "quy_Latn"),
    ],
)
def test_nllb_gets_the_token_of_the_references_language_and_script(code, reference, token):
    marks = "eng_Latn zho_Hans zho_Hant kas_Arab kas_Deva nno_Latn nob_Latn pbt_Arab quy_Latn"
    testset = TestSet("mine", ["Good day"], [[reference]], pair=f"en-{code}")
    assert nllb_tokens(testset, marks.split()) == ["eng_Latn", token]


def test_a_probes_slope_and_error_are_recovered():
    random = np.random.default_rng(0)
    effects = random.normal(0, 5, (200, 3))
    groups = [np.column_stack([row, 2 * (row + random.normal(0, 1, 3))]) for row in effects]
    found = fit_probe(groups, Noise(5, 1, 1, 0.5, 1, 0))
    assert (found.slope, found.error) == pytest.approx((0.5, 1), rel=0.1)
