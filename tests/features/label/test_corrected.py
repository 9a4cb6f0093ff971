"""A corrected figure, through each command that shows one."""

from dataclasses import asdict

import pytest

import evalcite
from support.imports import import_text
from support.labelling import add, as_csv, drawn, figure, filled, import_judged, label, verdict


def kinder(case):
    return int(int(case[1:]) % 20 != 19)


@pytest.fixture
def false_gain(repo):
    """The head's replies are no better, and the judge likes them more. Only the base is labelled."""
    import_judged(repo)
    label(repo)
    repo.commit()
    import_judged(repo, judge=kinder, reply=str.upper)
    return repo


def test_labels_correct_the_figure_under_a_new_id(repo):
    before = import_judged(repo).json["tracks"]["t"]
    repo.write("old.md", "")
    old = repo.cli("cite", "t", "good", "--into", "old.md", "--json").json
    repo.write("old.md", f"It scores {old['value']}{old['marker']}.\n" + repo.read("old.md"))
    repo.commit()
    added, found = label(repo), figure(repo)
    rows = filled(drawn(repo, 50, "--again"))
    agreed = sum(row["label"] == verdict(row["case"]) for row in rows) / 50
    assert (found["judged"]["raw"], found["judged"]["agreement"]) == (0.8, pytest.approx(agreed))
    assert found["low"] < 0.6 < found["high"] < 0.8
    assert (found["n"], added["figure"]) == (200, found)
    assert added["run"] != before["run"]
    repo.cli("audit", "old.md", "--strict")
    assert "superseded" in repo.cli("audit", "old.md", "--current", code=1).text
    assert asdict(evalcite.Project(repo.path).label_add("t", "good").figure.judged)["labels"] == 50


def test_a_stratum_is_corrected_by_its_own_labels_or_says_that_it_is_not(repo):
    rows = [{"id": f"c{n:03}", "stratum": "few" if n < 15 else "many", "good": 1} for n in range(100)]
    import_text(repo, "csv", as_csv(rows), name="source.csv")
    label(repo)
    strata = repo.cli("show", "--json").json["tracks"]["t"]["strata"]
    assert [strata[name]["good"]["judged"]["corrected"] for name in ("few", "many")] == [False, True]
    for scope in (["--stratum", "few"], ["--macro"], ["--case", "c009"]):
        assert "uncorrected" in repo.cli("cite", "t", "good", *scope).text
    assert "The mean over strata of good is uncorrected" in repo.cli("table", "--metric", "good").text


def test_too_few_labels_leave_the_judges_figure(repo):
    import_judged(repo)
    assert "-n 20" in add(repo, filled(drawn(repo, 19))).text
    assert figure(repo)["value"] == 0.8
    assert "n = 200, uncorrected" in repo.cli("cite", "t", "good").text


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "corrected by 50 labels"), ("zh", "经 50 条人工标注校正")]
)
def test_a_footnote_says_how_many_labels_and_the_audit_holds_it_to_that(repo, lang, words):
    import_judged(repo)
    label(repo)
    cited = repo.cli("cite", "t", "good", "--json", "--lang", lang).json
    assert words in cited["footnote"]
    repo.commit()

    def codes(value, footnote):
        repo.write("doc.md", f"It scores {value}{cited['marker']}.\n\n{footnote}\n")
        found = repo.cli("audit", "doc.md", "--json", code=None).json["findings"]
        return [each["code"] for each in found if each["severity"] == "error"]

    assert codes(cited["value"], cited["footnote"]) == []
    assert codes("0.800", cited["footnote"]) == ["value-mismatch"]
    assert codes(f"{cited['value']} (95% CI 0.55–0.68)", cited["footnote"]) == ["value-mismatch"]
    assert codes(cited["value"], cited["footnote"].replace(words, words.replace("50", "500"))) == [
        "footnote-edited"
    ]


def change(repo):
    return repo.cli("diff", "--json").json["tracks"]["t"]["changes"]["good"]


def test_one_runs_labels_never_correct_anothers_change(false_gain):
    assert (change(false_gain)["delta"], change(false_gain)["judged"]["corrected"]) == (0.15, False)
    assert "the judge's alone" in false_gain.cli("diff").text
    label(false_gain)
    gap = false_gain.cli("explain", "HEAD", "workspace").text
    assert "0.800" in gap
    assert "0.950" in gap
    moved = change(false_gain)
    assert (moved["delta"], moved["verdict"], moved["judged"]["raw"]) == (0, "inconclusive", 0.15)
    false_gain.write("comment.md", false_gain.cli("diff", "--md").out)
    assert "corrected by 50 cases that are labelled on both sides" in false_gain.read("comment.md")
    false_gain.cli("audit", "comment.md", "--strict")
    assert "corrected by 50 labels" in false_gain.cli("cite", "t", "good", "--base", "HEAD").text


