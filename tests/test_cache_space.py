"""The cache's limit, and the command that shows and clears it."""

import json
import os

import numpy as np
import pytest

from difficulty_metric import InputError, cache_space
from difficulty_metric.cache_space import computed_entries
from difficulty_metric.storage import load_cached, save_cached

HASH = "0123456789abcdef" * 2
TEN_KILOBYTES = np.zeros(1250)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def others(folder, write):
    """Files that are not ours, with names and places that are close to ours."""
    names = ["notes.txt", f"statistics/{HASH}.npz", f"models/{HASH[::-1]}/a", "pipelines/mine/a"]
    paths = [write(f"cache/{name}", ["x" * 200_000]) for name in [*names, "conda/a"]]
    link = folder / "statistics" / f"{HASH}{cache_space.ENTRY_SUFFIX}"
    link.symlink_to(paths[0])
    return [*paths, link]


@pytest.fixture
def models(write):
    names = [f"models/{HASH}/original/config.json", "pipelines/en_core_web_sm-3.8.0/meta.json"]
    return [write(f"cache/{name}", ["x" * 200_000]) for name in names]


def test_the_entries_used_longest_ago_go_first_and_nothing_else_does(
    folder, others, models, monkeypatch
):
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE_LIMIT", "0.1")
    for number in range(30):
        for entry in computed_entries(folder):
            os.utime(entry.path, (entry.last_used - 10,) * 2)
        load_cached("statistics", "0")
        save_cached("statistics", str(number), TEN_KILOBYTES)
    kept = [n for n in range(30) if load_cached("statistics", str(n)) is not None]
    assert kept == [0, *range(23, 30)]
    assert all(path.exists() for path in [*others, *models])


def test_the_folder_is_seldom_listed_and_still_keeps_to_its_limit(folder, monkeypatch):
    listings = []
    monkeypatch.setattr(
        cache_space, "computed_entries", lambda own: listings.append(own) or computed_entries(own)
    )
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE_LIMIT", "4")
    for number in range(700):
        save_cached("statistics", str(number), TEN_KILOBYTES)
    assert len(listings) < 150
    assert 3e6 < sum(entry.size for entry in computed_entries(folder)) < 5e6


def test_a_limit_of_zero_stores_nothing_and_a_bad_one_is_named(folder, monkeypatch):
    monkeypatch.setenv("DIFFICULTY_METRIC_CACHE_LIMIT", "0")
    save_cached("statistics", "key", TEN_KILOBYTES)
    assert not folder.exists()
    for bad in ["2 GB", "-1", "nan", "inf"]:
        monkeypatch.setenv("DIFFICULTY_METRIC_CACHE_LIMIT", bad)
        with pytest.raises(InputError, match="number of megabytes"):
            save_cached("statistics", "key", TEN_KILOBYTES)


def test_the_command_clears_only_what_is_ours_and_models_only_if_asked(cli, others, models):
    def kinds(*flags):
        listed = json.loads(cli("cache", "-f", "json", *flags).stdout)["kinds"]
        return {row["kind"]: row["entries"] for row in listed}

    save_cached("statistics", "key", TEN_KILOBYTES)
    assert kinds() == {"statistics": 1, "models": 1, "pipelines": 1}
    cli("cache", "--models", status=2)
    assert kinds("--clear") == {"models": 1, "pipelines": 1}
    assert kinds("--clear", "--models") == {}
    assert not any(path.exists() for path in models)
    assert all(path.exists() for path in others)


def test_a_cache_that_does_not_exist_yet_is_shown_as_empty(cli, folder):
    assert "0.0 MB of 2,000 MB" in cli("cache").stdout
    assert not folder.exists()
