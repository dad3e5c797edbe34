"""The page in a real browser, from a local file."""

import datetime
import shutil
from dataclasses import replace
from importlib.util import find_spec

import pytest
from samples import demo_runs

from difficulty_metric import leaderboard, read_runs, save
from difficulty_metric.report.page import page as page_text
from difficulty_metric.report.rows import Change

HOSTILE = "</script><img src=x onerror=\"document.title='run'\">"
AWKWARD = [HOSTILE, "نظام (v2)", "百度翻译", "long" * 50]
SCORES = """pair,system,testset,metric,score
en-de,alpha,wmt22,chrf,66
en-de,alpha,wmt21,chrf,62.5
en-de,beta,wmt22,chrf,58
en-de,only-german,wmt20,chrf,40
en-cs,alpha,wmt22,chrf,64
en-cs,beta,wmt22,chrf,55
en-de,alpha,wmt22,bleu,38
en-de,beta,wmt22,bleu,30
en-cs,alpha,wmt22,bleu,35
en-cs,beta,wmt22,bleu,27"""


def board_of(table, folder, metrics=None):
    path = folder / "scores.csv"
    path.write_text(table, encoding="utf-8")
    return leaderboard(read_runs(path), metrics=metrics)


def long_board(count, folder):
    rows = [f"en-de,system-{n},wmt22,chrf,{70 - n / 10}" for n in range(count)]
    return board_of("\n".join([SCORES.partition("\n")[0], *rows]), folder)


@pytest.fixture(scope="module")
def two_pairs(tmp_path_factory):
    return board_of(SCORES, tmp_path_factory.mktemp("scores"), ["chrf", "bleu"])


