"""One system's lead over another in the metric's points, with its interval."""

from typing import NamedTuple

import numpy as np

from difficulty_metric.arrays import Array
from difficulty_metric.scoring.scales import Scale


class Leads(NamedTuple):
    """Systems by systems. Only the cells where the row is not behind the column are meant."""

    lead: Array
    low: Array
    high: Array


def leads_in_points(
    scale: Scale, scores: Array, score_margins: Array, gaps: Array, gap_margins: Array
) -> Leads:
    """`scores` are in points with higher as better, and the rest are on the scale.

    The line through both scores maps a gap's interval to points. On a bent scale, the error that
    two scores share also stretches their difference: 60 against 0 is as uncertain as 60 is. That
    is a factor, so it never takes an end of the interval across 0.
    """
    tangents = 1 / scale.slope(scores)
    lead = np.where(gaps > 0, scores[:, None] - scores, 0).clip(0)
    is_ahead = lead > 0
    safe_lead = np.where(is_ahead, lead, 1)
    points_a_unit = np.where(is_ahead, lead / np.where(is_ahead, gaps, 1), tangents[:, None])
    margins = gap_margins * points_a_unit

    of_steeper = np.where(tangents[:, None] > tangents, score_margins[:, None], score_margins)
    log_stretch = of_steeper * np.abs(tangents[:, None] - tangents) / safe_lead

    def stretched(end: Array, direction: int) -> Array:
        is_positive = is_ahead & (end > 0)
        log_ratio = np.log(np.where(is_positive, end / safe_lead, 1))
        factor = np.exp(direction * np.hypot(log_ratio, log_stretch).clip(max=50))
        return np.where(is_positive, lead * factor, end)

    span = np.inf if scale.low is None or scale.high is None else scale.high - scale.low
    limit = np.maximum(span, lead)
    low = stretched(lead - margins, -1).clip(-limit, limit)
    high = stretched(lead + margins, 1).clip(-limit, limit)
    return Leads(lead, low, high)
