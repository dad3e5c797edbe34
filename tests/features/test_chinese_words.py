"""The bulk segmenter gives just the words of spaCy's own."""

from hypothesis import example, given
from hypothesis import strategies as st

from difficulty_metric import read_lines
from difficulty_metric.features.chinese_words import chinese_docs
from difficulty_metric.features.pipelines import load_pipeline

# Model-written.
PARTS = ["中华人民共和国", "研究", "生命", "的", "起源", "三", "2023", "年", "５％", "ＧＤＰ"]
PARTS += ["，", "。", " ", "\u3000", "-", "*", ".", "{}", "iPhone", "😀", "大学生", "活动"]


def assert_same_words(pieces):
    tokenizer = load_pipeline("zh", parser=False).tokenizer
    for ours, piece in zip(chinese_docs(tokenizer, pieces), pieces, strict=True):
        assert [t.text_with_ws for t in ours] == [t.text_with_ws for t in tokenizer(piece)]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=5))
@example(["", " "])
@example(["的"])
def test_any_mixture_is_cut_as_spacy_cuts_it(pieces):
    assert_same_words(pieces)


def test_a_real_test_set_is_cut_as_spacy_cuts_it(shared):
    assert_same_words(read_lines(shared("wmt22") / "references" / "en-zh.refA.txt"))
