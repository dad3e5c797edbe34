"""The names that papers and tools give to public test sets."""

import re
from functools import cache

_SPELLINGS = {
    r"(?:wmt|newstest|newsdiscusstest|generaltest|wmttest)-?(?:20)?(\d\d)": r"wmt\1",
    r"flores-?(?:200)?[-/]?(dev|devtest)": r"flores200-\1",
    r"iwslt-?(?:20)?(\d\d)": r"iwslt\1",
    r"mtedx[-/]test": "mtedx",
    r"ntrex(?:-?128)?": "ntrex128",
    r"tico-?19(?:-test)?": "tico19-test",
}
_REFERENCE = re.compile(r"(?<=/)([a-z])(?=/|$)")


@cache
def plain_name(name: str) -> str:
    """One spelling for all of a test set's names, by which they are compared.

    >>> [plain_name(name) for name in ("newstest2014", "FLORES devtest", "WMT 2021/B")]
    ['wmt14', 'flores200-devtest', 'wmt21/refb']
    """
    name = re.sub(r"[\s_]+", "-", name.strip().lower())
    for spelling, plain in _SPELLINGS.items():
        name = re.sub(f"^{spelling}(?=/|$)", plain, name)
    return _REFERENCE.sub(r"ref\1", name)
