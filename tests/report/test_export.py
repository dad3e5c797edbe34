"""An export meets what mt-metrics-eval asks of metric scores when it loads them strictly."""

import pickle
from itertools import product

import pytest
from editions import DOMAINS, LINES, OUTPUTS, REFERENCE, SOURCE, Edition, rising

from difficulty_metric import InputError, Run, TestSet, leaderboard, read_runs, save
from difficulty_metric.report.files import protect_inputs


def exported(edition):
    """Each exported file's scores, under the names that stand before them."""
    files = {}
    for path in (edition.folder / "metric-scores" / edition.code).glob("adj_*"):
        rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
        files[path.name] = {tuple(row[:-1]): float(row[-1]) for row in rows}
        assert len(files[path.name]) == len(rows)
    return files


def loaded_strictly(edition):
    """The files, each with known references and a score for just what the folder has."""
    folder, code = edition.folder, edition.code
    references = {path.name.split(".")[-2] for path in folder.glob(f"references/{code}.*")}
    outputs = {path.stem for path in folder.glob(f"system-outputs/{code}/*")}
    labels = (folder / "documents" / f"{code}.docs").read_text(encoding="utf-8").splitlines()
    domains = {label.split()[0] for label in labels}
    files = exported(edition)
    for name, scores in files.items():
        metric, level, _ = name.rsplit(".", 2)
        used = set(metric.rpartition("-")[2].split(".")) - {"src"}
        assert used <= references
        columns = {"sys": [outputs - used], "domain": [domains, outputs - used]}[level]
        assert set(scores) == set(product(*columns))
    return files


def export(edition, metrics="chrf", **reading):
    board = leaderboard(read_runs(edition.folder, **reading), metrics=metrics)
    save(board, export=edition.folder)
    return board


@pytest.mark.parametrize(
    ("code", "references", "chosen", "ending"),
    [
        ("en-de", ["ref", "refb"], None, "ref"),
        ("en-de_DE", ["posteditA", "refA"], None, "posteditA"),
        ("en-de", ["refA", "refB", "refC"], "refB.refA", "refA.refB"),
        ("en-de", ["refA", "refB"], "all", "refA.refB"),
    ],
)
@pytest.mark.parametrize("jsonl", [False, True])
def test_the_files_have_the_folders_names(tmp_path, code, references, chosen, ending, jsonl):
    edition = Edition(tmp_path, code, jsonl).filled(references)
    export(edition, by="domain", reference=chosen)
    stem = f"adj_chrf-{ending}"
    assert set(loaded_strictly(edition)) == {f"{stem}.sys.score", f"{stem}.domain.score"}


def test_a_human_translation_scores_as_a_system_with_its_text_would(tmp_path):
    edition = Edition(tmp_path).filled(["refA", "refB"])
    edition.output("refB", OUTPUTS["fluent"])
    board = export(edition, ["chrf", "ter"], by="domain")
    assert {row.system for row in board.systems} == set(OUTPUTS)
    files = loaded_strictly(edition)
    for row in board.runs:
        scores = files[f"adj_{row.metric}-refA.domain.score"]
        assert scores[row.testset, row.system] == row.adjusted * (-1 if row.metric == "ter" else 1)
        assert scores[row.testset, "refB"] == pytest.approx(scores[row.testset, "fluent"])
    for metric in ("chrf", "ter"):
        scores = files[f"adj_{metric}-refA.sys.score"]
        assert scores["refB",] == pytest.approx(scores["fluent",])


def test_a_metric_of_the_source_alone_stays_so_and_scores_the_reference_too(tmp_path):
    edition = Edition(tmp_path).filled()
    levels = {"baseline": 1, "fluent": 2, "refA": 3}
    edition.scores("our-qe-src", {system: rising(level) for system, level in levels.items()})
    export(edition, "our-qe", by="domain")
    scores = loaded_strictly(edition)["adj_our-qe-src.sys.score"]
    assert scores["refA",] - scores["fluent",] == pytest.approx(1)


