import pytest
from translators import Job

from difficulty_metric import Run, TestSet, leaderboard
from difficulty_metric.posteditese.links import Favour, link_groups


@pytest.mark.parametrize(
    ("favours", "groups"),
    [
        ([Favour(0.3, 0.03, True), Favour(0.0, 0.03)], [1, 0]),
        ([Favour(0.3, 0.03, True), Favour(0.25, 0.03, True)], [0, 0]),
        ([Favour(0.5, 0.03, True), Favour(0.15, 0.03, True), Favour()], [2, 1, 0]),
        ([Favour(0.09, 0.03, True), Favour(0.05, 0.03)], [0, 0]),
        ([Favour(0.3, 0.2, True), Favour(0.1, 0.2)], [0, 0]),
        ([Favour(0.02, 0.01), Favour(-0.3, 0.01)], [0, 0]),
    ],
    ids=["one suspect", "alike", "unequal", "either side of the limit", "unclear", "no suspect"],
)
def test_only_a_clear_and_large_difference_parts_a_suspects_runs(favours, groups):
    assert link_groups(favours) == groups


def board_of(rates, rivals):
    """An anchor on two test sets, whose references edit it at these rates; None is from scratch."""
    runs = []
    for seed, rate in enumerate(rates):
        job = Job(200, seed)
        anchor = job.translation()
        reference = job.translation() if rate is None else job.edited(anchor, rate)
        testset = TestSet(f"set {seed}", job.source, [reference])
        outputs = {"anchor": anchor} | job.engines(f"{rival}{seed}" for rival in rivals)
        runs += [Run(system, testset, output) for system, output in outputs.items()]
    return leaderboard(runs, "en-sw", "chrf", atlas="none")


@pytest.mark.parametrize(
    ("rates", "rivals", "links"),
    [
        ((0.1, 0.1), "ab", True),
        ((0.1, None), "ab", False),
        ((0.02, 0.25), "ab", False),
        ((0.1, None), "", True),
        ((0.0, None), "", False),
    ],
    ids=["edited alike", "one edited", "edited unequally", "no rival to tell by", "a copy"],
)
def test_a_suspect_links_the_test_sets_that_favour_it_alike(rates, rivals, links):
    board = board_of(rates, rivals)
    assert ("anchor", "set 0") in {(s["system"], s["testset"]) for s in board.suspect_references}
    assert ("anchor" in board.signatures["chrf"]) == links
    assert any("links it only" in note for note in board.notes) != links


def test_a_leaderboard_says_what_the_audit_found_of_every_reference():
    board = board_of((0.1, None), "ab")
    audits = board.to_dict()["audits"]
    assert [(a["testset"], a["verdict"]) for a in audits] == [
        ("set 0", "post-edited"),
        ("set 1", "no sign"),
    ]
    assert audits[0]["message"] in board.notes
    assert "Reference audit: no sign of post-editing for set 1." in board.notes
