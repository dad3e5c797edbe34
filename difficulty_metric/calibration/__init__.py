"""What fitting hands to scoring: a calibration, and its file."""
