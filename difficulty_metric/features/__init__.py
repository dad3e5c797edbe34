"""Measures of a text, one family a file."""
