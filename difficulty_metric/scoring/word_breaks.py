"""Refuse a metric that counts words where nothing marks them."""

from collections.abc import Mapping

from difficulty_metric.errors import NotForThisPair
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.definition import Definition
from difficulty_metric.scoring.signature import Signature

UNCUT_LANGUAGES = {
    "bo": "Tibetan",
    "dz": "Dzongkha",
    "km": "Khmer",
    "lo": "Lao",
    "lzh": "Literary Chinese",
    "my": "Burmese",
    "shn": "Shan",
    "th": "Thai",
    "wuu": "Wu Chinese",
    "yue": "Cantonese",
}
"""Written without spaces between words, and sacreBLEU picks no word tokenizer for them."""
_IN_HAN = {"lzh", "wuu", "yue"}
LONGEST_MEAN_WORD = 6.5
"""Characters between spaces. Text in these languages that is already cut into words has about 4,
and as it is written 9 or more."""


def check_word_breaks(
    signatures: Mapping[Run, Signature | None], name: str, definition: Definition
) -> None:
    """Stop if a run's score counts whole phrases as words."""
    for run, signature in signatures.items():
        language = UNCUT_LANGUAGES.get(run.testset.pair.target)
        settings = signature.settings if signature else {}
        cuts_han = settings.get("tok") == "zh" or settings.get("asian") == "yes"
        if cuts_han and run.testset.pair.target in _IN_HAN:
            continue
        if language and definition.counts_words(settings) and not _is_cut(run.testset):
            raise NotForThisPair(
                f"{name} counts words, and its tokenizer cannot cut {language} into words, so "
                "there is no adjusted score. Use chrF (-m chrf), or BLEU with the tokenizer char "
                "or flores200: -m bleu:tok=char or -m spbleu for a leaderboard, --tokenize char "
                "for sacrebleu, or tok:char in a published score's signature."
            )


def _is_cut(testset: TestSet) -> bool:
    words = " ".join(testset.references[0]).split() if testset.references else []
    return bool(words) and sum(map(len, words)) <= LONGEST_MEAN_WORD * len(words)
