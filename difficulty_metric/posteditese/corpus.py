"""Translations of one source, and which indicators their language allows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import median_high

import numpy as np

from difficulty_metric.arrays import Array, lengths
from difficulty_metric.errors import InputError
from difficulty_metric.features.pipelines import PIPELINES, VERSION
from difficulty_metric.features.tags import Tagged, Tokens, tag_texts
from difficulty_metric.inputs.segments import normalized
from difficulty_metric.languages import UNSPACED, Pair
from difficulty_metric.posteditese.density import lexical_density
from difficulty_metric.posteditese.length import length_ratio
from difficulty_metric.posteditese.perplexity import perplexity_difference
from difficulty_metric.posteditese.tag_model import TagModel
from difficulty_metric.posteditese.variety import (
    mtld,
    rarefied_type_token_ratio,
    split_words,
    type_token_ratio,
)
from difficulty_metric.scoring.word_breaks import UNCUT_LANGUAGES

Replicates = Array | str
"""An indicator's replicates for one text, or the reason that there are none."""

_MAX_SAMPLE = 10**9


class Corpus:
    """The texts, divided into words and tagged when first needed."""

    def __init__(
        self,
        source: Sequence[str],
        texts: Sequence[Sequence[str]],
        pair: Pair,
        groups: Array,
        models: tuple[TagModel | None, TagModel | None],
        sample_size: int | None,
    ) -> None:
        if sample_size is not None and not (
            isinstance(sample_size, int | np.integer) and 1 <= sample_size <= _MAX_SAMPLE
        ):
            raise InputError(f"The sample size must be from 1 to {_MAX_SAMPLE:,} tokens.")
        self._source = lengths(list(map(normalized, source)))
        self._texts = [list(map(normalized, text)) for text in texts]
        self._pair, self._groups, self._models, self._asked = pair, groups, models, sample_size

    def replicates(self) -> dict[str, list[Replicates]]:
        """For each indicator, each text's replicates."""
        groups = self._groups
        return {
            "type_token_ratio": self._each(self._words, self._type_token_ratio),
            "rarefied_type_token_ratio": self._each(self._words, self._rarefied),
            "mtld": self._each(self._words, lambda words: mtld(words, groups)),
            "lexical_density": self._each(self._tags, lambda tags: lexical_density(tags, groups)),
            "length_ratio": [length_ratio(self._source, lengths(t), groups) for t in self._texts],
            "perplexity_difference": self._each(self._tags, self._perplexity_difference),
        }

    def settings(self) -> str:
        """What two results must share to be compared."""
        target, tagged = self._pair.target, not isinstance(self._tagged, str)
        settings = {
            "lang": self._pair,
            "words": "tagger" if target in UNSPACED else "regex",
            "size": self._sample_size or "none",
            "tagger": f"{PIPELINES[target]}-{VERSION}" if tagged else "none",
            "tags": ",".join(model.key if model else "none" for model in self._models),
            "groups": self._groups.max() + 1,
        }
        return "|".join(f"{name}:{value}" for name, value in settings.items())

    def notes(self) -> list[str]:
        """What limits the reading of the indicators for this language pair."""
        notes = [self._tagged] if isinstance(self._tagged, str) else []
        typical, source = median_high(lengths(t).sum() for t in self._texts), self._source.sum()
        if max(typical, source) > 1.5 * min(typical, source) > 0:
            notes.append(
                f"The translations have {typical / source:.1f} times the source's characters, "
                "so the length ratio mostly tells how long each text is."
            )
        return notes

    def _each(
        self, texts: list[Tokens] | str, indicator: Callable[[Tokens], Replicates]
    ) -> list[Replicates]:
        return [texts] * len(self._texts) if isinstance(texts, str) else list(map(indicator, texts))

    @cached_property
    def _tagged(self) -> list[Tagged] | str:
        if self._pair.target not in PIPELINES:
            return f"There is no part-of-speech tagger for '{self._pair.target}'."
        try:
            return tag_texts(self._texts, self._pair.target)
        except InputError as error:
            return str(error)

    @property
    def _tags(self) -> list[Tokens] | str:
        return self._tagged if isinstance(self._tagged, str) else [t.tags for t in self._tagged]

    @cached_property
    def _words(self) -> list[Tokens] | str:
        if self._pair.target in UNCUT_LANGUAGES:
            return f"There is no word segmenter for '{self._pair.target}', which needs one."
        if self._pair.target not in UNSPACED:
            return list(map(split_words, self._texts))
        return self._tagged if isinstance(self._tagged, str) else [t.words for t in self._tagged]

    @cached_property
    def _sample_size(self) -> int:
        """The shortest text's tokens. One broken text must not shrink the size for all."""
        if self._asked or isinstance(self._words, str):
            return int(self._asked or 0)
        sizes = [len(words.numbers) for words in self._words]
        return max(min(size for size in sizes if 2 * size >= median_high(sizes)), 1)

    def _type_token_ratio(self, words: Tokens) -> Replicates:
        if 0 < 2 * len(words.numbers) < self._sample_size:
            return f"A text has under half of the sample size, {self._sample_size:,} tokens."
        return type_token_ratio(words, self._sample_size, self._groups)

    def _rarefied(self, words: Tokens) -> Replicates:
        if 0 < len(words.numbers) < self._sample_size:
            return f"A text is shorter than the sample size, {self._sample_size:,} tokens."
        return rarefied_type_token_ratio(words, self._sample_size, self._groups)

    def _perplexity_difference(self, tags: Tokens) -> Replicates:
        source, target = self._models
        if source and target:
            return perplexity_difference(tags, source, target, self._groups)
        language, side = (self._pair.target, "target") if source else (self._pair.source, "source")
        if language not in PIPELINES:
            return f"There is no part-of-speech tagger, and so no tag model, for '{language}'."
        return (
            f"No tag model is bundled for '{language}'. Fit one with "
            f"'difficulty-metric tagmodel', and name it with --{side}-model."
        )
