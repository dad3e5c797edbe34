from pathlib import Path

import pytest

from difficulty_metric import InputError
from difficulty_metric.storage import digest, write_whole


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "full"), InputError)],
)
def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(
    tmp_path, monkeypatch, fault, raised
):
    def half(path, content):
        with open(path, "wb") as file:
            file.write(content[:2])
        raise fault

    write_whole(tmp_path / "page", "old")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(raised):
        write_whole(tmp_path / "page", "the new page")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_key_tells_where_lines_and_parts_end():
    assert len({digest(["ab"]), digest(["a", "b"]), digest(["a"], ["b"]), digest(["ab", ""])}) == 4