def test_a_judge_that_sees_no_change_does_not_make_it_unchanged(repo):
    import_judged(repo)
    label(repo)
    repo.commit()
    assert change(repo)["verdict"] == "unchanged"
    import_judged(repo, reply=str.upper)
    label(repo)
    assert change(repo)["verdict"] == "inconclusive"


def test_diff_says_how_many_more_labels_settle_it(false_gain):
    def better(case):
        return int(int(case[1:]) % 10 < 7)

    label(false_gain, 20, better)
    more = change(false_gain)["judged"]["more_labels"]
    assert 0 < more < 180
    assert f"About {more} more labels on each side" in false_gain.cli("diff").text


def test_the_audit_doubts_a_gain_between_a_corrected_figure_and_an_uncorrected_one(false_gain):
    old = false_gain.cli("cite", "t", "good", "--at", "HEAD", "--json").json
    new = false_gain.cli("cite", "t", "good", "--json").json
    said = f"It improved from {old['value']}{old['marker']} to {new['value']}{new['marker']}."
    false_gain.write("doc.md", f"{said}\n\n{old['footnote']}\n{new['footnote']}\n")
    assert "Label the same sample on both" in false_gain.cli("audit", "doc.md").text


def gate(repo, *gates):
    repo.write("params.yaml", f"gates:\n  t: {list(gates)}\n")
    repo.commit()
    return repo.cli("gate", "--json", code=None).json["checks"][0]


def test_a_gate_reads_the_corrected_figure(repo):
    import_judged(repo)
    assert gate(repo, {"metric": "good", "min": 0.72})["verdict"] == "PASS"
    label(repo)
    assert gate(repo, {"metric": "good", "min": 0.72})["verdict"] == "FAIL"
    least = round((figure(repo)["low"] * 4 + figure(repo)["value"]) / 5, 3)
    assert gate(repo, {"metric": "good", "min": least})["verdict"] == "INCONCLUSIVE"
    assert "more labels would settle" in repo.cli("gate", code=None).text


def test_rows_without_a_verdict_count_in_full_against_a_gate(repo):
    import_judged(repo, "--unjudged", "good", judge=lambda case: "" if case < "c060" else 1)
    label(repo, 100, lambda _: 1)
    assert figure(repo)["low"] > 0.9
    assert gate(repo, {"metric": "good", "min": 0.8})["verdict"] == "INCONCLUSIVE"


def test_a_table_ranks_by_corrected_changes_alone(repo):
    def ranks():
        rows = repo.cli("table", "--metric", "good", "--json").json["rows"]
        return {name: row["rank"] for name, row in rows.items()}

    import_judged(repo, "--kind", "k", track="a", model="a")
    import_judged(repo, "--kind", "k", track="b", model="b", judge=kinder)
    apart = ranks()
    assert apart["a"] != apart["b"]
    for track in "ab":
        label(repo, track=track)
        assert ranks()["a"] == ranks()["b"]
        assert ("Label b too." in repo.cli("table", "-o", "table.md").text) == (track == "a")
        repo.cli("audit", "table.md", "--strict")
    repo.cli("table", "--metric", "good", "-o", "table.md")
    repo.cli("report", "-o", "report.md")
    for name in ("table.md", "report.md"):
        assert "corrected by 50 labels" in repo.read(name)
        repo.cli("audit", name)


def test_labels_that_arrive_by_git_make_an_import_stale_until_they_are_taken(repo, tmp_path):
    import_judged(repo)
    repo.commit()
    run = label(repo)["run"]
    repo.git("restore", "results")
    assert "evalcite label add t good" in repo.cli("status", code=None).text
    assert repo.cli("label", "add", "t", "good", "--json").json["run"] == run
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    assert figure(clone) == figure(repo)
    assert "Import t.csv again" in clone.cli("label", "add", "t", "good", code=2).text
    repo.write("labels/t/good/x.labels.jsonl", '{"case": "c001"}\n')
    assert "x.labels.jsonl:1: this is no label" in repo.cli("label", "add", "t", "good", code=2).text


def test_refresh_never_puts_the_judges_figure_in_place_of_a_corrected_one(false_gain):
    old = false_gain.cli("cite", "t", "good", "--at", "HEAD", "--json").json
    false_gain.write("doc.md", text := f"It scores {old['value']}{old['marker']}.\n\n{old['footnote']}\n")
    (left,) = false_gain.cli("refresh", "doc.md", "--json", code=1).json["left"]
    assert (left["reason"], false_gain.read("doc.md")) == ("uncorrected", text)
    label(false_gain)
    false_gain.cli("refresh", "doc.md")
    assert false_gain.read("doc.md") != text


def test_the_log_says_when_only_the_judge_sees_no_change(repo):
    import_judged(repo)
    repo.commit()
    label(repo)
    repo.commit()
    assert "unchanged, uncorrected" in " ".join(repo.cli("log").text.split())
