"""The page of `trace`, in a real browser. These skip unless Chromium is on PATH."""

import json

import pytest

from support.repo import Repo

README = """# Results

See https://example.org/v2/0.8731 first: <img src=x onerror=alert(1)> accuracy is **87.31%** on `<b>dev</b>`.

| Model | Accuracy | F1 |
|---|---|---|
| alpha | 0.8731 | 0.7642 |
| beta | 0.6518 | 0.5927 |
| gamma | 0.4476 | 0.3389 |

- It passes 9/15 (70%) of the probes.
  - 延迟的份额（全角）是 １２.３４％。

```
alpha f1   0.7642 </script>
```
"""
PAPER = r"""\documentclass{article}\begin{document}\section{Results}\input{table}\end{document}"""
TABLE = r"""\begin{table}\caption{Scores}\begin{tabular}{lcc}
Model & Accuracy & F1 \\ alpha & \textbf{0.8731} & 0.7642 \\ gamma & 0.4476 & 0.3389 \\
\end{tabular}\end{table}"""


def results(beta):
    rows = {"alpha": (0.8731, 0.7642), "beta": (beta, 0.5927), "gamma": (0.4476, 0.3389)}
    return json.dumps({name: {"accuracy": a, "f1": f, "<i>": 1} for name, (a, f) in rows.items()})


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("page") / "project")
    files = {"README.md": README, "A/paper.tex": PAPER, "A/table.tex": TABLE, "LICENSE.md": "Free.\n"}
    for name, text in {**files, "results.json": results(0.6518), "<u>.docx": "damaged"}.items():
        repo.write(name, text)
    repo.first = repo.commit("<b>First</b> results")
    repo.write("results.json", results(0.7013))
    repo.commit("Better beta")
    for lang in ("en", "zh"):
        repo.found = repo.cli("trace", "--json", "--lang", lang, "-o", f"../{lang}.html", code=1).json
    return repo


def address(repo, lang="en"):
    return (repo.path.parent / f"{lang}.html").as_uri()


def test_every_number_is_marked_where_it_stands_and_the_words_stay_text(page, traced):
    page.goto(address(traced))
    marked = page.locator(".n").all_text_contents()
    assert sorted(marked) == sorted(
        n["text"].replace("12.34%", "１２.３４％") for n in traced.found["numbers"]
    )
    paper = page.locator("article:visible")
    assert paper.get_by_role("heading").all_inner_texts() == ["README.md", "Results"]
    first = paper.locator("p.body").first
    assert "https://example.org/v2/0.8731 first" in first.inner_text()
    assert first.locator(".n").all_inner_texts() == ["87.31%"]
    assert first.locator("code").inner_text() == "<b>dev</b>"
    assert "（全角）" in paper.locator("li[aria-level='2']").inner_text()
    assert paper.locator(".listing").inner_text().strip() == "alpha f1   0.7642 </script>"
    assert page.locator("img, u").count() == 0


def test_a_click_shows_the_source_and_the_last_true_commit(page, traced):
    page.goto(address(traced))
    page.get_by_role("button", name="0.6518, stale").click()
    card = page.locator(":popover-open").inner_text()
    for fact in ("results.json", "/beta/accuracy", "0.7013", traced.first[:7], "<b>First</b>", "Evidence"):
        assert fact in card
    page.keyboard.press("Escape")
    assert page.locator(":popover-open").count() == 0


def test_findings_stand_at_their_places_and_keys_step_through_them(page, traced):
    page.goto(address(traced))
    assert "stale-number" in page.locator("tr:has-text('0.5927') + tr").first.inner_text()
    assert "wrong-percentage" in page.locator("li:has-text('probes') .finding").inner_text()
    for key, code in (("n", "stale-number"), ("n", "wrong-percentage"), ("p", "stale-number")):
        page.keyboard.press(key)
        assert code in page.locator(":focus").inner_text()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert "/beta/f1" in page.locator(":popover-open").inner_text()


def test_the_worst_document_is_first_and_the_rest_are_a_click_away(page, traced):
    page.goto(address(traced))
    assert page.locator("nav .path").all_inner_texts() == ["README.md", "A/paper.tex"]
    assert "no results in them: 1" in page.locator("nav").inner_text()
    page.get_by_role("link", name="A/paper.tex").click()
    assert page.locator("article:visible .caption").inner_text() == "Scores"
    assert page.locator("article:visible td .n.current").count() == 4
    page.get_by_role("link", name="Not read").click()
    assert "<u>.docx" in page.locator("article:visible").inner_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_in_chinese_and_no_status_is_only_a_colour(page, traced, scheme):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme=scheme)
    page.goto(address(traced, "zh"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.get_by_role("button", name="0.6518, 已过时").is_visible()
    signs = "(all) => all.map((n) => [n.classList[1], getComputedStyle(n, '::after').content])"
    assert dict(page.locator(".n").evaluate_all(signs)) == {
        "current": '"✓"',
        "stale": '"!"',
        "untraced": '"?"',
    }


def test_the_page_is_never_written_over_a_document(traced):
    traced.write("../own.html", "<p>Mine</p>")
    assert "did not write this file" in traced.cli("trace", "-o", "../own.html", code=2).text
    assert "End the name in .html" in traced.cli("trace", "-o", "README.md", code=2).text
    assert traced.read("README.md") == README


def test_a_page_in_the_repository_is_not_traced_itself(traced, tmp_path):
    repo = traced.clone(tmp_path / "clone")
    repo.cli("trace", "-o", "page.html", code=1)
    first = repo.read("page.html")
    repo.cli("trace", "-o", "page.html", code=1)
    assert repo.read("page.html") == first
