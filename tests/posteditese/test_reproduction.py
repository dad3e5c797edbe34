import csv
import json

import numpy as np
import pytest

from difficulty_metric import measure_posteditese
from difficulty_metric.features.tags import Tokens
from difficulty_metric.inputs.reading import read_lines
from difficulty_metric.jackknife import group_segments
from difficulty_metric.posteditese.density import lexical_density
from difficulty_metric.posteditese.variety import type_token_ratio

SIZES = {"ms.zh-en": 29_000, "iwslt.en-de": 10_000, "iwslt.en-fr": 12_000}


def published(folder):
    rows = csv.DictReader(
        (folder / "published.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    )
    return {row["version"]: row for row in rows}


@pytest.mark.parametrize("name", SIZES)
def test_torals_tokens_and_tags_give_his_figures(shared, name):
    folder = shared("posteditese") / name
    for version, his in published(folder).items():
        words, tags = (
            list(map(str.split, read_lines(folder / f"{version}.{kind}")))
            for kind in ("tok", "pos")
        )
        groups = group_segments(len(words))
        variety = type_token_ratio(Tokens.of_words(words), SIZES[name], groups)[0]
        assert variety == pytest.approx(float(his["type_token_ratio"]), abs=0.002)
        density = lexical_density(Tokens.of_tags(tags), groups)[0]
        assert density == pytest.approx(float(his["lexical_density"]), abs=0.0001)


@pytest.mark.parametrize("name", SIZES)
def test_plain_text_orders_human_above_post_edited_above_machine(shared, name):
    folder = shared("posteditese") / name
    texts = {version: read_lines(folder / f"{version}.txt") for version in published(folder)}
    result = measure_posteditese(read_lines(folder / "src.txt"), texts, name[-5:])
    for key in ("type_token_ratio", "rarefied_type_token_ratio", "perplexity_difference"):
        human, edited, machine = (
            np.mean([t.indicators[key].value for t in result.texts if t.name.startswith(kind)])
            for kind in ("ht", "pe", ("nmt", "smt"))
        )
        assert human > edited > machine


def test_the_command_names_a_suspect_by_its_path(shared, cli):
    texts = ["nmt1.txt", "nmt2.txt", "smt1.txt", "smt2.txt", "pesmt1.txt"]
    arguments = ["-s", "src.txt", "-t", *texts, "-r", "pesmt1.txt", "-l", "en-fr", "-f", "json"]
    done = cli("posteditese", *arguments, cwd=shared("posteditese") / "iwslt.en-fr")
    (suspect,) = json.loads(done.stdout)["suspect_references"]
    assert (suspect["reference"], suspect["system"]) == ("pesmt1.txt", "smt1.txt")
    assert "looks post-edited" in done.stderr