@pytest.fixture(scope="module")
def browser(needs):
    path = needs(find_spec("playwright") and shutil.which("chromium"), "playwright and chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """visit(board) opens its page. The test fails if the page has an error or loads anything."""
    path, events = tmp_path / "page.html", []

    def opened(board, width=1280, script=True, address="", **options):
        save(board, html=path, **options)
        page = browser.new_page(
            viewport={"width": width, "height": 800}, java_script_enabled=script
        )
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.goto(path.as_uri() + address)
        return page

    yield opened
    assert [event for event in events if not event.startswith(("data:", path.as_uri()))] == []
    for context in browser.contexts:
        context.close()


def ranked(page):
    return page.locator(".ranking .system bdi:visible").all_inner_texts()


def cells(locator):
    return [row.locator("th, td").all_inner_texts() for row in locator.locator("tbody > tr").all()]


def open_system(page, name):
    page.get_by_role("button", name=name).click()
    return page.locator(".details table").all()


def follow(page, link, view):
    link.click()
    page.locator(f'[id="{view}"]').wait_for()


def test_the_overall_ranking_comes_first_with_raw_scores_and_test_sets(visit, two_pairs):
    page = visit(two_pairs, title="Our board", date="Week 2")
    best = two_pairs.overall[0]
    interval = f"{best.low:.1f} to {best.high:.1f}"
    row = ["1", "alpha", f"{best.adjusted:.1f}", interval, "", "64.1", "wmt21 and wmt22"]
    assert cells(page.locator(".ranking:visible"))[0] == row
    assert ranked(page) == ["alpha", "beta"]
    assert page.title() == "Our board"
    text = page.inner_text("body")
    assert "Week 2" in text and "Holm" in text and "have 1 more" in text
    assert two_pairs.signatures["chrf"] in text


def test_the_date_is_today_unless_it_is_given_or_left_out(two_pairs):
    year = f">{datetime.date.today().year}-"
    assert year in page_text(two_pairs)
    assert year not in page_text(two_pairs, date="")


def test_the_command_takes_a_title_and_a_date(cli, sample):
    options = ["--html", "page.html", "--title", "R&D", "--date", "May 2026"]
    cli("leaderboard", "published.csv", "-l", "en-de", *options, cwd=sample)
    text = (sample / "page.html").read_text(encoding="utf-8")
    assert "<title>R&amp;D</title>" in text and "May 2026" in text


def test_uncorrected_ranks_are_said_to_be_so(two_pairs):
    assert "not corrected for multiple" not in page_text(two_pairs)
    assert "not corrected for multiple" in page_text(replace(two_pairs, correction="none"))


def test_each_pair_and_metric_has_a_view_with_an_address(visit, two_pairs):
    page = visit(two_pairs)
    page.get_by_label("Language pair").select_option("en-de")
    assert ranked(page) == ["alpha", "beta", "only-german"]
    follow(page, page.get_by_role("link", name="bleu"), "en-de/bleu")
    assert ranked(page) == ["alpha", "beta"]
    page.go_back()
    page.locator('[id="en-de/chrf"]').wait_for()
    linked = visit(two_pairs, address="#en-cs/bleu")
    assert linked.locator(".ranking td.raw:visible").all_inner_texts() == ["35.0", "27.0"]


@pytest.mark.parametrize(
    ("query", "systems", "pairs"),
    [
        ("BETA", ["beta"], ["en-de", "en-cs"]),
        ("only-", [], ["en-de"]),
        ("wmt21", ["alpha"], ["en-de"]),
        ("czech", [], ["en-cs"]),
    ],
)
def test_search_finds_systems_test_sets_and_languages(visit, two_pairs, query, systems, pairs):
    page = visit(two_pairs)
    page.get_by_role("searchbox").fill(query)
    assert ranked(page) == systems
    assert sorted(page.locator("#pairs b:visible").all_inner_texts()) == sorted(pairs)


def test_a_system_opens_to_its_runs_and_to_comparisons_with_the_direct_result(visit, two_pairs):
    page = visit(two_pairs, address="#en-de/chrf")
    runs, comparisons = open_system(page, "beta")
    assert [row[:2] for row in cells(runs)] == [["wmt22", "58.0"]]
    ahead = next(c for c in two_pairs.by_pair["en-de"].comparisons if c.metric == "chrf")
    with_alpha, with_other = cells(comparisons)
    interval = f"{-ahead.high:.1f} to {-ahead.low:.1f}"
    assert with_alpha[:4] == ["alpha", "worse", f"{-ahead.difference:.1f}", interval]
    assert with_alpha[5:7] == ["-8.0", f"{-ahead.direct.high:.1f} to {-ahead.direct.low:.1f}"]
    assert [with_other[0], with_other[1], with_other[5]] == ["only-german", "better", "-"]


def test_overall_a_system_opens_to_its_runs_in_each_pair(visit, two_pairs):
    page = visit(two_pairs)
    runs, _ = open_system(page, "alpha")
    by_pair = {row[0]: row[-1] for row in cells(runs)}
    assert "62.5" in by_pair["en-de"] and "66.0" in by_pair["en-de"] and "64.0" in by_pair["en-cs"]
    follow(page, runs.get_by_role("link", name="en-cs"), "en-cs/chrf")


def test_only_a_difference_that_survives_the_correction_is_marked(visit, two_pairs):
    board = two_pairs.by_pair["en-cs"]
    weakened = [replace(comparison, p_corrected=0.2) for comparison in board.comparisons]
    for own, marks in [(board, 2), (replace(board, comparisons=weakened), 0)]:
        page = visit(own)
        page.locator(".current").get_by_text("Pairwise comparisons").click()
        assert page.locator(".matrix :is(.better, .worse)").count() == marks
        assert page.locator(".matrix small").all_inner_texts() == ["+9.0", "-9.0"]


def test_sorting_and_opening_work_by_keyboard(visit, two_pairs):
    page = visit(two_pairs, address="#en-de/chrf")
    page.get_by_role("button", name="beta").press("Enter")
    assert page.locator(".details").is_visible()
    page.locator(".ranking > thead").get_by_role("button", name="Adjusted").press("Space")
    assert ranked(page) == ["only-german", "beta", "alpha"]
    page.keyboard.press("Enter")
    assert ranked(page) == ["alpha", "beta", "only-german"]


def test_without_a_script_links_lead_to_each_view(visit, two_pairs):
    page = visit(two_pairs, script=False)
    assert ranked(page) == ["alpha", "beta"]
    assert not page.locator("#search").is_visible()
    follow(page, page.locator('#pairs [href="#en-de/chrf"]'), "en-de/chrf")
    assert ranked(page) == ["alpha", "beta", "only-german"]


def test_changes_are_shown_and_notes_are_folded(visit, two_pairs):
    where = {"pair": "overall", "metric": "chrf"}
    changes = [
        Change(kind="pair", pair="en-cs", metric="chrf", message="en-cs is new."),
        Change(kind="system", system="alpha", message="alpha is <new>.", **where),
        Change(kind="rank", system="beta", old_rank=1, new_rank=2, message="beta fell.", **where),
    ]
    page = visit(replace(two_pairs, changes=changes, notes=["Check line 3."]))
    assert page.locator(".badge:visible").all_inner_texts() == ["new", "was 1"]
    text = page.inner_text("body")
    assert "alpha is <new>." in text and "beta fell." in text and "Check line 3." not in text
    assert "en-cs is new." in text
    page.get_by_text("Notes for the board's owner").click()
    assert "Check line 3." in page.inner_text("body")
    assert "What is new" not in page_text(two_pairs)


@pytest.fixture(scope="module")
def awkward():
    runs = demo_runs()
    runs.append(replace(runs[0]))
    for run, number in zip(runs, [0, 1, 1, 2, 3], strict=True):
        run.system = AWKWARD[number]
        run.testset.name = HOSTILE if run.testset is runs[0].testset else "新闻"
    return leaderboard(runs, "en-de", "chrf", posteditese=True)


@pytest.mark.parametrize("width", [1280, 380])
def test_names_stay_text_and_the_page_fits_with_everything_open(visit, awkward, width):
    page = visit(awkward, width, title=HOSTILE)
    assert sorted(ranked(page)) == sorted(AWKWARD)
    for control in page.locator("summary, [aria-expanded]").all():
        control.click()
    assert page.locator(".details").count() == len(AWKWARD)
    assert page.locator("img").count() == 0
    assert page.title() == HOSTILE
    assert page.locator("#posteditese .dot:visible").count() > 0
    assert page.locator(".testsets td .spread:visible").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_dot_lies_at_its_score_on_the_axis(visit, two_pairs):
    def middle(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2

    page = visit(two_pairs, address="#en-de/chrf")
    ranking = page.locator(".ranking:visible")
    raw_of_last = ranking.locator(".ring").last
    assert middle(raw_of_last) == pytest.approx(
        middle(ranking.get_by_text("40", exact=True)), abs=1
    )


def test_a_long_ranking_starts_short_and_search_reaches_all_of_it(visit, tmp_path):
    page = visit(long_board(120, tmp_path))
    assert len(ranked(page)) == 100
    page.get_by_role("searchbox").fill("system-119")
    _, comparisons = open_system(page, "system-119")
    others = comparisons.locator("bdi").all_inner_texts()
    assert others == ["system-0", *(f"system-{n}" for n in range(87, 119))]
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="Show all 120 systems").click()
    assert len(ranked(page)) == 120


def test_the_page_grows_with_the_systems_and_not_with_their_square(tmp_path):
    small, large = (len(page_text(long_board(count, tmp_path))) for count in (100, 300))
    assert large < 3.3 * small
