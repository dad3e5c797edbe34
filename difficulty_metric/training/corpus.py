"""A corpus: test sets of one pair and one edition, with systems' statistics on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from difficulty_metric.arrays import Array
from difficulty_metric.inputs.runs import Run, TestSet
from difficulty_metric.scoring.direction import Directions
from difficulty_metric.scoring.metric import Metric
from difficulty_metric.scoring.scored import score_runs

Tables = dict[str, Array]
"""Each system's statistics."""


@dataclass(eq=False)
class ScoredTestSet:
    testset: TestSet
    standard_size: float
    """Its weight in the language pair's standard test set; 0 for an extra reference or the like."""
    tables: dict[str, Tables] = field(default_factory=dict)
    """By metric."""
    synthetic: bool = False
    """Whether it was made from another, so that it teaches weights but tests nothing."""
    published: dict[str, dict[str, float]] = field(default_factory=dict)
    """By metric and system, scores on the whole test set, of which `testset` may be a sample."""
    edition: str = ""
    """Its own, if the corpus spans several."""

    def part(self, name: str, lines: Sequence[int], standard_size: float) -> "ScoredTestSet":
        tables = {
            metric: {system: table[lines] for system, table in systems.items()}
            for metric, systems in self.tables.items()
        }
        return ScoredTestSet(self.testset.part(name, lines), standard_size, tables)


@dataclass
class Corpus:
    """A system's name means the same system on all the test sets."""

    edition: str
    testsets: list[ScoredTestSet] = field(default_factory=list)
    metrics: dict[str, Metric] = field(default_factory=dict)
    """By their definitions' names."""
    notes: list[str] = field(default_factory=list)
    """What was assumed of the scores, or done to them."""


def corpus_scores(tables: Tables, metric: Metric) -> dict[str, float]:
    return {system: metric.score(table.sum(axis=0)) for system, table in tables.items()}


def corpus_of_runs(
    name: str, runs: Sequence[Run], metrics: Sequence[str], directions: Directions
) -> Corpus:
    """A user's own runs. Published numbers have no segments to learn from, and are left out."""
    corpus = Corpus(name)
    by_name: dict[str, ScoredTestSet] = {}
    for wanted in metrics:
        scored = score_runs(runs, wanted, directions)
        metric = scored.definition.name
        corpus.metrics[metric] = scored.metric
        corpus.notes += scored.notes
        for run in scored.runs:
            if run.table is not None:
                testset = run.run.testset
                entry = by_name.setdefault(testset.name, ScoredTestSet(testset, len(testset)))
                entry.tables.setdefault(metric, {})[run.run.system] = run.table
    corpus.testsets = [by_name[name] for name in sorted(by_name)]
    return corpus
