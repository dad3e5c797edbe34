"""Systems' names as people type them."""

import unicodedata


def loose_spelling(name: str) -> str:
    """What is equal for names that differ only in case, Unicode form or a final full stop.

    >>> loose_spelling("Online-B.")
    'online-b'
    """
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
