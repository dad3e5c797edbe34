"""Adapters for sacreBLEU, COMET and Hugging Face evaluate."""
