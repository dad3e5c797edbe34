import json
from pathlib import Path

import pytest
from samples import demo

from difficulty_metric import InputError, adjust, load_calibration
from difficulty_metric.calibration.loading import BUNDLED
from difficulty_metric.scoring.definitions import DEFINITIONS

FORMAT_1 = Path(__file__).with_name("format-1.json")


def test_a_stored_file_of_format_1_opens_whole_and_gives_the_same_score(tmp_path):
    """The file and these numbers must never be regenerated."""
    stored = json.loads(FORMAT_1.read_text())
    load_calibration(FORMAT_1).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == stored | {"format": 2}
    texts = {"hypothesis": demo("manual.baseline"), "references": [demo("manual.de")]}
    result = adjust(demo("manual.en"), "en-de", **texts, estimator=FORMAT_1)
    assert result.shift == pytest.approx(-9.0232, abs=1e-3)


@pytest.mark.parametrize("name", ["surface", "linguistic", "neural"])
def test_bundled_calibrations_cover_every_known_metric_but_those_without_data(name):
    calibration = load_calibration(name)
    without_data = {"comet-20", "cometkiwi-xxl", "xcomet", "esa", "mqm-quality"}
    needed = {d.calibrated_as or d.name for d in DEFINITIONS if d.name} - without_data
    assert (calibration.features, set(calibration.metrics)) == (name, needed)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-50], "damaged"),
        (lambda text: text.replace('"slope":0.', '"slope":1.'), r"damaged .*\(format 1"),
        (lambda text: text.replace('"format": 1', '"format": 7'), "format 7.*Upgrade"),
        (lambda text: "[1]", "not a calibration"),
        (lambda text: "[" * 99_999, "not a calibration"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(tmp_path, change, message):
    (tmp_path / "mine.json").write_text(change(FORMAT_1.read_text()))
    with pytest.raises(InputError, match=f"mine.json.*{message}"):
        load_calibration(tmp_path / "mine.json")


@pytest.mark.parametrize("name", ["surface", "linguistic", "neural"])
def test_a_bundled_file_has_the_checksum_that_it_states(name):
    assert load_calibration(BUNDLED / f"{name}.json").hash == load_calibration(name).hash
