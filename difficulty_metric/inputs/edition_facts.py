"""Each WMT edition's standard reference and outlier systems, as mt-metrics-eval lists them.

An edition is known by its folder's name, and a pair by its code there.
"""

_OTHER_NAMES = {"wmt21": "wmt21.news"}

STANDARD_REFERENCES = {
    "wmt21.news": {"en-de": "refC", "zh-en": "refB"},
    "wmt21.tedtalks": {"zh-en": "refB"},
    "wmt22": {"cs-en": "refB", "en-cs": "refB"},
    "wmt23": {"en-he": "refB", "he-en": "refB"},
    "wmt24": {"en-de": "refB"},
    "wmt24pp": {"en-de_DE": "posteditB", "en-is_IS": "refA"},
}
"""In every other pair it is ref, refA or posteditA, which comes first by name."""

OUTLIER_SYSTEMS = {
    "wmt20": {
        "cs-en": ["CUNI-DocTransformer.1457", "zlabs-nlp.1149"],
        "de-en": ["WMTBiomedBaseline.387", "yolo.1052", "zlabs-nlp.1153"],
        "en-cs": ["Online-G.1555", "zlabs-nlp.1151"],
        "en-de": ["Online-G.1556", "WMTBiomedBaseline.388", "zlabs-nlp.179"],
        "en-iu": ["OPPO.722", "UEDIN.1281", "UQAM_TanLe.521"],
        "en-ja": ["Online-G.1557", "SJTU-NICT.370"],
        "en-pl": ["Online-A.1576", "Online-Z.1634", "zlabs-nlp.180"],
        "en-ta": ["Online-G.1561", "SJTU-NICT.386", "TALP_UPC.1049"],
        "iu-en": ["Facebook_AI.729", "NiuTrans.1206"],
        "ja-en": ["Online-G.1564", "Online-Z.1640", "zlabs-nlp.66"],
        "pl-en": ["zlabs-nlp.1162"],
        "ru-en": ["zlabs-nlp.1164"],
        "ta-en": ["Online-G.1568", "TALP_UPC.192"],
        "zh-en": ["WMTBiomedBaseline.183"],
    },
    "wmt22": {"en-de": ["M2M100_1.2B-B4"]},
    "wmt24": {"en-de": ["MSLC"], "en-es": ["MSLC"], "ja-zh": ["MSLC"]},
}
"""The outlier of wmt23, synthetic_ref, is left out with the human translations."""


def standard_reference(edition: str, code: str) -> str | None:
    """The pair's standard reference, if that is not the usual one.

    >>> standard_reference("wmt23", "he-en"), standard_reference("wmt23", "en-de")
    ('refB', None)
    """
    return STANDARD_REFERENCES.get(_known_name(edition), {}).get(code)


def outlier_systems(edition: str, code: str) -> list[str]:
    """The systems that mt-metrics-eval leaves out of its correlations."""
    return OUTLIER_SYSTEMS.get(_known_name(edition), {}).get(code, [])


def _known_name(edition: str) -> str:
    name = edition.lower()
    return _OTHER_NAMES.get(name, name)
