"""Measures of a text. An estimator is built on one set of them."""
