"""How a translation model is told its languages."""

import re
from typing import Any, NamedTuple

import regex

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.checks.excerpts import excerpt
from difficulty_metric.inputs.runs import TestSet
from difficulty_metric.inputs.segments import Text
from difficulty_metric.languages import Pair, same_language

_LANGUAGE_MARK = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})|__([a-z]+)__|>>([\w-]+)<<|<2([\w-]+)>")
_SCRIPTS = ("Latn", "Arab", "Cyrl", "Deva", "Hani", "Tfng")
"""Those between which some model's languages have a choice."""


class UnsupportedPair(InputError):
    """The model does not translate between these languages."""


class Task(NamedTuple):
    """A language pair, and the scripts that a test set has it in."""

    pair: Pair
    source_script: str | None
    target_script: str | None

    @classmethod
    def of(cls, testset: TestSet) -> "Task":
        reference = next(iter(testset.references), [])
        return cls(testset.pair, script_of(testset.source), script_of(reference))


class Prompts(NamedTuple):
    before_source: list[str]
    before_translation: list[str]


def script_of(text: Text) -> str | None:
    """The commonest of `_SCRIPTS` in a text, with Han as simplified or traditional.

    >>> [script_of([line]) for line in ("Добар дан", "这个问题", "這個問題", "42")]
    ['Cyrl', 'Hans', 'Hant', None]
    """
    start = "".join(excerpt(text))
    letters = {script: "".join(regex.findall(rf"\p{{{script}}}+", start)) for script in _SCRIPTS}
    # A Han character says about as much as three letters, and Chinese has names in Latin ones.
    script = max(letters, key=lambda script: len(letters[script].encode()))
    if script != "Hani":
        return script if letters[script] else None
    simplified, traditional = (len(letters[script].encode(c, "ignore")) for c in ("gb2312", "big5"))
    return "Hant" if traditional > simplified else "Hans"


def find_prompts(model: str, tokenizer: Any, config: Any, task: Task) -> Prompts:
    """The tokens with which a T5, Marian, M2M-100 or NLLB model does the task."""
    pair = task.pair
    marks = [m for token in tokenizer.get_vocab() if (m := _LANGUAGE_MARK.fullmatch(token))]
    if config.model_type == "m2m_100":
        source = _mark(model, marks, pair.source, task.source_script)
        return Prompts([source], [_mark(model, marks, pair.target, task.target_script)])
    if config.model_type not in ("marian", "t5"):
        raise InputError(f"The probe {model} is not a T5, Marian or NLLB model.")
    if marks := [mark for mark in marks if mark[3] or mark[4]]:
        return Prompts([_mark(model, marks, pair.target, task.target_script)], [])
    if config.model_type == "marian":
        return Prompts([], [])
    settings = getattr(config, "task_specific_params", None) or {}
    if own := settings.get(f"translation_{pair.source}_to_{pair.target}"):
        return Prompts(tokenizer.tokenize(own["prefix"].strip()), [])
    names = [name for name in settings if name.startswith("translation_")]
    known = [name.removeprefix("translation_").replace("_to_", "-") for name in names]
    raise UnsupportedPair(
        f"The probe {model} does not translate {pair}. It has: {', '.join(known) or 'none'}."
    )


def _mark(model: str, marks: list[re.Match[str]], language: str, script: str | None) -> str:
    """The vocabulary's token for a language: in the given script, or else in its usual one."""
    import langcodes

    usual = langcodes.Language.get(language).maximize().script
    candidates = []
    for mark in marks:
        code = mark[mark.lastindex or 0]
        if langcodes.tag_is_valid(code):
            tag = langcodes.Language.get(code, normalize=True).prefer_macrolanguage()
            if same_language(tag.language or "", language):
                written_in = tag.script or usual
                candidates.append((written_in != script, written_in != usual, len(code), mark[0]))
    if not candidates:
        raise UnsupportedPair(f"The probe {model} does not know the language '{language}'.")
    return min(candidates)[-1]
