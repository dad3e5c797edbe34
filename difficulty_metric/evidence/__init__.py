"""Gathering what is known of each test set, and laying it out as arrays for the equating."""
