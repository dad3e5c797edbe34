"""Scoring: from runs to additive per-segment statistics, under a metric and its definition."""
