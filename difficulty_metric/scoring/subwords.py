"""sacreBLEU's SentencePiece tokenizers, loaded only when there is text to cut."""

import os
from collections.abc import Callable
from functools import cache

from sacrebleu import BLEU
from sacrebleu.tokenizers import tokenizer_spm

from difficulty_metric.errors import InputError

SUBWORD_TOKENIZERS = {key.lower(): key for key in tokenizer_spm.SPM_MODELS if key != "spm"}
"""sacreBLEU's names, by their spelling in lower case. 'spm' is its old name for flores101."""


class SubwordTokenizer:
    """Stands for one of them, so that published scores need neither the library nor the model."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, segment: str) -> str:
        return _load(self.name)(segment)


@cache
def _load(name: str) -> Callable[[str], str]:
    try:
        tokenizer: Callable[[str], str] = BLEU(tokenize=name).tokenizer
    except ImportError as error:
        raise InputError(
            f"The {name} tokenizer needs sentencepiece. Run: pip install sentencepiece"
        ) from error
    except (OSError, RuntimeError, SystemExit) as error:
        # sacreBLEU exits if a certificate fails.
        url = tokenizer_spm.SPM_MODELS[name]["url"]
        path = os.path.join(vars(tokenizer_spm)["SACREBLEU_DIR"], "models", os.path.basename(url))
        raise InputError(
            f"The model of the {name} tokenizer could not be downloaded or read. "
            f"Download {url} and save it as {path}."
        ) from error
    return tokenizer
