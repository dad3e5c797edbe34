"""Programs and local models that can serve as a probe."""

import re
import subprocess
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from difficulty_metric import parallel
from difficulty_metric.errors import InputError
from difficulty_metric.features.models import load_model, model_key
from difficulty_metric.languages import Pair
from difficulty_metric.storage import digest

_SENTENCES_A_BATCH = 256
_LANGUAGE_MARK = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})|__([a-z]+)__|>>([\w-]+)<<|<2([\w-]+)>")


class UnsupportedPair(InputError):
    """The model does not translate between these languages."""


class Translator(ABC):
    """Something that translates sentences. Its output is cached under `key`, if it has one."""

    name: str
    key: str | None

    @abstractmethod
    def translate(self, sentences: list[str], pair: Pair) -> list[str]: ...


class CommandTranslator(Translator):
    """A shell command that reads a sentence a line, and prints a translation a line.

    Nothing tells when the program behind a command has changed, so its output is not cached.
    """

    def __init__(self, command: str) -> None:
        # Results are published, and a command may hold a key, so they name only its digest.
        self.command, self.name, self.key = command, f"command-{digest(command)[:8]}", None

    def translate(self, sentences: list[str], pair: Pair) -> list[str]:
        text = "".join(f"{sentence}\n" for sentence in sentences).encode(errors="replace")
        process = subprocess.run(
            self.command, shell=True, input=text, capture_output=True, check=False
        )
        if process.returncode:
            last = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"The probe command failed with status {process.returncode}. {last}")
        try:
            lines = process.stdout.decode("utf-8-sig").removesuffix("\n").split("\n")
        except UnicodeDecodeError as error:
            raise InputError("The probe command did not print UTF-8.") from error
        if len(lines) != len(sentences):
            raise InputError(
                f"The probe command printed {len(lines)} lines for {len(sentences)}. "
                "It must print one translation for each line, and nothing else."
            )
        return [line.strip() for line in lines]


class ModelTranslator(Translator):
    """A T5, Marian or NLLB model, by hub name or folder, decoded greedily by CTranslate2."""

    def __init__(self, model: str) -> None:
        self.name, self.key = model, model_key(model)

    @cached_property
    def _loaded(self) -> tuple[Any, Any, Any]:
        engine, folder = load_model("Translator", self.name, "The probe")
        from transformers import AutoConfig, AutoTokenizer

        original = folder / "original"
        return engine, AutoTokenizer.from_pretrained(original), AutoConfig.from_pretrained(original)

    def translate(self, sentences: list[str], pair: Pair) -> list[str]:
        engine, tokenizer, _ = self._loaded
        before, forced = self._prompts(pair)
        batches = [
            sentences[start : start + _SENTENCES_A_BATCH]
            for start in range(0, len(sentences), _SENTENCES_A_BATCH)
        ]
        translations = []
        for batch in parallel.progress(batches, "probe", len(batches)):
            inputs = [[*before, *tokenizer.tokenize(text), tokenizer.eos_token] for text in batch]
            results = engine.translate_batch(
                inputs,
                target_prefix=[forced] * len(inputs) if forced else None,
                beam_size=1,
                max_batch_size=32,
                max_input_length=0,
                max_decoding_length=min(2 * max(map(len, inputs)) + 10, 500),
            )
            for result in results:
                ids = tokenizer.convert_tokens_to_ids(result.hypotheses[0][len(forced) :])
                translations.append(tokenizer.decode(ids, skip_special_tokens=True).strip())
        return translations

    def _prompts(self, pair: Pair) -> tuple[list[str], list[str]]:
        """The tokens that go before each source sentence, and those that start its translation."""
        _, tokenizer, config = self._loaded
        marks = [m for token in tokenizer.get_vocab() if (m := _LANGUAGE_MARK.fullmatch(token))]
        if config.model_type == "m2m_100":
            source, target = (self._mark(marks, language) for language in pair)
            return [source], [target]
        if config.model_type not in ("marian", "t5"):
            raise InputError(f"The probe {self.name} is not a T5, Marian or NLLB model.")
        if marks := [mark for mark in marks if mark[3] or mark[4]]:
            return [self._mark(marks, pair.target)], []
        if config.model_type == "marian":
            return [], []
        tasks = getattr(config, "task_specific_params", None) or {}
        if task := tasks.get(f"translation_{pair.source}_to_{pair.target}"):
            return tokenizer.tokenize(task["prefix"].strip()), []
        known = [
            name[12:].replace("_to_", "-") for name in tasks if name.startswith("translation_")
        ]
        raise UnsupportedPair(
            f"The probe {self.name} does not translate {pair}. "
            f"It has: {', '.join(known) or 'none'}."
        )

    def _mark(self, marks: list[re.Match[str]], language: str) -> str:
        """The vocabulary's token for a language, in its usual script if there are several."""
        import langcodes

        usual = langcodes.Language.get(language).maximize().script
        candidates = []
        for mark in marks:
            code = mark[mark.lastindex or 0]
            if langcodes.tag_is_valid(code):
                tag = langcodes.Language.get(code).prefer_macrolanguage()
                if tag.language == language:
                    candidates.append((tag.script not in (None, usual), len(code), mark[0]))
        if not candidates:
            raise UnsupportedPair(f"The probe {self.name} does not know the language '{language}'.")
        return min(candidates)[2]
