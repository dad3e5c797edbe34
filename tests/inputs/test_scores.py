import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from difficulty_metric import InputError
from difficulty_metric.inputs.reading import read_scores
from difficulty_metric.inputs.scores import scores_of

SCORES = {"out/a.txt": [0.5, -2.0, 130.0], "b": [1.0, 2.0, 3.0]}
CELLS = [(system, n, score) for system, row in SCORES.items() for n, score in enumerate(row)]
FORMATS = {
    "comet json": json.dumps(
        {s: [{"mt": "x", "COMET": v} for v in r] for s, r in SCORES.items()}, indent=4
    ),
    "comet printed": "Seed set to 1\n"
    + "".join(
        f"{s}\tSegment {n}\tscore: {v:.4f}\n" for s, n, v in sorted(CELLS, key=lambda c: c[1])
    )
    + "out/a.txt\tscore: 42.8333\nb\tscore: 2.0000\n",
    "mt-metrics-eval": "".join(f"{s}\t{v}\n" for s, _, v in CELLS),
    "ad-seg-scores": "SYS SID RAW.SCR Z.SCR N \n"
    + "".join(f"{s} {n + 1} {v} 0.1 1\n" for s, n, v in CELLS),
    "mqm averages": "system mqm_avg_score seg_id\n"
    + "".join(f"{s}\t{v:f} {n + 1}\n" for s, n, v in CELLS),
    "table": "Ratings\n\n System ;SEGMENT;Score;rater\n"
    + "".join(f"{s};{n + 1};{str(v).replace('.', ',')};x\n" for s, n, v in reversed(CELLS)),
}


def read(tmp_path, content, segments=3):
    (tmp_path / "scores").write_bytes(content.encode())
    return read_scores(tmp_path / "scores", segments, "src")


@pytest.mark.parametrize("content", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_format_gives_the_same_scores(tmp_path, content, end):
    scores = read(tmp_path, content.replace("\n", end))
    assert scores == SCORES
    assert scores_of("a", scores, "") == SCORES["out/a.txt"]


@given(
    st.lists(st.none() | st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    st.sampled_from(["None", "NA", ""]),
    st.sampled_from(".,"),
)
def test_one_number_a_line_round_trips(tmp_path, scores, missing, point):
    assume(point == "." or len(scores) == 1 or all(score is None or score < 0 for score in scores))
    lines = [missing if score is None else repr(score).replace(".", point) for score in scores]
    assert read(tmp_path, "\r\n".join(lines) + "\r\n", len(scores)) == {"": scores}


def test_names_match_in_either_unicode_form_and_may_differ_in_case_alone(tmp_path):
    rows = "system,segment,score\ne\u0301,1,5\n\u00e9,2,6\n\u00c9,1,7\n"
    assert read(tmp_path, rows) == {"\u00e9": [5, 6, None], "\u00c9": [7, None, None]}
    assert scores_of("\u00e9", {"out/e\u0301.txt": [1.0], "b": [2.0]}, "scores") == [1.0]


def test_several_ratings_of_a_segment_are_averaged_and_none_is_unscored(tmp_path):
    assert read(tmp_path, "system,segment,score\nNA,3,1\nNA,3,2\nNA,1,\n") == {
        "NA": [None, None, 1.5]
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\nnan\n3\n", "line 2: 'nan' is not a finite"),
        ("1\n2\ninf\n", "line 3"),
        ("score\n1\n2\n", "line 1: 'score'"),
        ("1,60\n2,75\n3,80\n", "'1,60' may be segment 1 with the score 60, or the score 1.60"),
        ("2,60\n0,75\n1,80\n", "may be segment 2"),
        ("1,60\nNA\n3,80\n", "may be segment 1"),
        ("1\n2\n", "has 2 scores but src has 3"),
        ("system,segment,score\na,0,1\n", "from 1 to 3"),
        ("system,segment,score\na,1,0,5\n", "line 2: more cells"),
        ("segment,score\n1,5\n", "no header row with the columns system, segment, score"),
        ("system,segment,score\nab,1,5\nAB,2,6\n", "under 'ab' and others' under 'AB'"),
        ('{"a": [1, 2, 3]}', "not the JSON that comet-score"),
        ("a\tSegment 1\tscore: 0.1\n", "out of order"),
    ],
)
def test_bad_scores_are_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("content", ["0,60\n0,75\n1,00\n", "71,5\n64,25\n80,0\n"])
def test_decimal_commas_that_cannot_be_ids_are_read(tmp_path, content):
    assert read(tmp_path, content) == {"": list(map(float, content.replace(",", ".").split()))}


@pytest.mark.parametrize(
    "key", ["", "beta", "out/beta.txt", "news.beta.de", r"runs\beta\test.de", "hyp.de", "a/mt.txt"]
)
def test_a_system_gets_scores_under_its_name_its_outputs_or_none(key):
    assert scores_of("beta", {key: [1.0]}, "scores") == [1.0]


@pytest.mark.parametrize(
    ("system", "key"),
    [("beta", "alpha"), ("beta", "out/alpha.txt"), ("beta", "beta-v2"), ("GPT-4", "GPT-4.1")],
)
def test_a_file_that_names_only_another_system_is_refused(system, key):
    with pytest.raises(InputError, match=f"no scores for {system}, only for: {key}"):
        scores_of(system, {key: [1.0]}, "scores")
