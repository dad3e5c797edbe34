"""Numbers as a calibration file holds them."""

from typing import Any

import numpy as np


def rounded(values: Any) -> Any:
    """Numbers to four significant digits, which keeps files small and readable."""
    return np.vectorize(lambda value: float(f"{value:.4g}"))(values).tolist()
