"""Scores as MetricX writes them, as Google publishes MQM, and in a column of an export."""

import json

import pytest
from exports import save, workbook

from difficulty_metric import InputError
from difficulty_metric.inputs.reading import read_scores

MQM_HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity"


def annotation(segment, rater, category, severity, system="a"):
    return f'{system}\tdoc\t1\t{segment}\t{rater}\t"Open\t<v>Auf</v>\t{category}\t{severity}'


def test_metricxs_predictions_are_scores(write):
    lines = [json.dumps({"source": "a", "hypothesis": "b", "prediction": p}) for p in (1.5, 0, 25)]
    assert read_scores(write("a.jsonl", lines), 3, "src") == {"": [1.5, 0, 25]}
    with pytest.raises(InputError, match=r"line 4: .* has no prediction"):
        read_scores(write("a.jsonl", [*lines, '{"source": "a"}']), 4, "src")
    with pytest.raises(InputError, match="line 1: 'nan' is not a finite number"):
        read_scores(write("a.jsonl", ['{"prediction": NaN}']), 1, "src")


def test_metricxs_lines_may_name_their_system_and_segment(write):
    rows = [("a", 1, 2.0), ("b", 0, 3.0), ("a", 0, 1.0), ("b", 1, 4.0)]
    lines = (json.dumps({"system_id": s, "segment_id": n, "prediction": p}) for s, n, p in rows)
    assert read_scores(write("a.jsonl", lines), 2, "src") == {"a": [1, 2], "b": [3, 4]}


@pytest.mark.parametrize("header", [MQM_HEADER, MQM_HEADER.replace("seg_id", "globalSegId")])
def test_mqm_errors_are_weighted_added_up_and_averaged_over_raters(write, header):
    lines = [
        annotation(1, "r1", "Accuracy/Mistranslation", "Major"),
        annotation(1, "r1", "Style/Awkward", "minor"),
        annotation(1, "r2", "No-error", "No-error"),
        annotation(1, "r3", "Found", "HOTW-test"),
        annotation(2, "r1", "Fluency/Punctuation", "Minor"),
        annotation(3, "r1", "Non-translation!", "Major"),
        annotation(1, "r1", "Source issue", "Major", "b"),
    ]
    scores = read_scores(write("a.tsv", [header, *lines]), 4, "src")
    assert scores == {"a": [-3, -0.1, -25, None], "b": [0, None, None, None]}
    with pytest.raises(InputError, match="line 2: the severity 'Awful' has no weight"):
        read_scores(write("a.tsv", [header, annotation(1, "r", "Other", "Awful")]), 4, "src")


def test_googles_numbers_may_skip_the_segments_that_the_source_lacks(write):
    errors = write("a", [MQM_HEADER, *(annotation(n, "r", "Other", "Minor") for n in (2, 10))])
    averages = write("b", ["system mqm_avg_score seg_id", "a\t-1 10", "a\tNone 3", "a\t-1 2"])
    for path in (errors, averages):
        assert read_scores(path, 2, "src") == {"a": [-1, -1]}
        with pytest.raises(InputError, match="segment '10' is not a line of the source"):
            read_scores(path, 3, "src")


def test_a_column_of_an_export_can_hold_scores(tmp_path):
    rows = [["Source", "HTER"], ["One.", 0.25], ["Two.", None], ["Three.", "0,5"]]
    path = save(tmp_path / "a.xlsx", workbook(Sheet=rows))
    assert read_scores(f"{path}:hter", 3, "src") == {"": [0.25, None, 0.5]}
