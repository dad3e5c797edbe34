"""Find and load a COMET checkpoint, and run it here or on a cluster. Light to import."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from difficulty_metric import parallel
from difficulty_metric.devices import on_device
from difficulty_metric.errors import InputError
from difficulty_metric.features.models import model_key
from difficulty_metric.storage import digest

from .comet_cache import Record, Sample, cached_records, predict_records

_SEGMENTS_A_TASK = 2000
_SECONDS_A_SEGMENT = 0.1


def find_checkpoint(model: str, saving_directory: str | None = None) -> str:
    """The path of a local checkpoint, or of a downloaded one."""
    if model.endswith(".ckpt"):
        if not os.path.isfile(model):
            raise InputError(f"There is no COMET checkpoint {model}.")
        return model
    from comet import download_model

    try:
        return str(download_model(model, saving_directory))
    except KeyError as error:
        raise InputError(
            f"Could not download the COMET model {model}. Check its name, your connection, and "
            "that you have accepted its licence on Hugging Face. Or give a .ckpt file."
        ) from error


def load_checkpoint(path: str) -> Any:
    from comet import load_from_checkpoint

    try:
        return load_from_checkpoint(path)
    except Exception as error:  # COMET raises plain Exception.
        raise InputError(f"Cannot load {path}: {str(error).splitlines()[0]}") from error


@dataclass(frozen=True)
class Scorer:
    """A model with comet-score's settings. A worker loads it by its name or path."""

    model: str
    storage: str | None = None
    uses_context: bool = False
    caches_embeddings: bool = True
    batch_size: int = 16
    gpus: int = 1
    """With 1, the device is chosen as for every other model."""
    workers: int | None = None
    batches_by_length: bool = True
    is_quiet: bool = True

    def records(self, samples: Sequence[Sample]) -> list[Record]:
        """A record for each sample, from the cache where it is there."""
        checkpoint = find_checkpoint(self.model, self.storage)
        key = digest(model_key(checkpoint), "half", str(self.uses_context))
        return cached_records(key, samples, self._compute)

    @lru_cache(maxsize=1)  # noqa: B019  The last model is meant to stay loaded.
    def loaded(self) -> Any:
        """The model as comet-score runs it, which is in half precision."""
        import comet  # noqa: F401  Its loggers must exist before they can be silenced.

        if self.is_quiet:
            for name in list(logging.root.manager.loggerDict):
                if name.startswith(("pytorch_lightning", "lightning", "comet")):
                    logging.getLogger(name).setLevel(logging.ERROR)
        model = load_checkpoint(find_checkpoint(self.model, self.storage)).eval().half()
        if self.uses_context:
            model.enable_context()
        if self.caches_embeddings:
            model.set_embedding_cache()
        return model

    def _compute(self, samples: list[Sample]) -> list[Record]:
        if self.gpus > 1:
            # Lightning starts this command again for each further GPU, and can do so only once.
            return self._predict(samples, gpus=self.gpus, accelerator="auto")
        starts = range(0, len(samples), _SEGMENTS_A_TASK)
        tasks = [(samples[start : start + _SEGMENTS_A_TASK],) for start in starts]
        seconds = _SECONDS_A_SEGMENT * len(samples)
        batches = parallel.run(self._on_one_device, tasks, seconds, "comet", threaded=True)
        return [record for records in batches for record in records]

    def _on_one_device(self, samples: list[Sample]) -> list[Record]:
        def on_gpu(device: str) -> list[Record]:
            kind, _, number = device.partition(":")
            return self._predict(samples, gpus=1, accelerator=kind, devices=[int(number or 0)])

        self.loaded()  # A fault of the checkpoint is none of the GPU's.
        on_cpu = partial(self._predict, samples, gpus=0)
        return on_device(on_gpu, on_cpu) if self.gpus else on_cpu()

    def _predict(self, samples: list[Sample], **place: Any) -> list[Record]:
        model = self.loaded()
        if model.requires_references() and "ref" not in samples[0]:
            raise InputError(f"{self.model} needs a reference.")
        options = {
            "batch_size": self.batch_size,
            "progress_bar": not self.is_quiet,
            "num_workers": self.workers,
            "length_batching": self.batches_by_length,
        }
        return predict_records(model, model.predict, options | place, samples)
