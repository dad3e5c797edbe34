"""A collection: public test sets, a folder each, with systems' published scores on them.

Each test set's folder has mt-metrics-eval's layout. `scores.tsv` beside them has the columns pair,
testset, system, metric and score.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from difficulty_metric.inputs.editions import EditionPair, read_edition
from difficulty_metric.inputs.files import InputFile
from difficulty_metric.inputs.reading import read_lines
from difficulty_metric.inputs.scores import parse_score
from difficulty_metric.inputs.tables import read_table
from difficulty_metric.languages import parse_language
from difficulty_metric.scoring.definitions import find_definition

SCORES_FILE = "scores.tsv"

Published = dict[str, dict[str, float]]
"""By metric and system."""


@dataclass
class PublicTestSet:
    """One language pair of one test set. Its name is `data.edition`."""

    data: EditionPair
    published: Published


def is_collection(folder: Path) -> bool:
    return (folder / SCORES_FILE).is_file()


def read_collection(folder: Path) -> list[PublicTestSet]:
    """Every pair of every test set. Metrics are under their definitions' names."""
    published: dict[tuple[str, str], Published] = defaultdict(dict)
    columns = ("pair", "testset", "system", "metric", "score")
    for row in read_table(InputFile(folder / SCORES_FILE, "utf-8"), columns):
        score = parse_score(row["score"], row.where)
        if score is not None:
            by_metric = published[row["testset"], row["pair"]]
            by_metric.setdefault(find_definition(row["metric"]).name, {})[row["system"]] = score
    folders = sorted(path.parent for path in folder.glob("*/sources"))
    pairs = [data for testset in folders for data in read_edition(testset)]
    return [PublicTestSet(data, published[data.edition, data.code]) for data in pairs]


def family_of(system: str) -> str:
    """Sizes of one model are relatives, and err alike.

    >>> family_of("bergamot-tiny"), family_of("nllb-distilled-1.3b")
    ('bergamot', 'nllb')
    """
    return system.partition("-")[0]


def read_flores(folder: Path) -> dict[str, dict[str, list[str]]]:
    """FLORES-200's texts, by language and then by file, since some languages have two scripts."""
    texts: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for path in sorted(folder.glob("*.txt")):
        texts[parse_language(path.stem)][path.stem] = read_lines(path)
    return dict(texts)
