"""COMET's segment scores, each computed once for each checkpoint."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from difficulty_metric.storage import code_version, digest, load_cached, save_cached

from .comet_gathering import gathering_allowed

Sample = dict[str, str]
"""COMET's word for one segment's 'src', 'mt' and 'ref'."""
Record = dict[str, Any]
"""A segment's 'score', its 'metadata' if the model has any, and whether it was 'cut'."""

_SETTINGS = (
    "dtype",
    "use_context",
    "score_weights",
    "decoding_threshold",
    "input_weights_spans",
)
"""What a user can change on a loaded model, besides its weights, that changes its predictions."""


def settings_key(model: Any) -> str:
    """A key for a loaded model's settings as they are now."""
    values: list[Any] = [getattr(model, name, None) for name in _SETTINGS]
    # A tensor prints only four decimals.
    exact = [value.tolist() if hasattr(value, "tolist") else value for value in values]
    return digest(repr(exact))


def cached_records(
    checkpoint: str, samples: Sequence[Sample], compute: Callable[[list[Sample]], list[Record]]
) -> list[Record]:
    """A record for each sample. `compute` gets those not seen before, each once."""
    checkpoint = digest(checkpoint, code_version(Path(__file__).parent), _comet_version())
    keys = [digest(json.dumps(sample, sort_keys=True)) for sample in samples]
    shards: dict[str, dict[str, Record]] = defaultdict(dict)
    for shard in {key[:2] for key in keys}:
        if (stored := load_cached("comet", f"{checkpoint}-{shard}")) is not None:
            shards[shard] = json.loads(stored.item())
    missing = {key: s for key, s in zip(keys, samples, strict=True) if key not in shards[key[:2]]}
    if missing:
        for key, record in zip(missing, compute(list(missing.values())), strict=True):
            shards[key[:2]][key] = record
        for shard in {key[:2] for key in missing}:
            save_cached(
                "comet", f"{checkpoint}-{shard}", np.array(json.dumps(shards[shard]).encode())
            )
    return [shards[key[:2]][key] for key in keys]


@cache
def _comet_version() -> str:
    return version("unbabel-comet")


def predict_records(
    model: Any, predict: Callable[..., Any], options: dict[str, Any], samples: list[Sample]
) -> list[Record]:
    """Run the model's `predict`, and note which samples are longer than it reads."""
    import torch

    if torch.backends.mps.is_available() and not options.get("num_workers"):
        # COMET then asks for forked workers, and torch refuses that where there are none.
        options = options | {"num_workers": 1}
    with gathering_allowed():
        prediction = predict(samples, **options)
    metadata = dict(prediction.get("metadata") or {})
    # A unified model reads its inputs as one sequence; the others read each by itself.
    joined = getattr(model.hparams, "input_segments", None)
    records = []
    for number, (sample, score) in enumerate(zip(samples, prediction.scores, strict=True)):
        sizes = [
            len(model.encoder.tokenizer(text, verbose=False)["input_ids"])
            for side, text in sample.items()
            if (side in joined if joined else side != "ref" or model.requires_references())
        ]
        cut = (sum(sizes) if joined else max(sizes)) > model.encoder.max_positions - 2
        own = {key: values[number] for key, values in metadata.items()}
        records.append({"score": score, "cut": cut, "metadata": own})
    return records


def as_prediction(records: Sequence[Record]) -> Any:
    """What COMET's `predict` returns."""
    from comet.models.utils import Prediction

    scores = [record["score"] for record in records]
    prediction = Prediction(scores=scores, system_score=sum(scores) / len(scores))
    if keys := records[0]["metadata"]:
        prediction["metadata"] = Prediction(
            **{k: [r["metadata"][k] for r in records] for k in keys}
        )
    return prediction


def cut_notes(records: Sequence[Record], name: str) -> list[str]:
    """A note if COMET read only the start of some segments."""
    count = sum(record["cut"] for record in records)
    note = (
        f"{count} of {len(records)} segments of {name} are longer than COMET reads, and were cut."
    )
    return [note] if count else []