@pytest.mark.parametrize(("domains", "levels"), [(DOMAINS, 1), (["news"] * LINES, 2)])
def test_a_whole_edition_has_a_domain_file_only_if_it_is_one_domain(tmp_path, domains, levels):
    edition = Edition(tmp_path).filled(domains=domains)
    export(edition)
    assert len(loaded_strictly(edition)) == levels


def test_the_canarys_domain_repeats_the_overall_score(tmp_path):
    edition = Edition(tmp_path, canary=True).filled()
    board = export(edition, by="domain")
    scores = loaded_strictly(edition)["adj_chrf-refA.domain.score"]
    assert [scores["canary", row.system] for row in board.systems] == [
        row.adjusted for row in board.systems
    ]
    assert "overall score for the domain canary" in board.notes[-1]


def test_what_is_missing_or_unknown_is_named_and_never_made_up(tmp_path):
    edition = Edition(tmp_path).filled()
    only_news = [70.0 if domain == "news" else None for domain in DOMAINS]
    edition.scores("esa", {"fluent": only_news, "unlisted": rising(60)})
    said = " ".join(export(edition, "esa", by="domain").notes)
    assert {name: set(scores) for name, scores in exported(edition).items()} == {
        "adj_esa-refA.sys.score": {("fluent",)}
    }
    assert "leaves out unlisted" in said
    assert "has no score for baseline" in said
    assert "fluent has no score in social" in said


def test_an_earlier_domain_file_is_kept_and_named(tmp_path):
    edition = Edition(tmp_path).filled()
    export(edition, by="domain")
    assert "adj_chrf-refA.domain.score is from an earlier export" in export(edition).notes[-1]
    assert len(loaded_strictly(edition)) == 2


def test_a_system_with_a_space_in_its_name_is_left_out_with_a_note(tmp_path):
    edition = Edition(tmp_path).filled()
    edition.output("our system", OUTPUTS["fluent"])
    said = " ".join(export(edition, by="domain").notes)
    files = exported(edition)
    assert len(files) == 2
    assert {names[-1] for scores in files.values() for names in scores} == set(OUTPUTS)
    assert "leaves out our system, since mt-metrics-eval cannot read a name with a space" in said


def export_table(edition, rows, pair=None):
    """Each row is a system, a test set and a pair. The texts are the edition's."""
    code = edition.code
    texts = f"sources/{code}.txt,references/{code}.refA.txt,system-outputs/{code}"
    lines = [f"{system},{testset},{own},{texts}/{system}.txt" for system, testset, own in rows]
    edition.save("runs.csv", ["system,testset,pair,source,reference,hypothesis", *lines])
    board = leaderboard(read_runs(edition.folder / "runs.csv", pair), pair, "chrf")
    return save(board, export=edition.folder)


def test_a_table_of_one_test_set_gives_what_its_edition_loads(tmp_path):
    edition = Edition(tmp_path, "en-de_DE").filled()
    export_table(edition, [(system, "ours", "en-de_DE") for system in OUTPUTS])
    assert set(loaded_strictly(edition)) == {"adj_chrf-refA.sys.score"}


@pytest.mark.parametrize(
    ("column", "chosen", "expected"),
    [
        (["en-de_DE", "en-de_DE"], "en-de", "en-de_DE"),
        (["en-de", "en-de_DE"], None, "en-de_DE"),
        (["en-de", "en-de"], "en-de_CH", "en-de_CH"),
        (["en-de_DE", "en-de_DE"], "en-de_CH", "en-de_CH"),
        (["en-de_DE", "en-de_CH"], None, "en-de"),
    ],
)
def test_a_tables_pair_keeps_its_one_region(tmp_path, column, chosen, expected):
    rows = [(system, "ours", pair) for system, pair in zip(OUTPUTS, column, strict=True)]
    (path,) = export_table(Edition(tmp_path).filled(), rows, chosen)
    assert path.parent.name == expected


def test_published_scores_keep_each_pairs_region(tmp_path):
    rows = [f"ours,wmt22,{pair},chrf,60" for pair in ("en-de_DE", "en-cs_CZ")]
    Edition(tmp_path).save("runs.csv", ["system,testset,pair,metric,score", *rows])
    paths = save(leaderboard(read_runs(tmp_path / "runs.csv")), export=tmp_path)
    assert {path.parent.name for path in paths} == {"en-de_DE", "en-cs_CZ"}


