"""What an unchanged engine should score on a new batch, from the documents of earlier ones.

For document d of batch b, on the metric's scale:

    y[d] = level[era] + predictors[d] . slopes + text[d] . weights + batch[b] + error[d]

In units of sigma^2, an error has the variance 1 + c / size[d], a weight has lambda^2, and a batch
has omega^2. A *hypothesis* is one choice of c, lambda and omega. Under each, this is a conjugate
Bayesian regression, so the forecast is a mixture of Student's t.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.equating.novelty import novelty
from difficulty_metric.equating.student import p_values

SEGMENT_RATIOS = (1.5, 5.0, 15.0, 45.0)
"""The choices of c, a segment's own variance over its document's: from paragraphs to phrases."""
TEXT_SDS = (0.25, 0.5, 1.0, 2.0)
"""The choices of lambda, from a source that says next to nothing of the score to one that says
more than the document's own noise."""
BATCH_SDS = (0.0, 0.15, 0.3, 0.6, 1.2, 2.4)
"""The choices of omega, from batches that are one stream of documents to unrelated jobs."""
BATCH_PRIOR = (0.75, 0.08, 0.06, 0.06, 0.04, 0.01)
"""The chance of each. The tail is long, so that the first intervals are wide."""
BLOCK_BATCH_PRIOR = (0.3, 0.3, 0.2, 0.12, 0.06, 0.02)
"""The same without document ids, where part of the documents' noise shows only between batches."""
SLOPE_SD = 0.5
"""How far a slope may lie from the expected one, in sigma for each deviation of its predictor. One
batch is enough to overrule it."""
BATCH_SLOPE_ERROR = 0.15
"""What the predictors explain of a batch is uncertain by this share of itself, since whole batches
follow an anchor more closely than single documents do."""
PRIOR_DOCUMENTS = 4
"""The segments' spread counts as this many documents in sigma, so that one document is enough."""
NOVEL_VARIANCE = 1.5
"""What wholly new text adds to a batch's variance, in variances of a usual document. With 0.9,
which is enough for WMT22's domains, WMT23's raised three times too many alarms."""
ANCHORED_NOVEL_VARIANCE = 0.6
"""The same where an anchor is among the predictors, since it has met the new text too."""

_TINY = 1e-8
_BISECTIONS = 24
_FURTHEST_T = 12


@dataclass(frozen=True)
class Documents:
    """One batch's content, with a row for each document."""

    weights: Array
    """How much each counts in the batch's score."""
    segments: int
    text: Array
    """Measures of the source, as columns."""
    predictors: Array
    """Columns whose slopes are roughly known: an estimator's prediction, or an anchor's score."""
    are_blocks: bool = False
    """Whether runs of lines stand in for documents that are not known."""
    is_anchored: bool = False

    @property
    def shares(self) -> Array:
        shares: Array = self.weights / self.weights.sum()
        return shares

    def error_variances(self, a_segment: float) -> Array:
        """For each c and each document. `a_segment` is the weight of a usual segment."""
        variances: Array = 1 + np.outer(SEGMENT_RATIOS, a_segment / self.weights)
        return variances


class Scored(NamedTuple):
    """An earlier batch. Those of one `era` share a level, and the last era is the present."""

    documents: Documents
    scores: Array
    """For each document, or a single one if only the whole batch has a score."""
    era: int = 0

    @property
    def is_whole(self) -> bool:
        return len(self.scores) < len(self.documents.weights)

    def rows(self, values: Array) -> Array:
        """The documents' values, with a row for each score."""
        return self.documents.shares[None] @ values if self.is_whole else values

    def error_variances(self, a_segment: float) -> Array:
        """For each c and each score."""
        variances = self.documents.error_variances(a_segment)
        return variances @ self.documents.shares[:, None] ** 2 if self.is_whole else variances


