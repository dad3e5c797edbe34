import json
import pickle
import re
import subprocess
import sys
from xml.sax.saxutils import escape

import numpy as np
import pytest
from sacrebleu.dataset import DATASETS
from sacrebleu.metrics import CHRF, METRICS
from sacrebleu.significance import PairedTest
from samples import demo

from difficulty_metric import InputError, adjust
from difficulty_metric.integrations.sacrebleu import (
    AdjustedBLEU,
    AdjustedCHRF,
    AdjustedTER,
    register,
)

KINDS = {"bleu": AdjustedBLEU, "chrf": AdjustedCHRF, "ter": AdjustedTER}
SOURCE, REFERENCE = demo("manual.en") + demo("posts.en"), demo("manual.de") + demo("posts.de")
OUTPUT = demo("manual.baseline") + demo("posts.baseline")
OTHER = demo("manual.wordwise") + demo("posts.fluent")
FLAGS = ["--source", "src", "--adjust"]


def expected(metric, lines=slice(None), output=OUTPUT, references=(REFERENCE,)):
    texts = {"hypothesis": output[lines], "references": [text[lines] for text in references]}
    return adjust(SOURCE[lines], "en-de", metric=metric, **texts)


@pytest.fixture
def run(cli, write, tmp_path):
    for name, lines in {
        "src": SOURCE,
        "ref": REFERENCE,
        "a": OUTPUT,
        "b": OTHER,
        "a2": OUTPUT,
    }.items():
        write(name, lines)

    def wrapper(arguments, *flags, **options):
        return cli("sacrebleu", *arguments.split(), "-l", "en-de", *flags, cwd=tmp_path, **options)

    def tool(arguments):
        command = [sys.executable, "-m", "sacrebleu", *arguments.split(), "-l", "en-de"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    wrapper.tool = tool
    return wrapper


@pytest.mark.parametrize("name", KINDS)
def test_the_metrics_are_sacrebleus_and_agree_with_adjust(name):
    metric = KINDS[name](SOURCE, "en-de")
    score, want = metric.corpus_score(OUTPUT, [REFERENCE]), expected(name)
    assert isinstance(metric, METRICS[name.upper()])
    assert (score.score, score.low, score.raw) == pytest.approx((want.adjusted, want.low, want.raw))
    assert "cal:" in metric.get_signature().format(short=True)
    assert pickle.loads(pickle.dumps(metric)).corpus_score(OUTPUT, [REFERENCE]).score == score.score


@pytest.mark.parametrize("test_type", ["bs", "ar"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_they_work_in_a_paired_test(test_type, jobs):
    metrics = {name: kind(SOURCE, "en-de", references=[REFERENCE]) for name, kind in KINDS.items()}
    systems = [("a", OUTPUT), ("b", OTHER), ("perfect", REFERENCE)]
    _, table = PairedTest(systems, metrics, None, test_type, n_samples=200, n_jobs=jobs)()
    for name, column in zip(KINDS, ["adj-BLEU", "adj-chrF2", "adj-TER"], strict=True):
        assert table[column][1].score == pytest.approx(expected(name, output=OTHER).adjusted)
        assert table[column][2].p_value < 0.01


def paired(test_type, jobs=1):
    metrics = {"adjusted": AdjustedCHRF(SOURCE, "en-de"), "raw": CHRF()}
    close = OTHER[:3] + OUTPUT[3:]
    systems = [("a", OUTPUT), ("b", OTHER), ("close", close), ("twin", tuple(OUTPUT))]
    return PairedTest(systems, metrics, [REFERENCE], test_type, 100, 50, jobs)


@pytest.mark.parametrize("test_type", ["bs", "ar"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_paired_test_gives_the_whole_interval_and_changes_nothing_else(test_type, jobs):
    _, table = paired(test_type, jobs)()
    unwrapped = paired(test_type, jobs)
    _, plain = PairedTest.__call__.__wrapped__(unwrapped)
    margins = [expected("chrf", output=list(text)).margin for _, text in unwrapped.named_systems]
    assert [cell.ci for cell in table["adj-chrF2"]] == pytest.approx(margins)
    p_values = [cell.p_value for cell in plain["adj-chrF2"][:-1]]
    assert [cell.p_value for cell in table["adj-chrF2"]] == [*p_values, 1]
    assert list(map(vars, table["chrF2"])) == list(map(vars, plain["chrF2"]))


def test_a_paired_test_fails_loudly_when_its_hook_has_gone(monkeypatch):
    test = paired("bs")
    monkeypatch.delattr(test, "references")
    test.named_systems = test.named_systems[:1]
    with pytest.raises(InputError, match=r"no longer uses 'PairedTest\.references'"):
        test()
    monkeypatch.delattr(PairedTest, "__call__")
    with pytest.raises(InputError, match=r"no longer uses 'PairedTest\.__call__'"):
        paired("bs")


def test_none_in_a_further_reference_is_skipped_and_shows_in_the_signature():
    metric = AdjustedCHRF(SOURCE, "en-de", references=[REFERENCE, [None, *OTHER[1:]]])
    metric.corpus_score(OUTPUT)
    assert "nrefs:var" in str(metric.get_signature())
    found = metric.sentence_score(OUTPUT[0], [REFERENCE[0], None])
    assert found.score == metric.sentence_score(OUTPUT[0], [REFERENCE[0]]).score
    with pytest.raises(InputError, match="at least one"):
        metric.sentence_score(OUTPUT[0], [None, None])


def test_a_sentence_finds_its_own_source_or_asks_for_its_line():
    metric = AdjustedCHRF(SOURCE, "en-de", references=[REFERENCE])
    found = metric.sentence_score(OUTPUT[40], [REFERENCE[40]])
    assert found.score == pytest.approx(expected("chrf", slice(40, 41)).adjusted, rel=1e-4)
    twice = AdjustedCHRF(["Yes.", "Sure."], "en-de", references=[["Ja.", "Ja."]])
    with pytest.raises(InputError, match="line=N"):
        twice.sentence_score("Ja!", ["Ja."])
    assert twice.sentence_score("Ja!", ["Ja."], line=1).score > 0


def test_other_lengths_are_never_scored_also_with_cached_references():
    metric = AdjustedBLEU(SOURCE, "en-de", references=[REFERENCE])
    with pytest.raises(InputError, match="59 lines but the source has 60"):
        metric.corpus_score(OUTPUT[1:], None)
    with pytest.raises(InputError, match="each a list of 60"):
        metric.corpus_score(OUTPUT, [[segment] for segment in REFERENCE])


def test_register_adds_them_to_sacrebleus_registry(monkeypatch):
    for name in ("ADJ-BLEU", "ADJ-CHRF", "ADJ-TER"):
        monkeypatch.setitem(METRICS, name, None)
    register()
    assert METRICS["ADJ-TER"] is AdjustedTER
    register(source=SOURCE, pair="en-de")
    score = METRICS["ADJ-CHRF"](references=[REFERENCE]).corpus_score(OUTPUT, None)
    assert score.score == pytest.approx(expected("chrf").adjusted)


@pytest.mark.parametrize(
    "arguments",
    [
        "ref -i a -m bleu chrf ter",
        "ref b -i a b -f latex",
        "ref -i a -sl",
        "ref -i a b --paired-bs -f text",
    ],
)
def test_without_our_flags_the_output_is_sacrebleus(run, arguments):
    ours, theirs = run(arguments), run.tool(arguments)
    assert (ours.stdout, ours.stderr) == (theirs.stdout, theirs.stderr)


@pytest.mark.parametrize(
    "options",
    ["", "b", "-lc -tok intl -s floor -cw 2 --chrf-whitespace --ter-normalized", "--confidence"],
)
def test_with_them_raw_entries_are_unchanged_and_adjusted_ones_stand_beside(run, options):
    arguments = f"ref {options} -i a -m bleu chrf ter -w 4"
    found = json.loads(run(arguments, *FLAGS).stdout)
    theirs = run.tool(arguments)
    assert found[::2] == json.loads(theirs.stdout)
    assert [entry["name"] for entry in found[1::2]] == [f"adj-{e['name']}" for e in found[::2]]
    assert [entry["raw"] for entry in found[1::2]] == [entry["score"] for entry in found[::2]]
    if options in ("", "b"):
        references = [REFERENCE, OTHER][: len(options) + 1]
        want = [expected(name, references=references).adjusted for name in KINDS]
        assert [entry["score"] for entry in found[1::2]] == pytest.approx(want, abs=1e-4)
    if options == "--confidence":
        assert found[1]["confidence_var"] == pytest.approx(
            found[1]["high"] - found[1]["score"], abs=1e-3
        )


@pytest.mark.parametrize("format", ["json", "text", "latex"])
@pytest.mark.parametrize("test", ["", "--paired-bs -pbsn 50", "--paired-ar -parn 50 -j 2"])
def test_several_systems_in_every_format_and_test(run, format, test):
    done = run(f"ref -i a b a2 -m chrf -w 2 -f {format} {test}", *FLAGS)
    want = expected("chrf", output=OTHER)
    assert "adj-chrF2" in done.stdout and "the shift for" in done.stderr
    if not (test and format == "json"):
        assert f"{want.adjusted:.2f}" in done.stdout and f"{want.raw:.2f}" in done.stdout
        return
    _, other, twin = json.loads(done.stdout)
    assert other["adj-chrF2"]["score"] == pytest.approx(want.adjusted)
    assert other["adj-chrF2"]["ci"] in (None, pytest.approx(want.margin))
    assert twin["chrF2"]["p_value"] == twin["adj-chrF2"]["p_value"] == 1


def test_standard_input_holds_one_system_or_a_column_for_each(run):
    one = run(
        "ref -m chrf -b -w 3 -f text",
        *FLAGS,
        stdin="\ufeff" + "\r\n".join(OUTPUT).replace(" ", "\t", 1),
    )
    assert one.stdout.split() == [f"{expected('chrf').raw:.3f}", f"{expected('chrf').adjusted:.3f}"]
    columns = "\n".join(map("\t".join, zip(OUTPUT, OTHER, strict=True)))
    rows = json.loads(run("ref -m chrf --paired-bs", *FLAGS, stdin=columns).stdout)
    assert [row["system"] for row in rows] == ["Baseline", "System 1"]
    assert rows[1]["adj-chrF2"]["score"] == pytest.approx(expected("chrf", output=OTHER).adjusted)


def test_sentence_level_pairs_each_segment_with_its_own_source(run, write):
    rows = [
        line.split("\t") for line in run("ref -i a -m chrf -sl -b -w 3", *FLAGS).stdout.splitlines()
    ]
    assert [raw for raw, _ in rows] == run.tool("ref -i a -m chrf -sl -b -w 3").stdout.split()
    for name, text in {"src": SOURCE, "ref": REFERENCE, "a": OUTPUT}.items():
        write(name, text[::-1])
    backwards = run("ref -i a -m chrf -sl -b -w 3", *FLAGS).stdout.splitlines()[::-1]
    scores = np.array(rows, dtype=float)
    assert np.loadtxt(backwards) == pytest.approx(scores, abs=0.002)
    factors = scores[:, 1] / scores[:, 0]
    assert factors[:30].mean() < 1 < factors[30:].mean()


def test_sentence_level_takes_a_blank_further_reference_as_absent(run, write):
    write("sparse", ["", *REFERENCE[1:]])
    alone = run("ref -i a -m ter -sl -b -w 3", *FLAGS).stdout.split()[::2]
    assert run("ref sparse -i a -m ter -sl -b -w 3", *FLAGS).stdout.split()[::2] == alone
    assert float(alone[0]) > 0


@pytest.fixture
def test_sets(tmp_path):
    """sacreBLEU's cache with two test sets, each of the easy and the hard sample."""
    for name in ("wmt21", "wmt22"):
        documents = ""
        for start, language, domain in ((0, "en", "manual"), (30, "de", "posts")):
            source, reference = (
                "".join(
                    f'<seg id="{n}">{escape(s)}</seg>' for n, s in enumerate(text[start:][:30], 1)
                )
                for text in (SOURCE, REFERENCE)
            )
            documents += (
                f'<doc id="{domain}" origlang="{language}" domain="{domain}"><src lang="en">'
                f'{source}</src><ref lang="de" translator="A">{reference}</ref></doc>'
            )
        dataset, cache = DATASETS[name], tmp_path / "sacrebleu" / name
        path = cache / "raw" / dataset.langpairs["en-de"][0]
        path.parent.mkdir(parents=True)
        path.write_text(f"<dataset>{documents}</dataset>", encoding="utf-8")
        (cache / "raw" / dataset._get_tarball_filename(dataset.data[0])).write_text("unpacked")
    return {"env": {"SACREBLEU": str(tmp_path / "sacrebleu")}}


@pytest.mark.parametrize(
    ("options", "lines"),
    [("", slice(None)), ("--origlang de", slice(30, 60)), ("--subset manual", slice(30))],
)
def test_a_named_test_set_supplies_the_source_through_its_filters(
    run, test_sets, write, options, lines
):
    write("twice", OUTPUT * 2)
    for sets in ("wmt22 -i a", "wmt21,wmt22 -i twice"):
        _, found = json.loads(run(f"-t {sets} -m chrf -w 4 --adjust {options}", **test_sets).stdout)
        assert found["score"] == pytest.approx(expected("chrf", lines).adjusted, abs=1e-3)


def test_detail_and_filtered_sentences_use_the_right_source_lines(run, test_sets):
    detail = run("-t wmt22 -i a -m chrf -w 3 --adjust --detail -nc", **test_sets).stdout
    for domain, lines in (("manual", slice(30)), ("posts", slice(30, 60))):
        found = re.search(rf"domain={domain}.*adj-chrF2 = (\S+)", detail)[1]
        assert float(found) == pytest.approx(expected("chrf", lines).adjusted, abs=2e-3)
    whole, part = (
        run(f"-t wmt22 -i a -sl -b --adjust {options}", **test_sets).stdout.splitlines()
        for options in ("", "--origlang de")
    )
    # The kind of text, and with it the trust in a shift, is judged from the lines that are kept.
    assert np.loadtxt(part) == pytest.approx(np.loadtxt(whole[30:]), rel=0.08)


def test_settings_unlike_the_calibrations_get_no_shift_and_a_note(run):
    done = run("ref -i a -tok char", *FLAGS)
    raw, adjusted = json.loads(done.stdout)
    assert (adjusted["score"], adjusted["evidence"]) == (raw["score"], "none")
    assert "with these settings" in done.stderr


def test_posteditese_joins_the_json_or_follows_the_text(run):
    *_, entry = json.loads(run("ref -i a --source src --posteditese").stdout)
    assert 0 < entry["texts"][0]["lexical_density"] < 1
    rows = json.loads(run("ref -i a b --posteditese", *FLAGS).stdout)
    assert rows[0]["posteditese"]["lexical_density"] == entry["texts"][0]["lexical_density"]
    assert "Lexical density" in run("ref -i a b -f text --posteditese", *FLAGS).stdout


def test_a_post_edited_reference_is_reported_by_default(cli, shared):
    data = shared("wmt23")
    outputs = [
        data / f"system-outputs/he-en/{n}.txt"
        for n in ("ONLINE-A", "ONLINE-B", "ONLINE-Y", "GPT4-5shot")
    ]
    flags = ["-l", "he-en", "--source", data / "sources/he-en.txt", "--adjust"]
    done = cli("sacrebleu", data / "references/he-en.refA.txt", "-i", *outputs, *flags)
    assert f"post-edited from {outputs[1]}" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ref -i a --adjust", "--source"),
        ("ref -i a --source src", "Add --adjust"),
        ("-t nope -i a --adjust", "no test set nope"),
        ("ref -i a b --confidence --source src --adjust", "paired"),
        ("ref -i a -ol en --source src --adjust", "need a test set"),
    ],
)
def test_bad_arguments_exit_2(run, arguments, message):
    assert message in run(arguments, status=2).stderr


def test_a_tokenizer_that_is_not_installed_is_one_message(monkeypatch):
    monkeypatch.setattr("sacrebleu.tokenizers.tokenizer_ko_mecab.MeCab", None)
    with pytest.raises(InputError, match=r"pip install sacrebleu\[ko\]"):
        AdjustedBLEU(SOURCE, "en-ko")
