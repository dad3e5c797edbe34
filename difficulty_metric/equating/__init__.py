"""Linking test sets, intervals and comparisons."""
