"""A translation model as a probe, decoded greedily on the CPU or a GPU.

Both run in single precision, in which they choose the same words. In 8 bits, most sentences come
out otherwise, and a score moves by up to 0.3 chrF.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

from difficulty_metric import parallel
from difficulty_metric.devices import on_device
from difficulty_metric.evidence.prompts import Task, find_prompts
from difficulty_metric.evidence.translators import Translator
from difficulty_metric.features.models import load_for_cpu, load_for_gpu, model_key

_PURPOSE = "The probe"
_SENTENCES_A_BATCH = 512
_SENTENCES_A_CPU_BATCH = 64
_SUBWORDS_A_GPU_BATCH = 16_000
_SECONDS_A_SENTENCE = 0.02


class ModelTranslator(Translator):
    """A T5, Marian, M2M-100 or NLLB model, by hub name or folder."""

    def __init__(self, model: str) -> None:
        self.name, self.key = model, model_key(model)

    def translate(self, sentences: list[str], task: Task) -> list[str]:
        model = _Model(self.name, model_key(self.name))
        starts = range(0, len(sentences), _SENTENCES_A_BATCH)
        tasks = [(model, sentences[start : start + _SENTENCES_A_BATCH], task) for start in starts]
        seconds = _SECONDS_A_SENTENCE * len(sentences)
        batches = parallel.run(_translate, tasks, seconds, "probe", threaded=True)
        return [translation for batch in batches for translation in batch]


class _Model(NamedTuple):
    name: str
    key: str
    """So that a model whose files have changed is loaded again."""


class _Loaded(NamedTuple):
    name: str
    engine: Any
    tokenizer: Any
    config: Any

    def tokens(self, sentences: list[str], task: Task) -> tuple[list[list[str]], list[str]]:
        """Each sentence as the model reads it, and the tokens that start every translation."""
        tokenizer = self.tokenizer
        before, forced = find_prompts(self.name, tokenizer, self.config, task)
        return [[*before, *tokenizer.tokenize(s), tokenizer.eos_token] for s in sentences], forced

    def text(self, ids: list[int]) -> str:
        return str(self.tokenizer.decode(ids, skip_special_tokens=True)).strip()


def _translate(model: _Model, sentences: list[str], task: Task) -> list[str]:
    on_gpu = partial(_translate_by_torch, model, sentences, task)
    return on_device(on_gpu, partial(_translate_on_cpu, model, sentences, task))


def _longest_translation(inputs: list[list[str]]) -> int:
    return min(2 * max(map(len, inputs)) + 10, 500)


def _translate_on_cpu(model: _Model, sentences: list[str], task: Task) -> list[str]:
    loaded = _for_cpu(model)
    inputs, forced = loaded.tokens(sentences, task)
    results = loaded.engine.translate_batch(
        inputs,
        target_prefix=[forced] * len(inputs) if forced else None,
        beam_size=1,
        max_batch_size=_SENTENCES_A_CPU_BATCH,
        max_input_length=0,
        max_decoding_length=_longest_translation(inputs),
    )
    outputs = [result.hypotheses[0][len(forced) :] for result in results]
    return [loaded.text(loaded.tokenizer.convert_tokens_to_ids(tokens)) for tokens in outputs]


def _translate_by_torch(model: _Model, sentences: list[str], task: Task, device: str) -> list[str]:
    import torch

    loaded = _for_torch(model, device)
    to_ids = loaded.tokenizer.convert_tokens_to_ids
    inputs, forced = loaded.tokens(sentences, task)
    start = [loaded.config.decoder_start_token_id, *to_ids(forced)]
    translations = []
    # Padding takes memory too, so the longest sentence decides.
    batch_size = max(_SUBWORDS_A_GPU_BATCH // max(map(len, inputs)), 1)
    for first in range(0, len(inputs), batch_size):
        rows = [to_ids(tokens) for tokens in inputs[first : first + batch_size]]
        batch = loaded.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(device)
        outputs = loaded.engine.generate(
            **batch,
            decoder_input_ids=torch.tensor([start] * len(rows), device=device),
            max_new_tokens=_longest_translation(inputs),
        )
        translations += [loaded.text(ids) for ids in outputs[:, len(start) :].tolist()]
    return translations


@lru_cache(maxsize=1)
def _for_cpu(model: _Model) -> _Loaded:
    engine, folder = load_for_cpu("Translator", model.name, _PURPOSE, "float32")
    from transformers import AutoConfig, AutoTokenizer

    original = folder / "original"
    tokenizer = AutoTokenizer.from_pretrained(original)
    return _Loaded(model.name, engine, tokenizer, AutoConfig.from_pretrained(original))


@lru_cache(maxsize=1)
def _for_torch(model: _Model, device: str) -> _Loaded:
    import torch

    torch.zeros(1, device=device)  # A GPU that cannot be used fails here, before any download.
    engine = load_for_gpu("AutoModelForSeq2SeqLM", model.name, _PURPOSE)
    engine.to(device, torch.float32).eval()
    engine.generation_config = _plain_greedy(engine.generation_config)
    tokenizer = load_for_gpu("AutoTokenizer", model.name, _PURPOSE)
    return _Loaded(model.name, engine, tokenizer, engine.config)


def _plain_greedy(settings: Any) -> Any:
    """A model's special tokens without its beams and penalties, which the CPU ignores too."""
    kept = ("decoder_start_token_id", "eos_token_id", "pad_token_id", "bad_words_ids")
    return type(settings)(**{name: getattr(settings, name) for name in kept})
