"""Equating: arrays in, arrays out. Nothing here knows of a text, a metric or an estimator."""
