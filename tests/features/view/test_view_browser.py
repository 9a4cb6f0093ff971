"""The viewer and a report's case pages in a real browser. These skip unless Chromium is on PATH."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from evalcite import Project
from support.viewing import MARKUP, help_desk

expect = pytest.importorskip("playwright.sync_api").expect

STICKING_OUT = """() => [...document.querySelectorAll("html, body *")]
    .filter((node) => node.checkVisibility() && node.getBoundingClientRect().right > innerWidth + 0.5
        || node.matches("html, .scroll, pre") && node.scrollWidth > node.clientWidth)
    .map((node) => node.outerHTML.slice(0, 120))"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with ThreadPoolExecutor() as pool:  # Playwright has an event loop running in this thread.
        project = pool.submit(help_desk, tmp_path_factory.mktemp("browser") / "desk").result()
    assert "Share it only" in project.cli("report", "--base", "HEAD", "--replies", "-o", "../with.html").text
    project.cli("report", "--base", "HEAD", "-o", "../without.html")
    return project


@pytest.fixture
def tab(browser, desk):
    """It must ask for nothing but the viewer, and complain of nothing."""
    with Project(desk.path).view(port=0) as viewer:
        found = browser.new_page(base_url=viewer.url, permissions=["clipboard-read", "clipboard-write"])
        events = []
        found.on("request", lambda request: request.url.startswith(viewer.url) or events.append(request.url))
        found.on("console", lambda message: events.append((message.text, message.location["url"])))
        found.on("pageerror", lambda error: events.append(str(error)))
        yield found
        found.close()
    assert events == []


def go(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)


def test_cite_a_figure_and_see_a_new_commit(tab, desk):
    tab.goto("/")
    expect(tab.locator(".history .point")).to_have_count(2)
    for key in ("j", "Tab", "Enter", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#cite output")).to_contain_text("Copied")
    assert tab.evaluate("navigator.clipboard.readText()") == desk.cli("cite", "offline", "pass").out.strip()
    tab.keyboard.press("Escape")

    go(tab, "t")
    tab.goto("/history?track=offline")
    with tab.expect_navigation():
        desk.git("commit", "--amend", "-m", "Reworded")
    expect(tab.locator(".runs")).to_contain_text("Reworded")
    tab.get_by_role("button", name="Compare").click()
    expect(tab.locator(".verdict h2")).to_have_text("pass: inconclusive")


def test_find_a_broken_case_compare_its_replies_and_label_it_by_keyboard_alone(tab, desk):
    tab.goto("/")
    tab.keyboard.press("j")
    for key in ("Enter", "c", "b"):
        go(tab, key)
    expect(tab.locator(".listed b")).to_have_text(["c02", "c03", "c06"])
    tab.keyboard.press("/")
    tab.keyboard.type("sick leave")
    expect(tab.locator(".listed b")).to_have_text(["c02"])
    tab.reload()
    expect(tab.locator(".listed b")).to_have_text(["c02"])
    tab.keyboard.press("/")
    tab.keyboard.press("Control+a")
    tab.keyboard.press("Delete")
    tab.keyboard.press("Enter")
    expect(tab.locator(".listed a").first).to_be_focused()
    go(tab, "Enter")

    expect(tab.locator(".base del")).to_have_text(["15", "annual"])
    expect(tab.locator(".head ins")).to_have_text(["10", "sick"])
    expect(tab.locator(".base .gold")).to_contain_text("Staff have 15 days")
    expect(tab.locator(".head .missed")).to_contain_text("hr_01")
    expect(tab.get_by_text("Was it ten?")).to_be_hidden()
    tab.keyboard.press("o")
    expect(tab.get_by_text("Was it ten?")).to_be_visible()
    go(tab, "j")
    expect(tab.locator(".head .checks")).to_contain_text("It dodges the question.")
    for _ in range(2):
        tab.keyboard.press("d")
    expect(tab.locator(".current")).to_have_text("实习生")
    expect(tab.locator(".current")).to_be_in_viewport()

    go(tab, "e")
    assert "dodges" not in tab.content()
    go(tab, "0")
    expect(tab.locator(".dock")).to_contain_text("Saved: 0")
    go(tab, "u")
    go(tab, "j")
    expect(tab.locator(".head .message h5")).to_have_text(["user", "assistant", "tool", "assistant"])
    expect(tab.locator(".head ins")).to_have_text(["travel", "12"])
    go(tab, "u")
    expect(tab.locator("[data-item=c06]")).to_be_focused()

    go(tab, "l")
    drawn = tab.locator("main h2").inner_text()
    go(tab, "1")
    go(tab, "u")
    tab.keyboard.press(".")
    tab.keyboard.type("0.5")
    go(tab, "Enter")
    [file] = (desk.path / "labels/offline/good").iterdir()
    labels = map(json.loads, file.read_text().splitlines())
    assert [(each["case"], each["label"], each.get("picked")) for each in labels] == [
        ("c03", 0, True),
        (drawn, 1, None),
        (drawn, 0.5, None),
    ]


def test_replies_stay_text_and_nothing_overflows_on_a_phone(tab):
    tab.set_viewport_size({"width": 360, "height": 700})
    views = ["tracks?", "figures?", "history?", "compare?", "cases?", "label?case=c03", "case?case=c03"]
    for number, view in enumerate([*views, "case?case=c06", "case?case=c08"]):
        tab.goto(f"/{view}&track=offline&base=HEAD&lang={('en', 'zh')[number % 2]}")
        tab.keyboard.press("o")
        assert tab.evaluate(STICKING_OUT) == []
    expect(tab.locator(".head .message")).to_have_text(f"15 {MARKUP}")


def test_a_report_holds_the_same_case_pages(page, desk):
    assert "sick" not in desk.read("../without.html")
    assert ".html" in desk.cli("report", "--replies", "-o", "report.md", code=2).text
    page.goto((desk.path.parent / "with.html").as_uri())
    page.get_by_role("link", name="c02").click()
    expect(page.locator("dialog ins")).to_have_text(["10", "sick"])
    page.keyboard.press("j")
    expect(page.locator("dialog h2")).to_have_text("c03")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    page.wait_for_url("**/with.html#/")
    page.evaluate("location.hash = 'track=offline&case=c08'")
    expect(page.locator("dialog .head .message")).to_have_text(f"15 {MARKUP}")
