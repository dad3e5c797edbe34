"""Perplexity difference: whether a text's tag sequences are those of the source language."""

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.features.tags import Tokens
from difficulty_metric.jackknife import ratio
from difficulty_metric.posteditese.tag_model import TagModel


def perplexity(tags: Tokens, model: TagModel, groups: Array) -> Array:
    """Replicates of exp(-Σ log P / events). Each tag is an event, as is each segment's end."""
    used = tags.sizes > 0
    replicates: Array = np.exp(ratio(model.surprisal(tags) * used, tags.sizes + used, groups))
    return replicates


def perplexity_difference(tags: Tokens, source: TagModel, target: TagModel, groups: Array) -> Array:
    """Replicates of the source-language model's perplexity minus the target-language model's."""
    replicates: Array = perplexity(tags, source, groups) - perplexity(tags, target, groups)
    return replicates
