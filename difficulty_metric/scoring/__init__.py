"""Metrics as additive per-segment statistics."""
