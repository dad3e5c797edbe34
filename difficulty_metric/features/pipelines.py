"""spaCy pipelines: one fixed name and version per language, fetched on first use."""

import asyncio
import hashlib
import importlib.metadata
import re
import shutil
import sys
import tempfile
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from difficulty_metric import process
from difficulty_metric.errors import InputError, missing_extra
from difficulty_metric.inputs.segments import normalized
from difficulty_metric.storage import cache_folder

if TYPE_CHECKING:
    from spacy.language import Language

VERSION = "3.8.0"
_MEDIUM = "ca da el es fi fr hr it ja ko lt mk nb nl pl pt ro sl sv"
PIPELINES = {"en": "en_core_web_sm", "de": "de_core_news_sm", "zh": "zh_core_web_sm"} | {
    language: f"{language}_core_news_md" for language in _MEDIUM.split()
}
_CHANNEL = "conda-forge"
# The Japanese segmenter refuses long input, so a segment is read in pieces that end at a break.
_PIECE = re.compile(r".{1,4000}$|.{1,4000}(?:[.!?] |[。！？])|.{1,4000} |.{1,4000}")


def pipeline_name(language: str) -> str:
    """The pipeline for a language; an error that says what works without one."""
    if language not in PIPELINES:
        raise InputError(
            f"There is no spaCy pipeline for '{language}' (there is for "
            f"{', '.join(sorted(PIPELINES))}). The surface and neural estimators, lexical variety "
            "and length ratio work in any language."
        )
    return PIPELINES[language]


@cache
def load_pipeline(language: str, parser: bool) -> "Language":
    """The language's tagger, and its parser if asked for."""
    with process.without_importing("torch"):  # That takes seconds, and no pipeline here uses it.
        from thinc.api import NumpyOps

    pipeline = _load(language, parser)
    # numpy multiplies matrices in about half the time of the BLIS that spaCy brings.
    by_numpy = NumpyOps(use_blis=False)
    models = [step.model for _, step in pipeline.pipeline if hasattr(step, "model")]
    for layer in chain.from_iterable(model.walk() for model in models):
        layer.ops = by_numpy
    return pipeline


def _load(language: str, parser: bool) -> "Language":
    import spacy

    name = pipeline_name(language)
    unused = ["ner", "lemmatizer", "senter"] + ([] if parser else ["parser"])
    try:
        return spacy.load(locate_pipeline(language), exclude=unused)
    except ImportError as error:
        raise missing_extra(language, f"The spaCy pipeline {name}") from error
    except (OSError, ValueError):
        shutil.rmtree(_folder(name), ignore_errors=True)
        return spacy.load(locate_pipeline(language), exclude=unused)


def split_pieces(segment: str) -> list[str]:
    """The segment as a pipeline takes it: in one piece, unless it is empty or very long."""
    return _PIECE.findall(normalized(segment).encode(errors="replace").decode())


def locate_pipeline(language: str) -> str | Path:
    """The installed package if it has the calibrations' version, or else a fetched folder."""
    name = pipeline_name(language)
    if any(package.version == VERSION for package in importlib.metadata.distributions(name=name)):
        return name
    folder = _folder(name)
    if not folder.exists():
        from filelock import FileLock

        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():
                    print(f"Fetching the spaCy pipeline {name} {VERSION} ...", file=sys.stderr)
                    _fetch_in_thread(name, folder)
        except Exception as error:  # rattler's errors share no base class.
            raise InputError(
                f"Could not fetch the spaCy pipeline {name} ({str(error).splitlines()[0]}). "
                f"Install it with: python -m spacy download {name}-{VERSION} --direct"
            ) from error
    return folder


def _folder(name: str) -> Path:
    return cache_folder() / "pipelines" / f"{name}-{VERSION}"


def _fetch_in_thread(name: str, folder: Path) -> None:
    """Fetch in a thread of its own, since a notebook's thread already runs an event loop."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _fetch(name, folder)).result()


async def _fetch(name: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_path, extract

    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        gateway = Gateway(cache_dir=folder.with_name("conda-index"))
        specs = [f"spacy-model-{name} =={VERSION}"]
        answers = await gateway.query([_CHANNEL], ["noarch"], specs, recursive=False)
        record = max((r for records in answers for r in records), key=lambda r: r.build_number)
        archive = Path(scratch, record.file_name)
        await download_to_path(Client(), record.url, archive)
        if hashlib.sha256(archive.read_bytes()).digest() != record.sha256:
            raise OSError("the download's checksum is wrong")
        extract(archive, Path(scratch, "package"))
        Path(scratch, "package", "site-packages", name, folder.name).rename(folder)