def runs_by_domain():
    """Both systems on two test sets of one's own, which are named as an edition's domains."""
    whole = TestSet("whole", SOURCE, [REFERENCE], pair="en-de_DE")
    runs = []
    for domain in ("news", "social"):
        lines = [line for line, own in enumerate(DOMAINS) if own == domain]
        part = whole.part(domain, lines)
        runs += [Run(system, whole, text).part(part, lines) for system, text in OUTPUTS.items()]
    return runs


def test_several_test_sets_are_the_domains(tmp_path):
    edition = Edition(tmp_path, "en-de_DE").filled()
    board = leaderboard(runs_by_domain(), metrics="chrf")
    save(board, export=tmp_path)
    assert len(loaded_strictly(edition)) == 2
    assert "has the domains news and social" in board.notes[-1]


def test_test_sets_that_not_every_system_ran_give_no_domain_file(tmp_path):
    edition = Edition(tmp_path, "en-de_DE").filled()
    board = leaderboard(runs_by_domain()[:-1], metrics="chrf")
    save(board, export=tmp_path)
    assert set(loaded_strictly(edition)) == {"adj_chrf-refA.sys.score"}
    assert "fluent has no score in social" in board.notes[-1]


def test_two_editions_are_exported_with_a_note(tmp_path):
    folders = [Edition(tmp_path / name).filled().folder for name in ("one", "two")]
    board = leaderboard(read_runs(folders), metrics="chrf")
    save(board, export=tmp_path)
    assert set(exported(Edition(tmp_path))) == {"adj_chrf-refA.sys.score"}
    assert "spans more than one edition" in board.notes[-1]


def test_each_pair_goes_to_its_own_folder_also_from_a_pickled_board(tmp_path):
    editions = [Edition(tmp_path, code).filled(["refA", "refB"]) for code in ("en-de_DE", "de-en")]
    editions[1].text("sources/de-en", REFERENCE)
    for name in ("refA", "refB"):
        editions[1].reference(name, SOURCE)
    board = leaderboard(read_runs(tmp_path), metrics="chrf")
    save(pickle.loads(pickle.dumps(board)), export=tmp_path)
    assert [len(loaded_strictly(edition)) for edition in editions] == [1, 1]


@pytest.mark.parametrize(
    ("pair", "files", "expected"),
    [
        ("en-de_DE", ["test.ref.txt"], "en-de_DE/adj_chrf-ref"),
        ("eng_Latn-deu_Latn", ["test.posteditA.txt"], "en-de/adj_chrf-posteditA"),
        ("en-de", ["test.refB.txt", "test.refA.txt"], "en-de/adj_chrf-refA.refB"),
        ("en-de", ["test.de.txt"], "en-de/adj_chrf-refA"),
    ],
)
def test_own_files_are_named_after_the_pair_and_references(tmp_path, pair, files, expected):
    testset = TestSet("posts", SOURCE, [REFERENCE] * len(files), reference_names=files)
    board = leaderboard([Run("fluent", testset, OUTPUTS["fluent"])], pair, "chrf")
    assert save(board, export=tmp_path)[0] == tmp_path / f"metric-scores/{expected}.sys.score"


def test_exporting_twice_into_the_edition_gives_the_same(cli, tmp_path):
    edition = Edition(tmp_path).filled(["refA", "refB"])
    command = ["leaderboard", tmp_path, "--by", "domain", "-m", "chrf", "--export", tmp_path]
    first = cli(*command).stdout, loaded_strictly(edition)
    assert (cli(*command).stdout, loaded_strictly(edition)) == first
    assert len(first[1]) == 2


def test_no_input_is_overwritten_under_an_exports_name(tmp_path):
    Edition(tmp_path).filled()
    source, table = tmp_path / "sources/en-de.txt", tmp_path / "adj_a-refA.sys.score"
    link = tmp_path / "adj_b-refA.sys.score"
    table.write_text("system,testset\n", encoding="utf-8")
    link.symlink_to(source)
    for output in (source, table, link):
        with pytest.raises(InputError, match="is an input"):
            protect_inputs([output], [tmp_path, table])
