"""The metrics for training loops, on the real libraries."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from samples import demo
from tiny_models import tiny_translator

from difficulty_metric import InputError, adjust

SOURCE, REFERENCE, OUTPUT = (demo(f"manual.{name}") for name in ("en", "de", "baseline"))


def expected(output, references, metric="chrf"):
    result = adjust(SOURCE, "en-de", hypothesis=output, references=references, metric=metric)
    keys = ("raw", "adjusted", "low", "high")
    return pytest.approx({f"{metric}_{key}": getattr(result, key) for key in keys})


@pytest.fixture(scope="module")
def evaluate_with(needs, tmp_path_factory):
    needs(find_spec("accelerate") and find_spec("sentencepiece"), "the trainer and neural extras")
    import transformers as hf

    from difficulty_metric.integrations.trainer import make_compute_metrics

    folder = tiny_translator("marian", tmp_path_factory.mktemp("mt") / "m", SOURCE, OUTPUT, 60)
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(folder)

    def evaluate(order=slice(None), generates=True):
        pairs = list(zip(SOURCE, REFERENCE, strict=True))[order]
        examples = [tokenizer(f">>deu<< {source}", text_target=own) for source, own in pairs]
        settings = {"predict_with_generate": generates, "generation_max_length": 60}
        trainer = hf.Seq2SeqTrainer(
            model,
            hf.Seq2SeqTrainingArguments(str(folder / "out"), use_cpu=True, **settings),
            data_collator=hf.DataCollatorForSeq2Seq(tokenizer, model),
            compute_metrics=make_compute_metrics(tokenizer, SOURCE, [REFERENCE], "en-de"),
        )
        predicted = trainer.predict(examples)
        rows = [row[row >= 0] for row in predicted.predictions]
        return predicted.metrics, tokenizer.batch_decode(rows, skip_special_tokens=True)

    return evaluate


def test_the_trainer_logs_what_adjust_gives_for_its_translations(evaluate_with):
    logged, output = evaluate_with()
    scores = {key.removeprefix("test_"): value for key, value in logged.items() if "chrf" in key}
    assert scores == expected(output, [REFERENCE])
    assert scores["chrf_raw"] > 30


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": slice(None, None, -1)}, "in their order"),
        ({"order": slice(8)}, "8 labels are not the 30"),
        ({"generates": False}, "predict_with_generate"),
    ],
)
def test_the_trainer_refuses_what_it_cannot_line_up(evaluate_with, options, message):
    with pytest.raises(InputError, match=message):
        evaluate_with(**options)


@pytest.fixture
def metric(needs):
    needs(find_spec("torchmetrics"), "the torchmetrics extra")
    from difficulty_metric.integrations.torchmetrics import AdjustedScore

    return AdjustedScore("en-de", metric="bleu")


def test_torchmetrics_collects_steps_in_a_collection_and_resets(metric):
    from torchmetrics import MetricCollection

    collection = MetricCollection([metric])
    collection.update(["stale"], ["alt"], ["old"])
    collection.reset()
    second = demo("manual.wordwise")
    targets = [list(pair) for pair in zip(REFERENCE, second, strict=True)]
    collection.update(OUTPUT[:7], targets[:7], SOURCE[:7])
    collection(OUTPUT[7:], targets[7:], SOURCE[7:])
    scores = {key: float(value) for key, value in collection.compute().items()}
    assert scores == expected(OUTPUT, [REFERENCE, second], "bleu")


def test_torchmetrics_refuses_bad_steps_and_warns_of_notes(metric):
    for step in [(["a"], ["b", "c"], ["d"]), ("a", "b", "c")]:
        with pytest.raises(InputError, match="same length"):
            metric.update(*step)
    with pytest.raises(InputError, match="no segments"):
        metric.compute()
    metric.update([""] * len(SOURCE), REFERENCE, SOURCE)
    with pytest.warns(UserWarning, match="is empty"):
        metric.compute()


def test_torchmetrics_gathers_from_several_processes(metric, sample):
    code = """
import sys
from datetime import timedelta
from torch import distributed
from difficulty_metric import read_lines
from difficulty_metric.integrations.torchmetrics import AdjustedScore

rank = int(sys.argv[1])
store = distributed.FileStore("store", 2)
distributed.init_process_group(
    "gloo", store=store, rank=rank, world_size=2, timeout=timedelta(minutes=3)
)
own = slice(11, None) if rank else slice(11)
metric = AdjustedScore("en-de", metric="bleu")
metric.update(*(read_lines(f"manual.{name}.txt")[own] for name in ("baseline", "de", "en")))
print(float(metric.compute()["bleu_adjusted"]))
distributed.destroy_process_group()
"""
    commands = [[sys.executable, "-c", code, rank] for rank in "01"]
    processes = [subprocess.Popen(own, cwd=sample, stdout=subprocess.PIPE) for own in commands]
    printed = [float(process.communicate()[0].split()[-1]) for process in processes]
    metric.update(OUTPUT, REFERENCE, SOURCE)
    assert printed == pytest.approx([float(metric.compute()["bleu_adjusted"])] * 2)
