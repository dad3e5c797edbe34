"""Student's t, without the cost of importing SciPy."""

Z95 = 1.959963984540054


def small_sample_factor(units: float) -> float:
    """sqrt(n / (n - 1)) * t(0.975, n - 1) / z(0.975), by Fisher's series, for n of 5 or more."""
    step = 1 / (units - 1)
    return float((1 + step) ** 0.5 * (1 + step * (1.2104 + step * (1.4401 + step * 1.51))))
