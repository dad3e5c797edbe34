import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from difficulty_metric import InputError, read_runs

HEADER = "system,testset,source,reference,hypothesis,metric,score,pair"
ROW = "a,posts,posts.en.txt,posts.de.txt,posts.fluent.txt"
names = st.sampled_from(["NA", "None", "1.10", "007", "a, b", 'say "x"', "x;y", "系统", "TRUE"])


@given(
    st.lists(names, min_size=1, unique=True), st.sampled_from(",;\t"), st.booleans(), st.booleans()
)
def test_a_table_reads_the_same_however_it_is_saved(sample, systems, delimiter, title, messy):
    header = ["system", "testset", "source", "metric", "score"]
    rows = [[name, "2024", "posts.en.txt", "bleu", "31,5" if messy else "31.5"] for name in systems]
    if messy:
        header = [" System ", "Test Set", "SOURCE", "Metric", "score", "comment"]
        rows = [[], *([*row, "fine"] for row in rows), [""] * 6]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["Our runs"], []] * title + [header, *rows])
    (sample / "t.csv").write_bytes(text.getvalue().encode("utf-8-sig"))
    runs = [(r.system, r.testset.name, r.score) for r in read_runs(sample / "t.csv", "en-de")]
    assert runs == [(name, "2024", 31.5) for name in systems]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["system,source", "a,b"], "no header row with the columns system, testset,"),
        ([HEADER], "no rows"),
        (
            [HEADER, ROW, "b,posts,manual.en.txt,posts.de.txt,posts.fluent.txt"],
            "two sources.*line 2.*line 3",
        ),
        (
            [HEADER, "a,posts,posts.en.txt,posts.de.txt,short.txt"],
            "short.txt has 5 lines.*posts.en.txt has 30",
        ),
        ([HEADER, "a,posts,posts.en.txt,posts.de.txt"], "line 2: fill in hypothesis"),
        ([HEADER, "a,posts,posts.en.txt,,,bleu,high"], "line 2: 'high' is not a finite number"),
        ([HEADER, "a,posts,posts.en.txt,,,,31"], "line 2: say which metric"),
        ([HEADER, ROW[1:]], "line 2: the system column is empty"),
        ([HEADER, ROW + ",,,en-fr"], "no runs for en-de.*Choose from: en-fr"),
    ],
)
def test_a_bad_table_is_refused_with_the_rows(sample, rows, message):
    (sample / "short.txt").write_text("Ein Satz.\n" * 5)
    (sample / "t.csv").write_text("\n".join(rows))
    with pytest.raises(InputError, match=message):
        read_runs(sample / "t.csv", "en-de")


def test_a_folder_gives_systems_and_scores_but_no_human_translations(shared):
    runs = read_runs(shared("wmt23"), "heb-eng", by="domain", reference="refB")
    assert {run.testset.name for run in runs} == {"news", "user_review"}
    assert {None, "mqm", "COMET", "CometKiwi"} <= {run.metric for run in runs}
    assert not any(run.system.startswith("ref") for run in runs)
    assert runs[0].testset.reference_names[0].endswith("he-en.refB.txt")
    with pytest.raises(InputError, match="Choose from: cs-uk"):
        read_runs(shared("wmt23"), "en-fr")
