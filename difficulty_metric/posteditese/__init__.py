"""Post-editese indicators and the reference audit."""
