import pytest
from samples import demo

from difficulty_metric import InputError, Run, TestSet, correlate

SOURCE = demo("manual.en")


@pytest.mark.parametrize("scores", [dict.fromkeys(range(30), 80), set(range(30)), 80, "8" * 30])
def test_scores_that_are_not_a_list_are_refused(scores):
    with pytest.raises(InputError, match="must be a list"):
        Run("a", TestSet("t", SOURCE), metric="da", scores=scores)


@pytest.mark.parametrize("documents", [3, "a" * 30, set(range(30))])
def test_documents_that_are_not_a_list_are_refused(documents):
    with pytest.raises(InputError, match="must be a list"):
        TestSet("t", SOURCE, documents=documents)


def test_a_column_of_segment_numbers_is_not_taken_for_documents():
    with pytest.raises(InputError, match="segment's number"):
        TestSet("t", SOURCE, documents=[f"doc{n // 3}\t{n % 3}" for n in range(30)])
    by_domain = TestSet("t", SOURCE, documents=[f"news\t{n // 3}" for n in range(30)])
    assert len(set(by_domain.documents)) == 10


def test_correlate_refuses_a_source_in_another_language():
    with pytest.raises(InputError, match="'de'"):
        correlate(demo("manual.de"), list(range(30)), "en-de")


def test_a_piped_table_is_not_a_source(cli):
    rows = "".join(f"{a}\t{b}\n" for a, b in zip(SOURCE, demo("manual.de"), strict=True))
    assert "a table" in cli("difficulty", "-", "-l", "en-de", stdin=rows, status=2).stderr
