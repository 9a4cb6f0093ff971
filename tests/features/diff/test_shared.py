"""`--shared`: what counts as the same case, what is measured on those, and where it is offered."""

import re
import shlex
from dataclasses import replace

import pytest

import evalcite
from evalcite.runs import stored
from evalcite.vcs.tree import WorkTree
from support.gates import MARGIN, branch, pull_request, wrong
from support.imports import import_text, junit
from support.labelling import as_csv, import_judged, label
from support.prebuilt import built_once
from support.project import numbered_cases
from support.refusals import offered, refused


def recase(project, cases, version="1.1.0"):
    project.set_cases(cases)
    project.set_suite(version=version)
    return project.stages()


def compared(repo, *options, track="offline"):
    return repo.cli("diff", "main", "--shared", "--json", *options).json["tracks"][track]


def import_rows(repo, rows, *options, **declared):
    return import_text(repo, "csv", as_csv(rows), *options, name="../rows.csv", **declared)


def findings(repo, text, *options):
    repo.write("doc.md", text)
    return repo.cli("audit", "doc.md", "--json", *options, code=None).json["findings"]


def codes(repo, text):
    return {finding["code"] for finding in findings(repo, text)}


def as_first_release(project):
    """Rewrite the record as 0.1.0 wrote it, with no word of the recorded world."""
    run = stored.read(WorkTree(project.path), "results/offline").run
    origin = {key: value for key, value in run.record.origin.items() if key != "world"}
    for name, data in stored.encode(
        replace(run, record=replace(run.record, origin=origin, spent={}))
    ).items():
        project.write(f"results/offline/{name}", data)


@built_once
def changed(folder):
    """Of 40 cases one is removed, two are edited and three are added. Eight of the rest break."""
    project = pull_request(folder, MARGIN)
    project.set_replies(wrong(8, start=10) | wrong(1, start=1) | wrong(1, start=41))
    cases = numbered_cases(43)[1:]
    cases[0]["input"], cases[1]["stratum"], cases[-1]["stratum"] = "reworded", "odd", "new"
    recase(project, cases)
    return project


def test_only_untouched_cases_are_compared_and_the_rest_are_counted(changed):
    assert refused(changed, "main")[0]["differs"] == ["dataset"]
    found = compared(changed)
    assert (found["changes"]["pass"]["n"], found["changes"]["pass"]["verdict"]) == (37, "regressed")
    assert found["changes"]["pass"]["delta"] == pytest.approx(-8 / 37)
    assert {name: own["pass"]["n"] for name, own in found["strata"].items()} == {"even": 18, "odd": 19}
    assert found["broke"] == list(wrong(8, start=10))
    shared = found["shared"]
    assert (shared["n"], shared["left_out"], shared["removed"], shared["edited"]) == (
        37,
        6,
        ["c00"],
        ["c01", "c02"],
    )
    assert [side["pass"]["n"] for side in (shared["base"], shared["head"], found["head"]["metrics"])] == [
        37,
        37,
        42,
    ]
    text = changed.cli("diff", "main", "--shared").text
    assert "Left out: 6 (added: c40, c41, c42; removed: c00; edited: c01, c02)" in text
    assert "pass 1.000 0.784 37 -0.216" in text
    assert f"→ {found['head']['run']}" in text
    assert "未计入 6 条" in changed.cli("diff", "main", "--shared", "--lang", "zh").text
    track = evalcite.Project(changed.path).diff("main", shared=True).tracks["offline"]
    assert (track.shared.added, track.shared.head["pass"].n) == (["c40", "c41", "c42"], 37)
    changed.commit()
    assert "shared" not in changed.cli("diff", "--shared", "--json").json["tracks"]["offline"]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_its_comments_pass_the_audit_and_cannot_be_made_to_say_more(changed, lang):
    for command, code in (("gate", 1), ("diff", 0)):
        comment = changed.cli(command, "main", "--shared", "--md", "--lang", lang, code=code).out
        assert findings(changed, comment, "--current") == []
    assert "| 0.784 " in comment
    scopes = r"on (the cases )?shared (cases|with run \S+), |仅限(与运行 \S+ )?共有的用例，"
    assert "footnote-edited" in codes(changed, re.sub(scopes, "", comment))
    assert "footnote-edited" in codes(changed, re.sub("(unshared|非共有) = 6", r"\1 = 1", comment))
    assert "value-mismatch" in codes(
        changed, comment.replace("| 0.784 ", "| 0.762 ").replace("29/37", "32/42")
    )
    old, new = re.findall(r"^\[\^offline-pass-shared-(?!since).*\n.*", comment, re.MULTILINE)
    whole = changed.cli("cite", "offline", "pass", "--at", "main").out.split("\n\n")[1]

    def sentence(first):
        markers = [note.partition(":")[0] for note in (first, new)]
        return f"It fell from 100%{markers[0]} to 78.4%{markers[1]}.\n\n{first}\n{new}\n"

    assert codes(changed, sentence(old)) == set()
    assert "wrong-scope" in codes(changed, sentence(old).replace(" to ", " to an overall "))
    assert "incomparable" in codes(changed, sentence(whole))