@dataclass(frozen=True)
class Forecast:
    """A mixture of Student's t, with an item in each array for each hypothesis."""

    chances: Array
    means: Array
    scales: Array
    freedom: int
    novelty: float

    def below(self, value: float) -> Array:
        """Under each hypothesis, the chance of a score below this one."""
        t = (value - self.means) / self.scales
        tail = p_values(t, np.array(self.freedom)) / 2
        return np.where(t < 0, tail, 1 - tail)

    def quantile(self, share: float) -> float:
        """The score that the mixture falls below with this chance."""
        low = float((self.means - _FURTHEST_T * self.scales).min())
        high = float((self.means + _FURTHEST_T * self.scales).max())
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            if self.chances @ self.below(middle) < share:
                low = middle
            else:
                high = middle
        return (low + high) / 2


class _Hypotheses(NamedTuple):
    """An item for each. `ratio_number` is the place of its c in `SEGMENT_RATIOS`."""

    ratio_number: Array
    text_sd: Array
    batch_sd: Array
    prior: Array


class _Posterior(NamedTuple):
    """An item for each hypothesis."""

    means: Array
    mean_variances: Array
    """In units of sigma^2."""
    sigma_squared: Array
    log_likelihoods: Array
    freedom: int


def forecast(
    earlier: Sequence[Scored],
    new: Documents,
    slopes: Array,
    segment_sd: float,
    likelihoods: Array | float = 1.0,
) -> Forecast:
    """The weighted mean score of the `new` documents, whose own scores are never seen.

    `slopes` are those expected of the predictors, and `likelihoods` are what else is known of each
    hypothesis. With u for the new documents' shares, the squared scale of each t is

        sigma^2 (the mean's variance + omega^2 + sum(u^2 (1 + c / size)) + what novelty adds)
        + (BATCH_SLOPE_ERROR * what the predictors are expected to explain)^2
    """
    batches = [batch.documents for batch in earlier]
    hypotheses = _hypotheses(are_blocks=any(batch.are_blocks for batch in [*batches, new]))
    weights = np.concatenate([batch.weights for batch in batches])
    a_segment = weights.sum() / sum(batch.segments for batch in batches)
    errors = np.hstack([batch.error_variances(a_segment) for batch in earlier])
    posterior = _posterior(earlier, new, slopes, segment_sd, errors, hypotheses)

    log_likelihoods = posterior.log_likelihoods - posterior.log_likelihoods.max()
    chances = np.exp(log_likelihoods) * hypotheses.prior * likelihoods

    text = np.vstack([batch.text for batch in batches])
    how_new = novelty(text, weights, new.text, new.shares)
    of_documents = np.hstack([batch.error_variances(a_segment) for batch in batches])
    usual_error = of_documents @ weights / weights.sum()
    new_error = new.error_variances(a_segment) @ new.shares**2
    novel_variance = ANCHORED_NOVEL_VARIANCE if new.is_anchored else NOVEL_VARIANCE
    by_ratio = new_error + novel_variance * how_new * usual_error
    variances = posterior.mean_variances + hypotheses.batch_sd**2
    variances += by_ratio[hypotheses.ratio_number]
    usual_predictors = weights @ np.vstack([batch.predictors for batch in batches]) / weights.sum()
    explained = (new.shares @ new.predictors - usual_predictors) @ slopes
    scales = np.sqrt(posterior.sigma_squared * variances + (BATCH_SLOPE_ERROR * explained) ** 2)
    return Forecast(chances / chances.sum(), posterior.means, scales, posterior.freedom, how_new)


def _hypotheses(are_blocks: bool) -> _Hypotheses:
    choices = (len(SEGMENT_RATIOS), len(TEXT_SDS), len(BATCH_SDS))
    ratio, text, batch = np.indices(choices).reshape(3, -1)
    prior = BLOCK_BATCH_PRIOR if are_blocks else BATCH_PRIOR
    return _Hypotheses(
        ratio, np.take(TEXT_SDS, text), np.take(BATCH_SDS, batch), np.take(prior, batch)
    )


