"""Reporting: typed results in the metric's own units, and their tables, JSON, HTML and plots."""
