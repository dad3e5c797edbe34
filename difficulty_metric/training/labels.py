"""A model's scores of every segment, which only teach the head that ranks segments.

Their folder has a file EDITION/PAIR/METRIC-REFERENCE.seg.score for each pair that was scored.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from difficulty_metric.errors import InputError
from difficulty_metric.inputs.editions import EditionPair, is_human
from difficulty_metric.inputs.reading import read_scores
from difficulty_metric.scoring.metric import MeanMetric, mean_statistics
from difficulty_metric.training.corpus import Corpus, ScoredTestSet
from difficulty_metric.training.data import LinkedGroup, MeasuredTestSet
from difficulty_metric.training.responses import linked_groups


def read_labels(
    folder: Path, pairs: Sequence[EditionPair], testsets: Sequence[MeasuredTestSet]
) -> list[LinkedGroup]:
    """The scores of those segments of the pairs that their `testsets` have. Higher is better."""
    if not any(folder.glob("*/*/*.seg.score")):
        raise InputError(f"{folder} has no files EDITION/PAIR/METRIC-REFERENCE.seg.score.")
    groups: list[LinkedGroup] = []
    for data in pairs:
        own = [m for m in testsets if (m.edition, m.testset.pair) == (data.edition, data.pair)]
        domains = [measured for measured in own if measured.standard_size]
        for path in sorted(Path(folder, data.edition, data.code).glob("*.seg.score")):
            groups += _groups(path, data, domains)
    return groups


def _groups(
    path: Path, data: EditionPair, domains: Sequence[MeasuredTestSet]
) -> Iterator[LinkedGroup]:
    name = path.name.rpartition("-")[0].lower()
    scores = read_scores(path, len(data.source), str(data.source_path), data.encoding)
    tables = {
        system: mean_statistics(own) for system, own in scores.items() if not is_human(system)
    }
    line_of = {segment: line for line, segment in enumerate(data.source)}
    measured = {}
    for domain in domains:
        lines = [line_of[segment] for segment in domain.testset.source]
        of_domain = {system: table[lines] for system, table in tables.items()}
        measured[ScoredTestSet(domain.testset, 0, {name: of_domain})] = domain
    corpus = Corpus(data.edition, list(measured), {name: MeanMetric(name)})
    return linked_groups(corpus, name, measured)