def _posterior(
    earlier: Sequence[Scored],
    new: Documents,
    slopes: Array,
    segment_sd: float,
    errors: Array,
    hypotheses: _Hypotheses,
) -> _Posterior:
    """For the design Z, the errors' variances V, the prior precisions L and the new mean row z:

    A = Z' V^-1 Z + L
    mean = z' A^-1 Z' V^-1 y, with the variance z' A^-1 z
    S = y' V^-1 y - y' V^-1 Z A^-1 Z' V^-1 y + S0, and sigma^2 = S / freedom
    likelihood^2 = |L| / |A| / |V| * S0^PRIOR_DOCUMENTS / S^freedom
    """
    design, new_row, precisions = _design(earlier, new, hypotheses)
    y = np.concatenate(
        [own.scores - own.rows(own.documents.predictors) @ slopes for own in earlier]
    )
    offset = y.mean() + new.shares @ new.predictors @ slopes
    ratios = np.take(SEGMENT_RATIOS, hypotheses.ratio_number)
    prior_squares = PRIOR_DOCUMENTS * segment_sd**2 / (1 + ratios)

    # With y as one more column, a single Cholesky factor holds every term of the formulas.
    columns = np.column_stack([design, y - y.mean()])
    moments = np.array([columns.T / own @ columns for own in errors])[hypotheses.ratio_number]
    diagonal = np.arange(columns.shape[1])
    moments[:, diagonal, diagonal] += np.column_stack([precisions, prior_squares])
    factors = np.linalg.cholesky(moments)
    root_of_a = factors[:, :-1, :-1]
    fitted = factors[:, -1, :-1]
    squares = factors[:, -1, -1] ** 2
    loadings = _solve_lower(root_of_a, new_row)

    freedom = len(y) - len({batch.era for batch in earlier}) + PRIOR_DOCUMENTS
    twice_log_likelihoods = (
        np.log(precisions).sum(axis=1)
        - 2 * np.log(root_of_a.diagonal(axis1=1, axis2=2)).sum(axis=1)
        - np.log(errors).sum(axis=1)[hypotheses.ratio_number]
        + PRIOR_DOCUMENTS * np.log(prior_squares)
        - freedom * np.log(squares)
    )
    return _Posterior(
        means=offset + (loadings * fitted).sum(axis=1),
        mean_variances=(loadings**2).sum(axis=1),
        sigma_squared=squares / freedom,
        log_likelihoods=twice_log_likelihoods / 2,
        freedom=freedom,
    )


def _solve_lower(triangles: Array, vector: Array) -> Array:
    """x with T x = vector, for each lower triangle T. NumPy's solver would factor them again."""
    solved = np.zeros(triangles.shape[:2])
    for row, value in enumerate(vector):
        known = np.einsum("hj,hj->h", triangles[:, row, :row], solved[:, :row])
        solved[:, row] = (value - known) / triangles[:, row, row]
    return solved


def _design(
    earlier: Sequence[Scored], new: Documents, hypotheses: _Hypotheses
) -> tuple[Array, Array, Array]:
    """Z, z, and L's diagonal for each hypothesis: eras, predictors, text and earlier batches."""
    sizes = [len(batch.scores) for batch in earlier]
    eras = np.array([batch.era for batch in earlier])
    in_era = np.repeat(eras[:, None] == np.unique(eras), sizes, axis=0)
    in_batch = np.repeat(np.eye(len(earlier)), sizes, axis=0)

    predictors = np.vstack([batch.rows(batch.documents.predictors) for batch in earlier])
    centre = predictors.mean(axis=0)
    spread = np.vstack([predictors, new.predictors]).std(axis=0) + _TINY
    text = np.vstack([batch.rows(batch.documents.text) for batch in earlier])
    usual_text = text.mean(axis=0)

    design = np.hstack([in_era, (predictors - centre) / spread, text - usual_text, in_batch])
    new_row = np.concatenate(
        [
            in_era[-1],
            (new.shares @ new.predictors - centre) / spread,
            new.shares @ new.text - usual_text,
            np.zeros(len(earlier)),
        ]
    )
    every = np.ones_like(hypotheses.prior)
    by_part = [
        _TINY * every,
        SLOPE_SD**-2 * every,
        hypotheses.text_sd**-2,
        1 / (hypotheses.batch_sd**2 + _TINY),
    ]
    widths = [part.shape[1] for part in (in_era, predictors, text, in_batch)]
    return design, new_row, np.repeat(np.column_stack(by_part), widths, axis=1)
