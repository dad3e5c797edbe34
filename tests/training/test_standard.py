"""A fit on a made-up collection, with a made-up FLORES as its standard."""

import numpy as np
import pytest
from samples import demo

from difficulty_metric import InputError, adjust, fit, load_calibration
from difficulty_metric.calibration.calibration import FLORES

WORDS = " ".join(demo("manual.en")).split()
PER_WORD = 1.0
UNEXPLAINED = {"en-de": 4.0, "en-fr": -4.0}
"""What FLORES adds to each pair's scores, beyond what its text shows."""


def text(words, seed):
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(WORDS, size)) for size in random.poisson(words, 40) + 1]


def score_of(lines):
    return 80 - PER_WORD * np.mean([len(line.split()) for line in lines])


STANDARD = text(12, seed=99)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("standard")

    def write(name, lines):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    for language in ("eng", "deu", "fra", "spa"):
        write(f"flores/{language}.txt", STANDARD)
    testsets = {f"set{n}": text(6 + 2 * n, seed=n) for n in range(8)} | {"flores-devtest": STANDARD}
    random = np.random.default_rng(0)
    rows = ["pair\ttestset\tsystem\tmetric\tscore"]
    for pair, unexplained in UNEXPLAINED.items():
        for name, lines in testsets.items():
            write(f"public/{name}/sources/{pair}.txt", lines)
            write(f"public/{name}/references/{pair}.refA.txt", lines)
            level = score_of(lines) + unexplained * (lines is STANDARD)
            rows += [f"{pair}\t{name}\t{s}\tours\t{random.normal(level, 0.3)}" for s in "abc"]
    write("public/scores.tsv", rows)
    return root


@pytest.fixture(scope="module")
def calibration(folders):
    fit(folders / "public", flores=folders / "flores").calibration.save(folders / "ours.json")
    return load_calibration(folders / "ours.json")


def adjusted(calibration, lines, pair):
    options = {"metric": "ours", "estimator": calibration, "atlas": "none"}
    return adjust(lines, pair, score=score_of(lines), **options)


def test_only_a_fit_with_flores_has_it_as_the_standard(folders, calibration):
    assert calibration.standard == FLORES
    assert fit(folders / "public").calibration.standard == ""


@pytest.mark.parametrize("pair", UNEXPLAINED)
def test_an_unseen_test_set_is_brought_to_the_score_on_flores(calibration, pair):
    result = adjusted(calibration, text(18, seed=50), pair)
    real = score_of(STANDARD) + UNEXPLAINED[pair]
    assert result.adjusted == pytest.approx(real, abs=2)
    assert result.low < real < result.high


def test_where_no_system_ran_on_flores_its_place_is_less_sure(calibration):
    measured, other = (adjusted(calibration, text(18, 50), pair) for pair in ("en-de", "en-es"))
    assert other.adjusted == pytest.approx(score_of(STANDARD), abs=2)
    assert other.high - other.low > 1.3 * (measured.high - measured.low)


def test_a_folder_without_english_is_not_flores(folders):
    with pytest.raises(InputError, match="is not FLORES-200"):
        fit(folders / "public", flores=folders / "public")
