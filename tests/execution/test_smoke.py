"""`run --limit` and `run --case`."""

import evalcite
from support.project import numbered_cases


def test_it_tries_each_stratum_once_and_writes_nothing(project):
    project.set_cases([case | {"stratum": "ab"[n > 3]} for n, case in enumerate(numbered_cases(6))])
    project.set_params(repeats=3)
    project.set_replies({"c04": "wrong"})
    project.commit()
    text = project.cli("run", "--limit", "2").text
    assert project.take_calls() == [["c00", 0, 0], ["c04", 0, 0]]
    assert "2 of 6 cases" in text
    assert 'c04: key_facts: missing "ok c04"' in text
    assert "Nothing was published" in text
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_an_error_is_shown_and_fails_it(project):
    project.set_replies({"c00": "raise"})
    smoke = project.cli("run", "--limit", "99", "--json", code=1).json
    first, *others = smoke["tracks"]["offline"]["cases"]
    assert (smoke["published"], first["error"], len(others)) == (False, "RuntimeError", 5)
    assert "冒烟测试" in project.cli("run", "--limit", "1", "--lang", "zh", code=1).out


def test_named_cases_are_called_afresh_and_shown_in_full(project):
    long = "no " + "word " * 60 + "END"
    project.set_replies({"c04": long})
    project.stages()
    project.commit()
    project.take_calls()
    text = project.cli("run", "--case", "c04", "c01", "offline", "--case", "c04").text
    assert project.take_calls() == [["c01", 0, 0], ["c04", 0, 0]]
    assert all(
        part in text for part in ("question c04", "word END", 'missing "ok c04"', "Nothing was published")
    )
    assert project.git("status", "--porcelain") == ""
    [tried] = project.cli("run", "--case", "c04", "--json").json["tracks"]["offline"]["cases"]
    assert (tried["scores"], tried["details"]["replies"][0]["text"]) == ({"pass": 0}, long)
    [own] = evalcite.Project(project.path).try_cases("c04").tracks["offline"].cases
    assert own.response == tried["response"]
    project.take_calls()
    assert "no case `C04`. Did you mean `c04`" in project.cli("run", "--case", "c01", "C04", code=2).err
    assert project.take_calls() == []
