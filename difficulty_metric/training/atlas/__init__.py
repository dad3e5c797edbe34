"""Build the atlas from systems' results on public test sets."""
