import pytest
from samples import demo

from difficulty_metric import leaderboard, read_runs
from difficulty_metric.commands.read_runs import read_runs_and_paths
from difficulty_metric.inputs.editions import is_human


@pytest.mark.parametrize(
    "name",
    ["ref", "refA", "refb", "ref-C", "refstud", "HUMAN", "Human-B.0", "synthetic_ref", "Reference"],
)
def test_wmts_names_for_human_translations_are_known(name):
    assert is_human(name)


def edition(write, name):
    write(f"{name}/references/en-de.posteditA.txt", demo("posts.de"))
    return write(f"{name}/sources/en-de.txt", demo("posts.en")).parents[1]


def test_only_human_translations_are_left_out_of_a_folder(write):
    folder = edition(write, "ours")
    systems = ["humanoid", "refined-v2", "reformer"]
    names = [*systems, "posteditA", "refB"]
    for name in names:
        write(f"ours/system-outputs/en-de/{name}.txt", demo("posts.fluent"))
    write("ours/human-scores/en-de.da.seg.score", [f"{n} 70" for n in names for _ in range(30)])
    runs = read_runs(folder, "en-de")
    assert [run.system for run in runs] == systems * 2
    assert leaderboard(runs, "en-de", "chrf").references == {"chrf": "posteditA"}


@pytest.mark.parametrize(
    ("name", "wanted", "model"),
    [
        ("wmt20", None, "comet-20"),
        ("wmt20", ["COMET"], "comet-20"),
        ("wmt20", ["comet-20"], "comet-20"),
        ("wmt23", None, "comet-22"),
    ],
)
def test_an_editions_comet_is_the_model_of_its_year(write, name, wanted, model):
    folder = edition(write, name)
    scores = [f"alpha {0.5 + n / 100}" for n in range(30)]
    write(f"{name}/metric-scores/en-de/COMET-posteditA.seg.score", scores)
    runs = read_runs_and_paths(folder, "en-de", metrics=wanted).runs
    (signature,) = leaderboard(runs, "en-de", wanted).signatures.values()
    assert signature.startswith(f"{model}|")
