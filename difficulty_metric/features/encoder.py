"""LaBSE's vectors for subwords in context, from the CPU or a GPU."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np

from difficulty_metric import parallel
from difficulty_metric.arrays import Array, lengths
from difficulty_metric.devices import on_device
from difficulty_metric.features.models import load_for_cpu, load_for_gpu

ENCODER = "sentence-transformers/LaBSE"
LAYERS = 9
"""Subwords of a source and its translation lie closest after this many of the 12 layers."""
_PURPOSE = "The neural estimator"
_START, _END = 101, 102
_SUBWORDS_A_CPU_BATCH = 500
_SUBWORDS_A_GPU_BATCH = 16_000

Window = tuple[int, ...]
"""Subwords' ranks in the vocabulary."""


def encode(windows: list[Window]) -> list[Array]:
    """The vectors of each window's subwords. Windows should be sorted by length."""
    if not windows:
        return []
    inputs = [[_START, *window, _END] for window in windows]
    states = on_device(partial(states_by_torch, inputs), partial(_states_on_cpu, inputs))
    return [own[1 : len(window) + 1] for own, window in zip(states, windows, strict=True)]


def _states_on_cpu(inputs: list[list[int]]) -> list[Array]:
    encoder = _cpu_encoder()

    def of_batch(rows: slice) -> Array:
        return np.array(encoder.forward_batch(inputs[rows]).last_hidden_state).astype(np.float16)

    with ThreadPoolExecutor(encoder.num_encoders) as threads:
        batches = threads.map(of_batch, parallel.batches(lengths(inputs), _SUBWORDS_A_CPU_BATCH))
        return [states for batch in batches for states in batch]


def states_by_torch(inputs: list[list[int]], device: str) -> list[Array]:
    """The last layer's states for each input, with those of its batch's padding at the end."""
    import torch

    vocabulary, encoder = _torch_encoder(device)
    states: list[Array] = []
    for rows in parallel.batches(lengths(inputs), _SUBWORDS_A_GPU_BATCH):
        sizes = lengths(inputs[rows])
        is_subword = np.arange(sizes.max()) < sizes[:, None]
        ranks = np.zeros(is_subword.shape, np.int64)
        ranks[is_subword] = np.concatenate(inputs[rows])
        with torch.inference_mode():
            vectors = _in_8_bits(vocabulary[torch.from_numpy(ranks)].to(device))
            mask = torch.from_numpy(is_subword).to(device)
            output = encoder(inputs_embeds=vectors, attention_mask=mask)
        states += list(output.last_hidden_state.half().cpu().numpy())
    return states


@cache
def _cpu_encoder() -> Any:
    return load_for_cpu("Encoder", ENCODER, _PURPOSE, "int8", LAYERS)[0]


@cache
def _torch_encoder(device: str) -> tuple[Any, Any]:
    """The vocabulary's vectors, and the layers. Only those, a seventh of it all, go to the GPU."""
    import torch

    torch.zeros(1, device=device)  # A GPU that cannot be used fails here, before any download.
    encoder = load_for_gpu("AutoModel", ENCODER, _PURPOSE, num_hidden_layers=LAYERS)
    vocabulary = encoder.get_input_embeddings().weight.data
    encoder.set_input_embeddings(None)
    encoder.to(device).eval()
    # Calibrations are fitted on 8-bit arithmetic, whose noise lowers cosines by enough to move a
    # shift by 0.2 chrF. So a GPU rounds where CTranslate2 does.
    for module in encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.weight.data = _in_8_bits(module.weight.data)
            module.register_forward_pre_hook(lambda _, inputs: _in_8_bits(inputs[0]))
    return vocabulary, encoder


def _in_8_bits(rows: Any) -> Any:
    """Each row rounded to 255 levels, which span its largest value."""
    step = rows.abs().amax(dim=-1, keepdim=True).clamp(min=1e-4) / 127
    return (rows / step).round_().mul_(step)
