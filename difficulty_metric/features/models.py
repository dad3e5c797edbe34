"""Models from Hugging Face or a folder. No hub code is run.

For the CPU they are converted once for CTranslate2, which is fastest there. On a GPU they run in
torch, since CTranslate2 needs another release of CUDA's libraries than torch brings.
"""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from difficulty_metric.errors import InputError, missing_extra
from difficulty_metric.storage import cache_folder, digest


def model_key(model: str) -> str:
    """A key that changes when a model's files do. A hub name stands for its first download."""
    if not os.path.exists(model):
        return digest(model)
    paths = sorted(Path(model).iterdir()) if os.path.isdir(model) else [Path(model)]
    return digest([f"{p.resolve()} {p.stat().st_size} {p.stat().st_mtime_ns}" for p in paths])


def load_for_gpu(kind: str, model: str, purpose: str, **settings: Any) -> Any:
    """What the transformers class of this name loads, such as 'AutoModel'."""
    try:
        import transformers
    except ImportError as error:
        raise missing_extra("neural", purpose) from error
    transformers.logging.set_verbosity_error()
    with _explained(model, purpose):
        loader = getattr(transformers, kind)
        return loader.from_pretrained(model, trust_remote_code=False, **settings)


def load_for_cpu(
    runner: str, model: str, purpose: str, precision: str, layers: int = 0
) -> tuple[Any, Path]:
    """A CTranslate2 Encoder or Translator in a precision such as 'int8', and its folder.

    With `layers`, an encoder keeps only its first so many.
    """
    try:
        import ctranslate2
        import loky

        # A translator's folder has its tokenizer, which an older transformers cannot read.
        release = [version("transformers").partition(".")[0]] if runner == "Translator" else []
    except ImportError as error:
        raise missing_extra("neural", purpose) from error
    folder = cache_folder() / "models" / digest(model_key(model), precision, str(layers), *release)

    def load() -> Any:
        if not folder.exists():
            _convert(model, folder, purpose, precision, layers)
        threads = {"inter_threads": loky.cpu_count(), "intra_threads": 1}
        return getattr(ctranslate2, runner)(str(folder), compute_type=precision, **threads)

    try:
        return load(), folder
    except (RuntimeError, ValueError, IndexError) as error:
        if isinstance(error, InputError):
            raise
        shutil.rmtree(folder, ignore_errors=True)
    try:
        return load(), folder
    except RuntimeError as error:
        raise InputError(f"{purpose} cannot run {model}: {error}") from error


def _convert(model: str, folder: Path, purpose: str, precision: str, layers: int) -> None:
    try:
        import torch  # noqa: F401
        import transformers
        from ctranslate2.converters import TransformersConverter
        from filelock import FileLock
    except ImportError as error:
        raise missing_extra("neural", purpose) from error

    class Converter(TransformersConverter):
        def load_model(self, model_class: Any, name: str, **settings: Any) -> Any:
            loaded = super().load_model(model_class, name, **settings)
            if layers:
                loaded.encoder.layer = loaded.encoder.layer[:layers]
                loaded.config.num_hidden_layers = layers
            return loaded

    print(f"Preparing {model}, once ...", file=sys.stderr)
    transformers.logging.set_verbosity_error()
    with _explained(model, purpose):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if folder.exists():
                return
            draft = Path(scratch, "model")
            settings = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)
            Converter(model, trust_remote_code=False).convert(str(draft), quantization=precision)
            tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
            tokenizer.save_pretrained(draft / "original")
            settings.save_pretrained(draft / "original")
            draft.rename(folder)


@contextlib.contextmanager
def _explained(model: str, purpose: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub, transformers and CTranslate2 share no base class.
        cause = (str(error).strip() or repr(error)).splitlines()[0]
        raise InputError(f"{purpose} could not load {model}: {cause}") from error
