"""Ridge regression of segment outcomes on features, with any fold of the data left out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.estimators.samples import Outcome, Sample, Text

_PENALTIES = (0.003, 0.03, 0.3, 3.0)


@dataclass(frozen=True)
class Fold:
    """What is left out: an edition, a source language of it, or one test set of that."""

    edition: str
    source: str | None = None
    name: str | None = None

    def holds(self, text: Text) -> bool:
        return (
            text.edition == self.edition
            and self.source in (None, text.pair.source)
            and self.name in (None, text.name)
        )

    def __str__(self) -> str:
        return self.name or " ".join(filter(None, [self.edition, self.source]))


def folds_of(samples: Sequence[Sample]) -> list[Fold]:
    """Editions; with one edition, its source languages; with one of those, its test sets."""
    texts = [o.text for sample in samples for o in sample.outcomes if not o.text.synthetic]
    for depth in (1, 2, 3):
        keys = sorted({(text.edition, text.pair.source, text.name)[:depth] for text in texts})
        if len(keys) > 1:
            return [Fold(*key) for key in keys]
    return []


def spread(outcome: Outcome) -> float:
    """The standard deviation of an outcome's segments."""
    return float(np.sqrt(outcome.weights @ (outcome.values - outcome.effect) ** 2))


class Regression:
    """One head's training data, reduced to moments so that leaving a fold out costs one solve.

    Test sets are compared only within a sample, so nothing is assumed of systems' quality.
    Each metric is in units of its own segment deviation, and weighs as the root of its size.
    The means of documents and test sets count a second time, since their error is what users meet.
    A head that ranks segments (`by_segment`) has none of that.
    The features in `twice` get a second weight, which applies to unspaced targets alone.
    """

    def __init__(
        self,
        samples: Sequence[Sample],
        names: Sequence[str],
        twice: Sequence[str],
        by_segment: bool,
    ) -> None:
        self.names, self.twice = names, twice
        self._again = 0.0 if by_segment else 1.0
        by_metric: dict[str, list[Sample]] = defaultdict(list)
        for sample in samples:
            by_metric[sample.metric].append(sample)
        self.units = {
            metric: float(np.median([spread(o) for s in members for o in s.outcomes])) or 1.0
            for metric, members in by_metric.items()
        }
        alone = {f.edition for members in by_metric.values() for f in folds_of(members) if f.name}
        sizes = Counter[str]()
        for sample in samples:
            sizes[sample.metric] += sum(int((o.weights > 0).sum()) for o in sample.outcomes)
        self._within: dict[Hashable, tuple[Text, Array]] = {}
        self._means = [
            [self._add(o, self.units[s.metric], sizes[s.metric] ** -0.5, alone) for o in s.outcomes]
            for s in samples
        ]
        self._stiffness = np.concatenate(
            [self._penalty_of(samples[0], name) for name in [*names, *twice]]
        )
        self._penalty = self._best_penalty(folds_of(samples))

    def matrix(self, text: Text) -> Array:
        second = [text.features[name] * text.pair.unspaced for name in self.twice]
        return np.column_stack([text.features[name] for name in self.names] + second)

    def weights(self, without: Fold | None = None) -> Array:
        """The coefficients from all data outside the fold."""
        return self._solve(
            self._moments(lambda t: not (without and without.holds(t))), self._penalty
        )

    def _add(
        self, outcome: Outcome, unit: float, share: float, alone: set[str]
    ) -> tuple[Text, float, Array]:
        """Add an outcome's moments about its own mean, and return its weight and that mean."""
        text, deviation = outcome.text, spread(outcome)
        precision = min(unit / max(deviation, 1e-12), 2) ** 2
        total = share * precision * np.count_nonzero(outcome.weights)
        features = self.matrix(text)
        mean = outcome.weights @ features
        values = (outcome.values - outcome.effect).clip(-4 * deviation, 4 * deviation)
        rows = np.column_stack([features - mean, values / unit]).astype(np.float32)
        weights = (total * outcome.weights).astype(np.float32)
        order = np.argsort(text.documents, kind="stable")
        starts = np.flatnonzero(np.diff(text.documents[order], prepend=-1))
        documents = np.add.reduceat((rows * weights[:, None])[order], starts)
        documents /= np.sqrt(np.add.reduceat(weights[order], starts) + 1e-30)[:, None]
        rows *= np.sqrt(weights)[:, None]
        moments = (rows.T @ rows + self._again * (documents.T @ documents)).astype(float)
        key = (text.edition, text.pair.source, text.name if text.edition in alone else None)
        self._within[key] = text, moments + self._within.get(key, (text, 0))[1]
        return text, total * (1 + self._again), np.append(mean, outcome.effect / unit)

    def _moments(self, used: Callable[[Text], bool]) -> Array:
        between = [np.zeros((1, len(self._stiffness) + 1))]
        for members in self._means:
            if kept := [(weight, mean) for text, weight, mean in members if used(text)]:
                weights, means = map(np.array, zip(*kept, strict=True))
                between.append((means - weights @ means / weights.sum()) * weights[:, None] ** 0.5)
        rows = np.concatenate(between)
        total: Array = sum((m for text, m in self._within.values() if used(text)), rows.T @ rows)
        return total

    @staticmethod
    def _penalty_of(sample: Sample, name: str) -> Array:
        """Relative penalties: most on the many weak dimensions of a vector, least on length."""
        values = sample.outcomes[0].text.features[name]
        if values.ndim == 2:
            return np.ones(values.shape[1])
        return np.array([0.01 if name.startswith("length.") else 0.1])

    def _solve(self, moments: Array, penalty: float) -> Array:
        """(X'WX + penalty * diag(X'WX))^-1 X'Wy. A feature that hardly varies gets no weight."""
        variances = np.diag(moments)[:-1]
        ridge = penalty * self._stiffness * variances + 1e-6 * moments[-1, -1] + 1e-12
        return np.linalg.solve(moments[:-1, :-1] + np.diag(ridge), moments[:-1, -1])

    def _best_penalty(self, folds: Sequence[Fold]) -> float:
        losses = np.zeros(len(_PENALTIES))
        for fold in folds:
            held = self._moments(fold.holds)
            rest = self._moments(lambda text: not fold.holds(text))  # noqa: B023
            for number, penalty in enumerate(_PENALTIES):
                errors = np.append(self._solve(rest, penalty), -1)
                losses[number] += errors @ held @ errors
        return _PENALTIES[int(losses.argmin())] if folds else 1.0
