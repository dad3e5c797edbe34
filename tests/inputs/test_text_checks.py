"""Texts that would give a wrong shift are refused, and real ones are not."""

import random
import re
import subprocess
import sys

import pytest
from samples import DEMO, demo

from difficulty_metric import InputError, Run, TestSet, adjust, difficulty, leaderboard, read_lines
from difficulty_metric.inputs.checks.broken import find_fault
from difficulty_metric.inputs.checks.texts import check_texts
from difficulty_metric.inputs.editions import find_pair, read_edition
from difficulty_metric.integrations.sacrebleu import AdjustedBLEU

SOURCE, REFERENCE, OUTPUT = (
    demo(f"manual.{name}") + demo(f"posts.{name}") for name in ("en", "de", "baseline")
)


def with_adjust(source, reference, pair):
    return adjust(source, pair, hypothesis=OUTPUT, references=[reference], metric="bleu")


def with_leaderboard(source, reference, pair):
    return leaderboard([Run("mine", TestSet("both", source, [reference]), OUTPUT)], pair)


def with_sacrebleu(source, reference, pair):
    return AdjustedBLEU(source, pair).corpus_score(OUTPUT, [reference])


@pytest.fixture(params=[with_adjust, with_leaderboard, with_sacrebleu])
def refusal(request):
    def message(source=SOURCE, reference=REFERENCE, pair="en-de"):
        with pytest.raises(InputError) as error:
            request.param(source, reference, pair)
        return str(error.value)

    return message


def check(source, references, pair="en-de"):
    check_texts([TestSet("mine", source, references, pair=pair)])


def without_line(text, line):
    return [*text[: line - 1], *text[line:], ""]


def test_a_shuffled_or_shifted_source_is_refused(refusal):
    for source in (random.Random(0).sample(SOURCE, 60), without_line(SOURCE, 1)):
        assert "do not line up from the start" in refusal(source)


def test_a_slip_is_refused_with_its_line(refusal):
    line = re.search(r"from about line (\d+) on", refusal(without_line(SOURCE, 40)))
    assert int(line[1]) == pytest.approx(40, abs=5)


def test_a_further_reference_must_line_up_too():
    with pytest.raises(InputError, match="reference 2 of mine do not line up"):
        check(SOURCE, [REFERENCE, REFERENCE[::-1]])


def test_a_short_stretch_after_which_the_texts_line_up_again_gets_a_note():
    source = SOURCE * 3
    source[100:115] = source[101:116]
    result = adjust(source, "en-de", hypothesis=OUTPUT * 3, references=[REFERENCE * 3])
    assert any(re.search(r"line up from about line (9|10)\d to line 11\d", n) for n in result.notes)


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"(\w{5})(\w)", r"\1@@ \2", "subword marks @@"),
        (r"(^| )", r"\1▁", "subword marks ▁"),
        (r"(\w{5})(\w)", r"\1 ##\2", "subword marks ##"),
        (r" ", " Ġ", "subword marks Ġ"),
        (r" ", "</w> ", "subword marks </w>"),
        (r",", " &quot; ", "tokenized"),
        (r"^", ">>deu<< ", "language tags"),
        (r"^", "eng_Latn ", "language tags"),
        (r"^", "translate English to German: ", "prompts"),
        (r"$", " </s>", "special tokens"),
        (r"^(\w+)", r'<g id="1">\1</g>', "inline tags"),
        (r"e ", r"\\u00e9 ", "escapes"),
        (r"e ", "é ".encode().decode("cp1252"), "another encoding"),
    ],
)
def test_marks_are_refused_on_either_side(refusal, pattern, replacement, cause):
    source, reference = ([re.sub(pattern, replacement, s) for s in t] for t in (SOURCE, REFERENCE))
    assert cause in refusal(source=source)
    assert cause in refusal(reference=reference)
    with pytest.raises(InputError, match=cause):
        difficulty(source, "en")


def test_a_text_may_mention_a_mark():
    check([f"{SOURCE[0]} Type a@@ b@@ c@@ or ▁x.", *SOURCE[1:]], [REFERENCE])


def test_markup_and_letters_that_resemble_marks_are_text():
    endings = ["<b>Ġenova, Ġappun</b>", '<a id="x">', "„groß“", "«\xa0été\xa0»", "SÃO", r"C:\xa"]
    for ending in endings:
        check([f"{s} {ending}" for s in SOURCE], [[f"{s} {ending}" for s in REFERENCE]])


def test_many_lines_that_are_blank_on_one_side_are_refused(refusal):
    assert "6 of them, the first at line 55, are blank" in refusal(source=SOURCE[:54] + [""] * 6)
    assert "blank only in reference 1" in refusal(reference=[""] * 20 + REFERENCE[20:])


def test_a_few_blank_lines_are_scored_with_a_note():
    for source, reference in (
        ([""] * 3 + SOURCE[3:], REFERENCE),
        (SOURCE, REFERENCE[:54] + [""] * 6),
    ):
        notes = with_adjust(source, reference, "en-de").notes
        assert any("are blank only in" in note for note in notes)


def test_lines_that_are_blank_on_both_sides_or_in_one_of_two_references_are_no_fault():
    check(SOURCE + [""] * 30, [REFERENCE + [""] * 30])
    references = [[None] * 90 + (REFERENCE * 3)[90:], REFERENCE * 3]
    testset = TestSet("mine", SOURCE * 3, references, pair="en-de")
    check_texts([testset])
    assert find_fault(OUTPUT * 3, testset) is None


