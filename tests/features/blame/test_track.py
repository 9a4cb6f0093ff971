from collections import Counter

from support.blaming import verdicts
from support.project import Project, numbered_cases

FLAKY = """
import pathlib
steady = answer
def answer(case, run):
    mark = pathlib.Path({mark!r})
    if case["id"] == "c01" and not mark.exists():
        mark.touch()
        return "no"
    return steady(case, run)
"""


def blame(project, commits, *options, code=0):
    return project.cli("blame", commits, "--track", "offline", *options, code=code)


def test_code_and_setup_are_blamed_on_the_heads_suite(tmp_path):
    project = Project.create(tmp_path / "repo", cases=3, folder="eval")
    project.set_replies({"c00": "no", "m2/c02": "no"})
    base = project.commit()
    project.set_replies({"c00": "no", "m2/c02": "no", "c03": "raise"})
    code = project.commit()
    project.set_cases(numbered_cases(4))
    project.commit()
    project.set_params(model="m2")
    model = project.commit()
    project.write("README.md", "hello")
    project.commit()
    result = blame(project, base, "--json", "--save", "change", code=1)
    assert verdicts(result) == {
        "c00": ("preexisting", None),
        "c01": ("kept", None),
        "c02": ("broken", model),
        "c03": ("broken", code),
    }
    assert [commit["changed"] for commit in result.json["commits"]] == [[], ["code"], [], ["model"], []]
    # Three commits differ in code or setup, and each case that broke is called once more.
    assert Counter(call[0] for call in project.take_calls()) == {"c00": 3, "c01": 3, "c02": 4, "c03": 4}
    saved = project.cli("show", ":change", "--given", "passed_on_base", "--json").json["tracks"]["change"]
    assert (saved["metrics"]["pass"]["n"], saved["recipe"]["model"]) == (3, "m2")
    assert saved["strata"]["odd"]["pass"]["value"] == 0.5


def test_stored_responses_spare_calls_but_no_commit_is_blamed_on_their_word(project, service):
    project.write(
        "app/system.py",
        "import json, urllib.request as web\n"
        "def answer(case, run):\n"
        f"    request = web.Request({service.url!r}, json.dumps(dict(case=case, run=run)).encode())\n"
        "    return web.urlopen(request).read().decode()\n",
    )

    def commit():
        project.stages()
        project.git("add", "--force", "results")
        return project.commit()

    service.answer = lambda request: f"ok {request.case}"
    commit()
    service.answer = lambda request: "no" if request.case == "c01" else f"ok {request.case}"
    project.write(
        "app/system.py", project.read("app/system.py").replace("decode()", "decode().replace('c02', '')")
    )
    project.set_cases(numbered_cases(7))
    project.set_suite(version="1.1.0")
    broke = commit()
    service.take()
    found = verdicts(blame(project, "HEAD~1..", "--json", code=1))
    assert (found["c00"], found["c01"], found["c02"]) == (
        ("kept", None),
        ("preexisting", None),
        ("broken", broke),
    )
    assert Counter(request.case for request in service.take()) == {"c01": 2, "c02": 3, "c06": 1}


def test_a_prompts_text_can_be_blamed(project):
    project.write("app/system.py", "def answer(case, run): return run['prompt'].format(id=case['id'])")
    project.write("prompts/v1.txt", "ok {id}")
    project.commit()
    project.write("prompts/v1.txt", "ok c00")
    project.commit("Shorten the prompt")
    text = blame(project, "HEAD~1..", "--requested", "odd", code=1).text
    assert "Shorten the prompt (changed: prompt)" in text and "5 broken, 1 kept" in text
    assert "The requested work is not done. Its checks that pass: 0/3" in text


def test_a_flake_is_not_passed_on_to_an_unchanged_commit(project, tmp_path):
    project.commit()
    project.write("app/system.py", project.read("app/system.py") + FLAKY.format(mark=str(tmp_path / "mark")))
    project.commit()
    project.commit()
    assert verdicts(blame(project, "HEAD~2..", "--json"))["c01"] == ("flaky", None)
    assert len(project.take_calls()) == 12


def test_code_that_cannot_be_loaded_breaks_the_cases_until_it_is_mended(project):
    system = project.read("app/system.py")
    project.commit()
    project.write("app/system.py", "def answer(")
    broken = project.commit()
    project.write("app/system.py", system)
    mended = project.commit()
    result = blame(project, "HEAD~2..", "--json")
    assert verdicts(result)["c00"] == ("recovered", mended)
    assert result.json["checks"]["c00"]["broke_at"] == [broken]
    assert "cannot load" in result.json["commits"][1]["problem"]


def test_what_cannot_be_blamed_is_refused_before_any_call(project):
    project.commit()
    project.set_track("service", "live", target="http:http://127.0.0.1:9/ask")
    project.commit()
    assert "calls a service" in project.cli("blame", "HEAD~1..", "--track", "service", code=2).err
    assert "Did you mean `offline`?" in project.cli("blame", "HEAD~1..", "--track", "ofline", code=2).err
    assert "holds other results" in blame(project, "HEAD~1..", "--save", "offline", code=2).err
    assert not project.take_calls()