def test_a_change_on_shared_cases_is_cited_and_never_refreshed_onto_other_cases(changed):
    cited = changed.cli("cite", "offline", "pass", "--base", "main", "--shared", "--stratum", "odd").out
    assert cited.startswith("-0.211[^")
    document = f"The change is {cited}"
    assert codes(changed, document) <= {"thin-sample"}
    recase(changed, numbered_cases(45), "1.2.0")
    left = changed.cli("refresh", "doc.md", "--json", code=None).json["left"]
    assert [each["reason"] for each in left] == ["shared-cases"]
    assert changed.read("doc.md") == document
    assert "needs --base" in changed.cli("cite", "offline", "pass", "--shared", code=2).text


def add_a_corpus(project):
    project.write_lines("suite/corpus/chunks.jsonl", [{"id": "k1", "text": "a fact"}])


def edit_every_case(project):
    project.set_cases([case | {"input": "reworded"} for case in numbered_cases(31)])


def swap_model_and_code(project):
    project.set_params(model="m2")
    project.set_replies(wrong(1))


@pytest.mark.parametrize(
    ("change", "options", "why"),
    [
        (lambda project: None, ["--shared"], ""),
        (lambda project: project.set_params(seed=7), ["--vary", "seed", "--shared"], ""),
        (add_a_corpus, None, "the corpus differs"),
        (lambda project: project.write("suite/world/rates.yaml", "a: 1"), None, "suite/world differs"),
        (edit_every_case, None, "no case is the same"),
        (swap_model_and_code, None, "m1 → m2"),
        (
            lambda project: project.set_suite(scoring={"refusal_markers": ["nope"]}),
            None,
            "defined differently",
        ),
    ],
)
def test_every_refusal_offers_it_exactly_where_it_would_work(tmp_path, change, options, why):
    project = pull_request(tmp_path, MARGIN, cases=30)
    project.set_cases(numbered_cases(31))
    project.set_suite(version="1.1.0")
    change(project)
    project.stages()
    old, new = (
        project.cli("cite", "offline", "pass", "--at", at).out.split("\n\n") for at in ("main", "workspace")
    )
    project.cli("report", "--base", "main", "-o", "../report.md")
    said = {
        "diff": refused(project, "main")[1].out,
        "gate": project.cli("gate", "main", code=3).out,
        "log": project.cli("log").out,
        "report": project.read("../report.md"),
        "table": project.cli("table", "--metric", "pass", "main:offline", "workspace:offline", code=None).out,
        "cite": project.cli("cite", "offline", "pass", "--base", "main", code=3).err,
        "audit": str(findings(project, f"It improved from {old[0]} to {new[0]}.\n\n{old[1]}{new[1]}")),
    }
    assert [name for name, text in said.items() if "--shared" in text] == (list(said) if options else [])
    if options:
        for name, text in said.items():
            assert " ".join(options) in text, name
            if name != "cite":
                project.cli(*shlex.split(re.search(r"evalcite ((?:(?!evalcite)[^`\n])*--shared)", text)[1]))
        project.cli("cite", "offline", "pass", "--base", "main", *options)
    else:
        assert why in refused(project, "main", "--shared")[1].text
        project.cli("gate", "main", "--shared", code=3)
        project.cli("cite", "offline", "pass", "--base", "main", "--shared", code=3)


def test_a_stale_side_is_still_refused_and_its_run_can_be_named(changed):
    changed.commit()
    changed.set_replies({})
    changed.commit()
    found, shown = refused(changed, "main", "HEAD", "--shared")
    assert found["differs"] == ["stale", "dataset"]
    assert f"evalcite diff {found['base']['run']} {found['head']['run']} --shared" in shown.text
    assert "n" not in refused(changed, "main", "--shared")[0]


@pytest.mark.parametrize("recording", ["a: 1", "a: 2"])
def test_the_world_of_a_run_of_the_first_release_is_read_from_its_commit(tmp_path, recording):
    project = pull_request(tmp_path, MARGIN, cases=6, run=False)
    project.write("suite/world/rates.yaml", "a: 1")
    project.set_suite(version="1.0.1")
    base = project.stages()["run"]
    as_first_release(project)
    project.commit()
    project.write("suite/world/rates.yaml", recording)
    recase(project, numbered_cases(7))
    for side in ("HEAD", base):
        result = project.cli("diff", side, "--shared", "--md", code=0 if recording == "a: 1" else 3)
        assert ("suite/world differs" in result.text) == (recording != "a: 1")
        assert "incomparable" not in codes(project, result.out)