def test_an_output_is_not_blamed_for_blank_reference_lines():
    reference = [""] * 150 + (REFERENCE * 15)[150:]
    assert find_fault(OUTPUT * 15, TestSet("mine", SOURCE * 15, [reference])) is None


def test_an_output_with_subword_marks_is_scored_and_named():
    output = [re.sub(r"(\w{8})(\w)", r"\1@@ \2", segment) for segment in OUTPUT]
    result = adjust(SOURCE, "en-de", hypothesis=output, references=[REFERENCE])
    assert "The system on the test set has the subword marks @@." in result.notes


def test_japanese_that_is_cut_into_words_is_refused():
    check(["The cat is in the garden."] * 2, [["猫は庭にいる。", "猫が 庭で寝る。"]], "en-ja")
    with pytest.raises(InputError, match="spaces between Japanese words"):
        check(["The cat."] * 2, [["猫 は 庭 に いる 。", "猫 が 庭 で 寝る 。"]], "en-ja")


def test_spaces_around_punctuation_move_the_shift_little():
    source, reference = (
        [re.sub(r"([.,!?:'])", r" \1 ", s) for s in t] for t in (SOURCE, REFERENCE)
    )
    original = with_adjust(SOURCE, REFERENCE, "en-de")
    tokenized = adjust(source, "en-de", references=[reference], metric="bleu", score=original.raw)
    assert tokenized.shift == pytest.approx(original.shift, abs=1)


def test_lower_cased_texts_are_refused(refusal):
    source, reference = ([segment.lower() for segment in text] for text in (SOURCE, REFERENCE))
    assert "lower-cased" in refusal(source, reference)
    assert "lower-cased" in refusal(reference=reference)
    assert "lower-cased" in difficulty(source, "en").notes[0]


def test_upper_cased_texts_are_refused(refusal):
    assert "upper-cased" in refusal([segment.upper() for segment in SOURCE])


def test_texts_in_other_languages_are_refused_with_what_they_seem_to_be(refusal):
    for message in (refusal(pair="de-en"), refusal(REFERENCE, SOURCE)):
        assert "seems to be in 'en', not 'de'" in message
        assert "seems to be in 'de', not 'en'" in message
    assert "seems to be in 'de', not 'cs'" in refusal(pair="en-cs")
    with pytest.raises(InputError, match="seems to be in 'en', not 'de'"):
        difficulty(SOURCE, "de-en")


def test_a_language_beyond_the_check_is_refused_only_when_the_pair_is_reversed():
    check(SOURCE, [REFERENCE], "en-gsw")
    check(SOURCE, [SOURCE], "en-sco")
    with pytest.raises(InputError, match="write -l en-gsw"):
        check(SOURCE, [REFERENCE], "gsw-en")


def test_too_little_to_judge_is_not_refused():
    check([f"1 {n}" for n in range(200)], [], "de-en")
    check([f"line {n}" for n in range(200)], [[f"zeile {n}" for n in range(200)]])
    check(SOURCE[:3], [REFERENCE[3:6]], "de-en")
    check([SOURCE[0]] * 50, [[REFERENCE[0]] * 50])


def test_the_flag_names_both_files(cli, sample, write):
    source = write("slipped.en", without_line(demo("posts.en"), 15))
    flags = ["-i", "posts.fluent.txt", "--source", source, "-l", "en-de", "--adjust"]
    message = cli("sacrebleu", "posts.de.txt", *flags, cwd=sample, status=2).stderr
    assert "slipped.en and posts.de.txt do not line up" in message


def test_clean_texts_do_not_load_the_identifier(tmp_path):
    script = (
        "import sys; from difficulty_metric import adjust, read_lines;"
        "s, r = map(read_lines, sys.argv[1:]); adjust(s, 'en-de', hypothesis=r, references=[r]);"
        "assert 'py3langid' not in sys.modules"
    )
    files = [DEMO / "posts.en.txt", DEMO / "posts.de.txt"]
    environment = {"DIFFICULTY_METRIC_CACHE": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script, *files], check=True, env=environment)


def test_no_wmt22_test_set_or_domain_is_refused(shared):
    for data in read_edition(shared("wmt22")):
        whole = data.testset()
        for testset in [whole, *(whole.part(*domain) for domain in data.domains().items())]:
            check_texts([testset])


def test_a_slip_near_the_end_of_a_long_test_set_is_refused(shared):
    testset = find_pair(shared("wmt22"), "en-ja").testset()
    with pytest.raises(InputError, match=r"about line 19[89]\d on"):
        check(without_line(testset.source, 1990), testset.references, "en-ja")


def test_languages_that_are_hard_on_the_checks_are_not_refused(shared):
    folder = shared("flores200")
    english = read_lines(folder / "eng.txt")
    for language in ("ara_Latn", "bho", "bos", "fon", "kat", "kbp", "knc_Arab", "taq_Tfng", "yue"):
        (path,) = folder.glob(f"{language}*.txt")
        check(english, [read_lines(path)], f"en-{language}")


@pytest.mark.parametrize(
    ("source", "reference", "pair"),
    [
        ("ara_Latn", "arz", "arb_Latn-arz"),
        ("knc_Arab", "ara_Latn", "knc_Arab-ar"),
        ("ara_Latn", "fin", "ar-fi"),
        ("kir", "ace_Arab", "ky-ace"),
        ("gaz", "kir", "om-ky"),
        ("lin", "dzo", "ln-dz"),
        ("eng", "ltg", "en-lv"),
    ],
)
def test_pairs_that_are_hard_on_the_checks_are_not_refused(shared, source, reference, pair):
    folder = shared("flores200")
    check(read_lines(folder / f"{source}.txt"), [read_lines(folder / f"{reference}.txt")], pair)
