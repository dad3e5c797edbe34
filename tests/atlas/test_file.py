import json
import pickle
import zipfile
from pathlib import Path

import pytest
from small_atlas import HARD, made_up, small_atlas

from difficulty_metric import InputError, known_testsets, load_atlas
from difficulty_metric.atlas.recognition import recognise
from difficulty_metric.languages import Pair

EN_DE = Pair("en", "de")
FORMAT_1 = Path(__file__).with_name("format-1.zip")
"""The small atlas, as format 1 holds it. It is never written again."""


def test_a_file_of_format_1_opens_whole():
    atlas = load_atlas(FORMAT_1)
    shifts = {
        row.name: round(row.shift, 2) for row in known_testsets("en-de", atlas=atlas).testsets
    }
    assert shifts == {"flores200-devtest": 0, "wmt14": 5.44, "wmt18": -6.64, "mtedx": -3.16}
    assert recognise(made_up("mine", HARD), atlas).entry.name == "wmt14"
    page = atlas.page(EN_DE)
    assert page.panel["google"]["bleu"].error == 0.1
    assert page.named("wmt18").measurements["bleu"].tilt.slope == 0.2


def test_an_atlas_is_saved_and_pickled_with_its_hash(tmp_path):
    atlas = small_atlas()
    atlas.save(tmp_path / "atlas.zip")
    for copy in (load_atlas(tmp_path / "atlas.zip"), pickle.loads(pickle.dumps(atlas))):
        assert (copy.hash, copy.page(EN_DE)) == (small_atlas().hash, atlas.page(EN_DE))


def test_a_damaged_missing_or_newer_file_is_named(tmp_path):
    content = FORMAT_1.read_bytes()
    place = content.index(b"pairs/en-de.json") + 200
    (tmp_path / "cut").write_bytes(content[:-30])
    (tmp_path / "changed").write_bytes(content[:place] + b"xx" + content[place + 2 :])
    with zipfile.ZipFile(tmp_path / "newer", "w") as archive:
        archive.writestr("atlas.json", json.dumps({"format": 99}))
    faults = {"cut": "damaged", "changed": "damaged", "newer": "format 99", "absent": "No such"}
    for name, fault in faults.items():
        with pytest.raises(InputError, match=f"{name}.*{fault}"):
            load_atlas(tmp_path / name).page(EN_DE)
