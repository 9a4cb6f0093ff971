import shlex

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import evalcite
from evalcite.execution.responses import responses_behind
from evalcite.output.blocks import Fold, Quote, Text
from evalcite.output.comment_size import MOST_BYTES, fitted
from evalcite.output.terminal import Terminal
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WorkTree
from support.project import numbered_cases

AWKWARD = (
    "ok? \x1b[2J</pre><script>x</script>\r\n\n```\n::error::no\n# 99% [a](b) @you [^1]\n\n</details> \ud800"
)


def offered(result):
    """The words of the last `--case` command in the output, without `evalcite`."""
    line = [line for line in result.out.splitlines() if "evalcite " in line and "--case" in line][-1]
    return shlex.split(line.partition("evalcite ")[2])


def commit_with_replies(project):
    """Without DVC, git has to keep them."""
    project.git("add", "--force", "results")
    project.commit()


def test_replies_at_every_kind_of_side(project, tmp_path):
    project.set_replies({"c01": "ok c01, within 12 days", "m2/c02": "from the experiment"})
    project.with_dvc().dvc("remote", "add", "-d", "store", tmp_path / "store")
    project.cli("run")
    project.commit()
    first = project.cli("show", "--json").json["tracks"]["offline"]["run"]
    project.dvc("exp", "run", "--temp", "-S", "model=m2", "--name", "other")
    project.set_replies({"c01": "no c01, within 15 days"})
    project.cli("run")
    project.take_calls()

    def text(repo, side, case="c01", *options):
        shown = repo.cli("show", side, "--case", case, "--json", *options).json["tracks"]["offline"]["case"]
        assert shown["input"] == f"question {case}"
        assert bool(shown["notes"]) == (shown["replies"][0]["text"] is None)
        return shown["replies"][0]["text"]

    assert text(project, "HEAD") == text(project, first) == "ok c01, within 12 days"
    assert text(project, "other", "c02") == "from the experiment"
    compared = project.cli(*offered(project.cli("diff"))).text
    assert "Case c01 (odd): broke" in compared
    assert "[-ok-] c01, within [-12-] days" in compared
    assert "{+no+} c01, within {+15+} days" in compared
    varied = project.cli(*offered(project.cli("diff", "HEAD", "other", "--vary", "model"))).text
    assert "{+from the experiment+}" in varied
    assert "broke" not in varied
    assert not project.take_calls()

    own = project.read(left := "results/offline/responses.jsonl")
    project.write(left, own.replace("15 days", "99 days"))  # As `git checkout` leaves another branch's.
    tree = WorkTree(project.path)
    labelled = responses_behind(tree, resolve(tree, "workspace").run("offline")).attempts["c01", 0, 0]
    assert labelled.response.text == text(project, "workspace") == "no c01, within 15 days"
    project.write(left, own)

    project.dvc("push", "--all-commits")
    clone = project.clone(tmp_path / "clone")
    assert text(clone, "HEAD") is None
    assert "ok c01, within 12 days" in clone.cli(*offered(clone.cli("show", "--case", "c01"))).text
    assert text(clone, "HEAD") == "ok c01, within 12 days"
    assert not clone.git("status", "--porcelain")

    project.set_cases([*numbered_cases(6), {"id": "new", "input": "question new", "key_facts": ["ok"]}])
    project.set_suite(version="1.1.0")
    project.stages()
    assert text(project, "workspace") == "no c01, within 15 days"  # It was not asked again.
    refused = project.cli("diff", "--case", "c01", code=3).text
    assert all(words in refused for words in ("not comparable", "[-12-]", "{+15+}", "--align"))
    assert "broke" not in refused
    assert "The base has no run of this case" in project.cli("diff", "--case", "new", "--shared").text
    project.take_calls()
    assert "Did you mean `new`" in project.cli("diff", "--align", "--case", "nwe", code=2).err
    assert not project.take_calls()
    aligned = project.cli("diff", "--align", "--case", "new", "--json").json["tracks"]["offline"]
    assert [aligned[side]["case"]["replies"][0]["text"] for side in ("base", "head")] == ["ok new"] * 2
    assert aligned["base"]["case"]["input"] == "question new"