def test_a_new_case_may_bring_a_check_of_its_own_but_not_rewrite_a_shared_one(tmp_path):
    cases, checks = numbered_cases(7), "def old(case, response):\n    return True\n"
    cases[0]["checks"], cases[6]["checks"] = ["old"], ["new"]

    def prepare(project):
        project.write("suite/scorers.py", checks)
        project.set_cases(cases[:6])

    project = pull_request(tmp_path, MARGIN, prepare=prepare)
    project.write("suite/scorers.py", checks + checks.replace("old", "new"))
    recase(project, cases)
    assert compared(project)["changes"]["pass"]["n"] == 6
    project.edit("suite/scorers.py", "True", "bool(response)")
    project.stages()
    assert refused(project, "main", "--shared")[0]["differs"] == ["scoring"]


def test_groups_corpus_metrics_and_cost_are_those_of_runs_that_never_had_the_other_cases(repo):
    def rows(numbers, misses):
        return [
            {"id": f"c{n:03}", "input": f"q{n}", "group": f"g{n // 3}", "answer": "ab"[n % 2]}
            | {
                "output": "ab"[(n + (n % misses == 0)) % 2],
                "pass": int(n % misses > 0),
                "cost": n % misses + 1,
            }
            for n in numbers
        ]

    found, metrics = [], [word for name in ("pass", "macro_f1", "cost") for word in ("--metric", name)]
    for before, after in ((range(100), range(7, 120)), (range(7, 100), range(7, 100))):
        import_rows(repo, rows(before, 11), *metrics, "--range", "cost=none")
        repo.commit()
        import_rows(repo, rows(after, 3), *metrics, "--range", "cost=none")
        found.append(repo.cli("diff", "--shared", "--json").json["tracks"]["t"])
    assert list(found[0]["changes"]) == ["pass", "macro_f1", "cost"]
    assert found[0]["changes"] == found[1]["changes"]
    assert found[0]["shared"]["head"] == found[1]["head"]["metrics"]


def test_labels_correct_the_change_on_the_shared_cases(repo):
    import_judged(repo)
    label(repo, 80)
    branch(repo)
    import_judged(repo, judge=lambda case: 1, count=170)
    found = compared(repo, track="t")
    moved = found["changes"]["good"]
    assert (moved["n"], moved["judged"]["corrected"], moved["verdict"] != "improved") == (170, True, True)
    assert moved["judged"]["raw"] == pytest.approx(0.2)
    assert 20 <= moved["judged"]["labels"] == found["shared"]["base"]["good"]["judged"]["labels"] < 80
    assert findings(repo, repo.cli("diff", "main", "--shared", "--md").out) == []


def test_an_import_without_questions_is_matched_by_id_only_under_one_dataset_name(repo):
    tests = {f"test_{n}": "" for n in range(30)}
    import_text(repo, "junit", junit(tests | {"never": "skipped"}))
    branch(repo)
    later = junit(tests | {"test_0": "skipped", "test_1": "failure", "new": "", "never": "skipped"})
    import_text(repo, "junit", later)
    assert offered(refused(repo, "main", track="t")[1]) == ["diff", "main", "--shared"]
    found = compared(repo, track="t")
    assert (found["shared"]["n"], found["shared"]["left_out"], len(found["broke"])) == (29, 2, 1)
    assert "matched by id" in repo.cli("diff", "main", "--shared").text
    import_text(repo, "junit", later, dataset="d2")
    assert "--shared" not in refused(repo, "main", track="t")[1].out
    assert "cannot tell an edited case" in refused(repo, "main", "--shared", track="t")[1].text


def test_an_imported_metric_must_cover_the_same_of_the_shared_cases(repo):
    def rows(count, skipped):
        return [
            {"id": n, "input": f"q{n}", "pass": 1, "tone": "skipped" if n in skipped else 1}
            for n in range(count)
        ]

    import_rows(repo, rows(10, [0]))
    branch(repo)
    import_rows(repo, rows(12, [0, 11]))
    assert compared(repo, track="t")["changes"]["tone"]["n"] == 9
    assert "defined differently" not in repo.cli("diff", "main", "--shared", "--md").out
    import_rows(repo, rows(12, [0, 1]))
    assert refused(repo, "main", "--shared", track="t")[0]["differs"] == ["scoring"]
