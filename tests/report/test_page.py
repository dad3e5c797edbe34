"""The page in a real browser."""

import shutil
from importlib.util import find_spec

import pytest
from samples import demo_runs

from difficulty_metric import leaderboard, save

HOSTILE = "<img src=x onerror=\"document.title='run'\"></script>"


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_is_self_contained_sortable_and_fits(needs, tmp_path, width):
    browser = needs(find_spec("playwright") and shutil.which("chromium"), "playwright and chromium")
    from playwright.sync_api import sync_playwright

    runs = demo_runs()
    runs[0].system = HOSTILE
    (path,) = save(
        leaderboard(runs, "en-de", "chrf", posteditese=True), html=tmp_path / "page.html"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        events = []
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", events.append)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())

        def order():
            return page.locator(".systems tbody td:nth-child(2)").all_inner_texts()

        assert order() == ["fluent", "baseline", HOSTILE]
        page.locator(".systems").get_by_role("button", name="Adjusted").click()
        assert order() == [HOSTILE, "baseline", "fluent"]
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 4
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".matrix .ahead").count() == page.locator(".matrix .behind").count() > 0
        assert "calibration:" in page.locator("#signatures").inner_text()
        assert page.title() == "Adjusted leaderboard, en-de"
        assert [event for event in events if not str(event).startswith("data:")] == [path.as_uri()]