def test_a_comment_quotes_replies_only_if_asked_and_they_stay_text(project):
    project.set_params(gates={"offline": [{"metric": "pass", "no_new_failures": True}]})
    project.set_replies({"c02": "ok c02 " + "很长的回复。" * 5000})
    project.stages()
    commit_with_replies(project)
    private = {"text": "very private", "reasoning": "hidden thought"}
    project.set_replies(
        {"c00": AWKWARD, "c01": private, "c02": "ok c02 " + "很长的回复。" * 4000 + "变了", "c03": "fourth"}
    )
    project.edit("app/replies.json", '"c02": "ok', '"c02": "no')
    project.stages()

    assert "very private" not in project.cli("gate", "--md", code=1).out + project.cli("diff", "--md").out
    assert "Add --md" in project.cli("diff", "--replies", code=2).err
    for comment in (
        project.cli("gate", "--md", "--replies", code=1).out,
        project.cli("diff", "--md", "--replies").out,
    ):
        assert "very private" in comment
        assert not any(words in comment for words in ("hidden thought", "fourth"))
        assert "<del>ok</del> c02 很长" in comment
        assert len(comment.encode()) < MOST_BYTES / 3
        project.cli("audit", project.write("comment.md", comment))

    as_markdown = [project.cli(command, "--case", "c00", "--md").out for command in ("show", "diff")]
    in_notebook = evalcite.Project(project.path).diff(case="c00")._repr_html_()
    for html in (*map(MarkdownIt().render, (comment, *as_markdown)), in_notebook):
        page = LexborHTMLParser(html)
        assert not page.css("script, a, h1")
        assert any("</pre><script>x</script>\n\n```\n::error::no" in each.text() for each in page.css("pre"))
    shown = project.cli(*offered(project.cli("gate", code=1))).out
    assert "\x1b" not in shown
    assert "\n  │ ::error::no\n" in shown


def test_a_failures_reason_does_not_give_a_private_reply_away(project):
    asked = {"customer": "Li", "message": 'Where is "it"?\nThanks'}
    project.set_cases([{"id": id_, "input": asked, "answer": "北京"} for id_ in ("long", "short")])
    project.set_suite(scoring={"rules": 2})
    project.set_replies({"long": "北京", "short": "北京"})
    project.stages()
    project.commit()
    project.set_replies({"long": "张三的住址是上海市静安区某某路的一间公寓", "short": "上海"})
    project.stages()

    project.cli("report", "--base", "HEAD", "-o", "../plain.html")
    for text in (project.cli("diff", "--md").out, project.read("../plain.html")):
        assert "静安区" not in text
        assert "上海" in text
    assert "静安区" in project.cli("show", "--cases").text
    comment = project.cli("diff", "--md", "--replies").out
    assert "静安区" in comment
    assert comment.count("not on this machine") == 1  # Of the base, for both cases.
    assert (
        '│ customer: Li\n  │ message: Where is "it"?\n  │ Thanks' in project.cli("show", "--case", "long").out
    )


def test_one_case_in_json_python_and_chinese(project):
    project.set_params(repeats=3)
    project.set_track("other")
    project.stages("offline", "other")
    commit_with_replies(project)
    project.set_replies({"c01": {"text": "ok", "reasoning": "let me see"}})
    project.stages("offline", "other")

    shown = project.cli(*offered(project.cli("show", "--cases"))).text
    assert shown.count("Reply") == 1
    assert (
        "Reply, repeat 0, 1, 2: failed Reasoning │ let me see Text │ ok held expect answer FAILED key_facts"
        in shown
    )
    assert '未满足 key_facts 缺少 "ok c01"' in project.cli("diff", "--case", "c01", "--lang", "zh").text
    assert "Did you mean `c01`" in project.cli("diff", "--case", "c1", code=2).err

    track = project.cli("diff", "--case", "c01", "--json").json["tracks"]["other"]
    assert (track["case"]["change"], len(track["case"]["words"])) == ("broke", 3)
    assert track["case"]["words"][0]["base"] == [
        {"text": "ok ", "changed": False},
        {"text": "c01", "changed": True},
    ]
    api = evalcite.Project(project.path)
    assert api.show(case="c01").tracks["offline"].case.replies[2].reasoning == "let me see"
    assert api.diff(case="c01").tracks["offline"].case.words[0].base[1].changed

    project.edit("results/other/scores.csv", "c01,0,odd,,0", "c01,0,odd,,1")
    altered = project.cli("show", "--case", "c01", "--json", code=3).json["tracks"]
    assert ["case" in each for each in altered.values()] == [True, False]


def test_replies_give_way_before_the_figures_in_a_comment():
    quotes = Fold("Replies", [Quote([("word " * 20_000, False)])])
    comment = fitted([quotes, Text("the figures")])
    assert ("the figures" in comment, "word" in comment, "do not fit" in comment) == (True, False, True)


def test_marks_keep_their_words_when_a_line_is_wrapped():
    quote = Quote([("年假是 ", False), ("ten long days", True), (" 每年\n  next", False)], "del")
    assert Terminal(20, colour=True).render([quote]).replace("\x1b[2m│\x1b[0m", "|").splitlines() == [
        "  | 年假是 \x1b[1;4;31mten long\x1b[0m",
        "  | \x1b[1;4;31mdays\x1b[0m 每年",
        "  |   next",
    ]
