"""The public functions. Each takes its input down the stages once."""
