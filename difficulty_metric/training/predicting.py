"""What a head's coefficients predict of the fitted test sets, as scoring would have it."""

from difficulty_metric.arrays import Array
from difficulty_metric.training.data import Prediction, Response
from difficulty_metric.training.folds import Fold
from difficulty_metric.training.placing import Placing
from difficulty_metric.training.regression import Regression
from difficulty_metric.training.standard import mean_row


class Predictor:
    """With a `placing`, effects are against FLORES, and shrink where a text is of a new kind."""

    def __init__(
        self, regression: Regression, reads_reference: bool, placing: Placing | None
    ) -> None:
        self.regression = regression
        self._reads_reference = reads_reference
        self._placing = placing
        self._gaps: dict[Response, Array] = {}

    def can_predict(self, response: Response) -> bool:
        """Scoring makes no prediction in a language that the features cannot read."""
        placing = self._placing
        return not placing or placing.origin(response.measured, self._reads_reference) is not None

    def predict(
        self, response: Response, coefficients: Array, by_length: bool, left_out: Fold | None = None
    ) -> Prediction:
        """`coefficients` are in the metric's units. `by_length` is how it weights segments."""
        effect = float(self._gap(response, by_length) @ coefficients)
        if not self._placing:
            return Prediction(effect)
        place = self._placing.place(response.measured, left_out)
        return Prediction(place.trust * effect, place.distance, place.trust)

    def _gap(self, response: Response, by_length: bool) -> Array:
        """The test set's mean columns, less FLORES's."""
        if response not in self._gaps:
            measured = response.measured
            gap = self.regression.mean_columns[response]
            if self._placing and (origin := self._placing.origin(measured, self._reads_reference)):
                columns = self.regression.matrix(origin, measured.testset.pair)
                gap = gap - columns[mean_row(by_length)]
            self._gaps[response] = gap
        return self._gaps[response]
