"""Which processor runs the models. A GPU that cannot be used means the CPU and a note."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import TypeVar

from difficulty_metric.errors import InputError

Outcome = TypeVar("Outcome")

VARIABLE = "DIFFICULTY_METRIC_DEVICE"
_NAME = re.compile(r"auto|cpu|mps|cuda(:\d+)?")
_unusable: set[str] = set()


@contextlib.contextmanager
def device(name: str | None) -> Iterator[None]:
    """Within this block, models run on 'cpu', 'cuda', 'cuda:N' or 'mps'.

    'auto' is a GPU if there is one. None leaves the choice as it is.
    """
    previous = os.environ.get(VARIABLE)
    if name is not None:
        os.environ[VARIABLE] = _checked(name)
    try:
        yield
    finally:
        os.environ.pop(VARIABLE, None)
        if previous is not None:
            os.environ[VARIABLE] = previous


def chosen_gpu() -> str | None:
    """torch's name for the GPU to use; None for the CPU."""
    name = _checked(os.environ.get(VARIABLE) or "auto")
    if name == "auto":
        name = _best_device()
    return None if name == "cpu" or name in _unusable else name


def on_device(on_gpu: Callable[[str], Outcome], on_cpu: Callable[[], Outcome]) -> Outcome:
    """Do some work on the chosen GPU, or else on the CPU. A GPU that fails is not tried again."""
    if gpu := chosen_gpu():
        try:
            return on_gpu(gpu)
        except InputError:
            raise
        except Exception as error:  # torch and Lightning report a GPU's faults in many classes.
            _unusable.add(gpu)
            cause = (str(error).strip() or repr(error)).splitlines()[0]
            print(f"Note: The CPU is used, as {gpu} cannot be: {cause}", file=sys.stderr)
    return on_cpu()


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"There is no device {name!r}. Choose auto, cpu, cuda, cuda:N or mps.")
    return name


def _best_device() -> str:
    """torch takes seconds to import and the CPU does without it, so it is asked last."""
    with contextlib.suppress(ImportError):
        import ctranslate2

        if ctranslate2.get_cuda_device_count():
            return "cuda"
    if "torch" not in sys.modules and sys.platform != "darwin":
        return "cpu"
    with contextlib.suppress(ImportError):
        import torch

        if torch.cuda.is_available():
            return "cuda"
        if torch.backends.mps.is_available():
            return "mps"
    return "cpu"
