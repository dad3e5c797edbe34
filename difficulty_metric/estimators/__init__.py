"""Fitting, calibration files and probes."""
