"""Models run on a GPU where that works, and else on the CPU."""

from importlib.util import find_spec

import pytest
from samples import demo

from difficulty_metric import InputError, adjust, device, devices
from difficulty_metric.features import encoder, neural


@pytest.fixture(autouse=True)
def no_gpu_has_failed(monkeypatch):
    monkeypatch.setattr(devices, "_unusable", set())


@pytest.fixture
def extra(needs):
    needs(find_spec("ctranslate2"), "the neural extra")


def test_a_gpu_that_fails_gives_one_note_and_is_not_tried_again(capsys):
    tried = []

    def fail(gpu):
        tried.append(gpu)
        raise RuntimeError("out of memory\nand more")

    with device("cuda:1"):
        assert [devices.on_device(fail, lambda: "cpu") for _ in range(3)] == ["cpu"] * 3
    assert tried == ["cuda:1"]
    assert capsys.readouterr().err == "Note: The CPU is used, as cuda:1 cannot be: out of memory\n"


def test_the_choice_lasts_for_its_block():
    with device("mps"):
        with device("cpu"):
            assert devices.chosen_gpu() is None
        with device(None):
            assert devices.chosen_gpu() == "mps"
    with pytest.raises(InputError, match="Choose auto, cpu"), device("gpu"):
        pass


def test_a_missing_gpu_costs_neither_the_result_nor_the_converted_models(extra, cli, sample, cache):
    command = "leaderboard runs.csv -l en-de --estimator neural --probe google-t5/t5-small --device"
    on_cpu = cli(*command.split(), "cpu", cwd=sample)
    (sample / "cache").mkdir()
    (sample / "cache" / "models").symlink_to(cache / "models")
    empty = {"DIFFICULTY_METRIC_CACHE": str(sample / "cache")}
    missing = cli(*command.split(), "cuda:99", cwd=sample, env=empty)
    assert missing.stdout == on_cpu.stdout
    assert missing.stderr.count("The CPU is used") == 1
    assert "Preparing" not in missing.stderr


def test_the_encoder_of_a_gpu_gives_the_cpus_shift(extra, monkeypatch, tmp_path):
    """It runs on any GPU that there is, and else in torch on the CPU."""
    source, reference = (demo(f"manual.{side}") + demo(f"posts.{side}") for side in ("en", "de"))
    place = devices.chosen_gpu() or "cpu"

    def shift(work, name):
        monkeypatch.setattr(encoder, "on_device", work)
        monkeypatch.setattr(neural, "_recent", type(neural._recent)())
        monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path / name))
        return adjust(source, "en-de", references=[reference], score=55, estimator="neural").shift

    encoder._cpu_encoder()
    on_cpu = shift(lambda gpu, cpu: cpu(), "cpu")
    by_torch = shift(lambda gpu, cpu: gpu(place), "torch")
    assert 0 < abs(by_torch - on_cpu) < 0.12
