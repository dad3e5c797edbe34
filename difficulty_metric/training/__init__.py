"""Building calibrations and bundled tables. Nothing at scoring time imports this."""
