"""The HTML report in a real browser. These skip unless Chromium is on PATH."""

import pytest

from support.published import awkward, imported
from support.repo import Repo

STICKING_OUT = """() => [...document.querySelectorAll("html, main *")]
    .filter((node) => node.getBoundingClientRect().right > innerWidth + 0.5
        || node.matches("html, .scroll, pre") && node.scrollWidth > node.clientWidth)
    .map((node) => node.outerHTML.slice(0, 120))"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    project = Repo.create(tmp_path_factory.mktemp("browser") / "project")
    cases = [f"case-{number:04}" for number in range(2000)]
    strata = {case: "偶数" if number % 2 == 0 else "odd" for number, case in enumerate(cases)}
    for wrong, model in ((20, "m1"), (2, "m2")):
        awkward(project, wrong=wrong)
        awkward(project, "refused", model=model)
        imported(
            project,
            "many",
            {case: n % 100 != 0 and n != wrong for n, case in enumerate(cases)},
            strata=strata,
        )
        project.commit()
    for lang in ("en", "zh"):
        project.cli("report", "--base", "HEAD~", "--lang", lang, "-o", f"{lang}.html")
    return {lang: (project.path / f"{lang}.html").as_uri() for lang in ("en", "zh")}


def test_the_cases_can_be_filtered(page, reports):
    page.goto(reports["en"])
    cases = page.locator("#track-many .cases")
    ids, count = cases.locator("tbody th"), cases.locator("output")
    assert count.inner_text() == "Showing 10 of 2000"
    assert ids.first.inner_text() == "case-0002"

    cases.get_by_label("result").select_option(label="failed (21)")
    cases.get_by_role("button").click()
    assert ids.count() == 21
    assert cases.get_by_role("button").is_hidden()
    cases.get_by_role("searchbox").fill("CASE-19")
    assert ids.all_inner_texts() == ["case-1900"]
    cases.get_by_label("stratum").select_option(label="odd (1000)")
    assert count.inner_text() == "Showing 0 of 0"

    page.locator("#track-awkward").get_by_role("searchbox").fill("<img")
    assert page.locator("#track-awkward .cases tbody th").first.inner_text() == "</script><img src=x> 0"


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_nothing_overflows_on_a_phone(page, reports, lang):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(reports[lang])
    page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true")
    assert page.evaluate(STICKING_OUT) == []


def test_on_paper_every_table_is_unfolded_and_fits(page, reports):
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 within the margins
    page.emulate_media(media="print")
    page.goto(reports["en"])
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details table").last.is_visible()
    assert page.locator(".filters").first.is_hidden()
    assert page.evaluate(STICKING_OUT) == []


def test_without_scripts_the_first_cases_are_still_listed(browser, reports):
    page = browser.new_page(java_script_enabled=False, offline=True)
    page.goto(reports["zh"])
    assert page.locator("#track-many .cases tbody tr").count() == 10
    assert page.locator(".filters").first.is_hidden()
