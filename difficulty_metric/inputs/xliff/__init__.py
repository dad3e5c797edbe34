"""The two versions of XLIFF, and what they share."""
