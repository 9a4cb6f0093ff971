"""The viewer over HTTP: what it says is what the commands say, and it writes nothing else."""

import html
import json
import re
import shutil
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import pytest
import yaml

from evalcite import InputError, Project
from support import labelling
from support.imports import import_text
from support.plain import PlainProject
from support.published import awkward, claimed
from support.running import Running
from support.scored import scored
from support.viewing import BEFORE, CORPUS, MARKUP, ask, cases, help_desk, reply

T = "track=offline"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return help_desk(tmp_path_factory.mktemp("view") / "desk")


@pytest.fixture
def desk(original, tmp_path):
    return type(original)(shutil.copytree(original.path, tmp_path / "desk"))


@pytest.fixture
def viewer(desk):
    with Project(desk.path).view(port=0) as found:
        yield found


def page(viewer, path, status=200):
    got = ask(viewer, path)
    got = ask(viewer, got.headers["Location"]) if got.status == 303 else got
    assert got.status == status, said(got.text)
    return got.text


def said(text):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def printed(project, *options):
    """The tables of `diff`."""
    return re.search(r"metric base.*Broke \(3\) c02", project.cli("diff", *options).text)[0]


def link(text, words):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>[^<]*{re.escape(words)}', text)[1])


def listed(viewer, query):
    return re.findall(r'data-item="(c\d+)"', page(viewer, f"/cases?{T}&{query}"))


def abouts(text):
    return [html.unescape(each) for each in re.findall('data-about="([^"]*)"', text)]


def citation(viewer, path, about, **more):
    return json.loads(ask(viewer, path, {"about": about, "format": "markdown", **more}).text)


def offered(text):
    return dict(re.findall(r'name="(case|reply)" value="([^"]*)"', text.partition('method="post"')[2]))


def files(project):
    found = (path for path in project.path.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in found if "__pycache__" not in path.parts}


def test_it_says_what_the_commands_say_and_reading_changes_nothing(original):
    before, compared = files(original), original.cli("diff", "--json").json["tracks"]["offline"]
    with Project(original.path).view(port=0) as viewer:
        assert "0.900 pass 27/30" in said(page(viewer, "/"))
        assert "0.967" in said(page(viewer, "/figures?side=HEAD"))
        assert printed(original) in said(page(viewer, f"/compare?{T}"))
        for kind in ("broke", "fixed"):
            assert listed(viewer, f"base=HEAD&kind={kind}") == compared[kind]
        assert listed(viewer, "kind=cut_off") == ["c10"]
        assert listed(viewer, "kind=failing&stratum=%E4%B8%AD%E6%96%87") == ["c03"]
        assert listed(viewer, "text=SICK&page=9") == ["c02"]
        assert "You have 12 days" in said(page(viewer, f"/case?{T}&case=c06"))
        assert (
            MARKUP in html.unescape(text := page(viewer, f"/case?{T}&case=c08")) and '<img src="x' not in text
        )
        assert "新失败" in page(viewer, f"/cases?{T}&base=HEAD&lang=zh")
        assert "-0.067" in said(page(viewer, f"/history?{T}")) and "-0.067" in page(viewer, f"/trend?{T}")
        assert "Rubric" in page(viewer, f"/label?{T}")
        for path, advice in {
            f"/case?{T}&case=c002": "c02",
            "/figures?track=ofline": "offline",
            "/tracks?side=nowhere": "evalcite log",
            "/tracks?side=a%00": "cannot be read",
            f"/cases?{T}&page=x": "cannot be read",
            f"/cases?{T}&base=HEAD&vary=dataset": "cannot be varied",
            f"/label?{T}&metric=pass": "good",
            "/nothing": "no view",
        }.items():
            assert advice in said(page(viewer, path, 400))
    assert files(original) == before and not original.take_calls()


def test_it_answers_only_itself(viewer, desk):
    label, before = f"/label?{T}&metric=good", files(desk)
    form = offered(page(viewer, label)) | {"label": 1}
    port = urlsplit(viewer.url).port
    for host in (f"example.org:{port}", "localhost.example.org", f"127.0.0.1:{port}@example.org", ""):
        assert ask(viewer, "/tracks", Host=host).status == 403
    for origin in ("http://example.org", "null", f"http://127.0.0.1:{port + 1}", None):
        assert ask(viewer, label, form, Origin=origin).status == 403
    assert ask(viewer, "/static/..%2Fserver.py").status == 404
    assert files(desk) == before
    forwarded = ask(viewer, "/tracks", Host="localhost:8000")
    assert forwarded.status == 200
    policy = forwarded.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_a_refusal_leads_forward_and_new_runs_are_followed(viewer, desk):
    stamp, _ = ask(viewer, "/stamp").text, page(viewer, f"/cases?{T}&base=HEAD")
    desk.set_cases(cases(32))
    desk.set_suite(version="1.1.0")
    assert "evalcite run offline" in said(page(viewer, "/"))
    desk.stages()
    assert ask(viewer, "/stamp").text != stamp
    refused = page(viewer, f"/compare?{T}&base=HEAD")
    assert "not comparable" in refused and "Broke" not in refused and "--align" in refused
    case = said(page(viewer, f"/case?{T}&base=HEAD&case=c02"))
    assert "no case is said to have broken" in case
    assert "annual" in case and "sick" in case and " broke " not in case
    assert 'class="tag bad">broke' not in page(viewer, f"/cases?{T}&base=HEAD&kind=broke")
    shared = page(viewer, address := link(refused, "both runs share"))
    assert printed(desk, "--shared") in said(shared)
    assert listed(viewer, urlsplit(link(shared, "Broke")).query) == ["c02", "c03", "c06"]
    wanted = desk.cli("cite", "offline", "pass", "--base", "HEAD", "--shared").out.strip()
    assert citation(viewer, address, abouts(shared)[0])["text"] == wanted

    base = desk.commit()
    desk.set_params(model="m2")
    desk.stages()
    desk.git("update-ref", f"refs/exps/{base[:2]}/{base[2:]}/larger", desk.commit())
    desk.git("reset", "--hard", base)
    history = page(viewer, f"/history?{T}")
    assert history.count('class="series"') == 2 and 'class="link"' not in history
    assert 'name="side" value="larger"' in history and "m=m2" in history
    refused = page(viewer, f"/compare?{T}&base=HEAD&side=larger")
    address = link(refused, "effect of model")
    assert "vary=model" in address
    assert "pass: unchanged" in said(page(viewer, address))


def test_each_figure_is_cited_as_cite_does_it(viewer, desk):
    claimed(desk, "theirs", "offline", "pass")
    figures, compared = f"/figures?{T}", f"/compare?{T}&base=HEAD"
    own, between = abouts(page(viewer, figures)), abouts(page(viewer, compared))
    assert "results/_cited" in citation(viewer, figures, own[0])["remark"]
    for path, about, more, options in (
        (figures, own[0], {"percent": "on", "format": "latex"}, "offline pass --percent --format latex"),
        (figures, own[1], {}, "--claim theirs"),
        (figures, own[-1], {}, "offline good --stratum 中文"),
        (compared, between[0], {}, "offline pass --at HEAD"),
        (compared, between[2], {}, "offline pass --base HEAD"),
    ):
        assert citation(viewer, path, about, **more)["text"] == desk.cli("cite", *options.split()).out.strip()
    wanted = citation(viewer, figures, own[0])["text"]
    desk.set_replies(BEFORE)
    refused = citation(viewer, figures, own[0])
    assert "stale" in refused["error"] and refused["may_cite_by_id"]
    assert citation(viewer, figures, own[0], by_id=1)["text"] == wanted
    desk.stages()  # The page is now older than the workspace's run.
    assert citation(viewer, figures, own[0])["text"] == wanted


def test_labels_are_those_of_the_sample(viewer, desk):
    label, file = f"/label?{T}&metric=good&rater=first", "labels/offline/good/first.labels.jsonl"
    sheet, before = labelling.drawn(desk, 20, track="offline"), files(desk)
    for row in sheet:
        text = page(viewer, label)
        assert "keeps to the policy" not in text and "dodges" not in text
        assert offered(text) == {"case": row["case"], "reply": row["reply_id"]}
        assert ask(viewer, label, offered(text) | {"label": 1}).status == 303
    text = page(viewer, label)
    assert "enough to correct" in text and "evalcite run offline" in text
    last = page(viewer, address := link(text, "Last label"))
    assert offered(last)["case"] == sheet[-1]["case"]
    ask(viewer, address, offered(last) | {"label": 0})
    saved = desk.read(file)
    for form in ({"label": 2}, {"label": "nan"}, {"label": "x"}, {"label": 1, "reply": "r0"}):
        assert ask(viewer, label, offered(text) | form).status == 400
    assert desk.read(file) == saved and "picked" not in saved
    assert {path.name for path, data in files(desk).items() if before.get(path) != data and data} == {
        "first.labels.jsonl"
    }
    assert offered(page(viewer, f"/label?{T}&metric=good&rater=second&again=1"))["case"] == sheet[0]["case"]
    assert listed(viewer, "base=HEAD&kind=broke") == ["c02", "c03", "c06"]
    desk.stages()
    figure = labelling.figure(desk, "offline")
    assert figure["judged"]["corrected"] and f"{figure['value']:.3f}" in page(viewer, f"/figures?{T}")


def test_a_base_is_labelled_on_its_own_replies(viewer, desk):
    label = link(page(viewer, f"/case?{T}&side=HEAD&case=c04"), "Label this reply")
    text = page(viewer, label)
    assert "no idea" in text
    ask(viewer, label, offered(text) | {"label": 0.25})
    assert "Saved: 0.25" in page(viewer, label)
    added = desk.cli("label", "add", "offline", "good", "--at", "HEAD", "--json").json
    assert added["figure"]["judged"]["picked"] == 1


def test_missing_replies_are_explained_until_they_are_back(viewer, desk):
    (file := desk.path / "results/offline/responses.jsonl").rename(aside := desk.path.parent / "aside")
    assert "evalcite run offline --case c02" in said(page(viewer, f"/case?{T}&case=c02"))
    assert "not on this machine" in page(viewer, f"/cases?{T}")
    aside.rename(file)
    assert "sick" in page(viewer, f"/case?{T}&case=c02")
    desk.edit("results/offline/scores.csv", "c00,0", "c00,1")
    text = said(page(viewer, "/"))
    assert "altered" in text and "0.900" not in text
    assert "altered" in page(viewer, f"/cases?{T}", 400)


def test_a_regression_of_any_metric_is_in_the_verdict(project):
    project.write_lines("suite/corpus/all.jsonl", CORPUS)
    project.set_cases(cases())
    project.set_suite(metrics=["pass", "recall@5"])
    for retrieved in ("hr_01 hr_02", "it_01"):
        project.commit()
        project.set_replies({each["id"]: reply("15", *retrieved.split()) for each in cases()})
        project.stages()
    with Project(project.path).view(port=0) as viewer:
        text = page(viewer, f"/compare?{T}&base=HEAD")
        assert "pass: unchanged Regressed: recall@5 offline" in said(text)
        assert 'class="verdict bad"' in text
        project.set_replies({})
        assert "side by side, without a verdict" in page(viewer, f"/compare?{T}&base=HEAD")


def test_a_stale_side_gets_no_more_of_a_verdict_than_diff_gives(project):
    scored(project)
    project.commit()
    project.set_replies({"c01": "no"})
    scored(project)
    with Project(project.path).view(port=0) as viewer:
        assert listed(viewer, "base=HEAD&kind=broke") == ["c01"]
        project.set_replies({})
        text = said(page(viewer, f"/cases?{T}&base=HEAD"))
        assert "A side is stale, so no case is said to have broken" in text and "broke " not in text
        project.set_params(live=yaml.safe_load(project.read("params.yaml"))["tracks"], tracks={})
        assert "pass: inconclusive, by a stale run" in page(viewer, f"/compare?{T}&base=HEAD")
        project.commit()
        text = said(page(viewer, f"/compare?{T}&base=HEAD"))
        assert "the change was not measured" in text and "pass: " not in text


def test_repeats_retries_and_errors(project):
    project.set_params(repeats=2, retries=1)
    project.set_params(runner={"max_errors": 1})
    project.set_replies({"c01": ["not yet", "ok c01"], "c02": "raise", "c03": "a\tb\r\n\x1b[2J"})
    project.stages()
    with Project(project.path).view(port=0) as viewer:
        text = said(page(viewer, f"/case?{T}&case=c01"))
        assert "Attempt 1, which failed" in text and "not yet" in text and "Another repeat" in text
        assert "boom" in page(viewer, f"/case?{T}&case=c02") and listed(viewer, "kind=error") == ["c02"]
        assert "a   b\n\\x1b[2J" in page(viewer, f"/case?{T}&case=c03")
        assert "no earlier run" in page(viewer, f"/trend?{T}")


def test_imports_and_plain_dvc_files(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.8)
    awkward(project)
    labelling.import_judged(project, "--range", "good=0:5", count=60)
    project.commit()
    project.write("params.yaml", "lr: 0.2\n")
    awkward(project.repro(0.9), wrong=2)
    with Project(project.path).view(port=0) as viewer:
        for track in ("awkward", "t", "metrics.json"):
            for view in ("figures", "trend", "history", "compare"):
                text = page(viewer, path := f"/{view}?track={track}")
                assert all("text" in citation(viewer, path, about) for about in abouts(text)[:2])
        assert "+0.1" in page(viewer, link(page(viewer, "/compare?track=metrics.json"), "effect of lr"))
        assert "per-case scores" in page(viewer, "/cases?track=metrics.json", 400)
        text = page(viewer, "/cases?track=awkward&base=HEAD")
        for address in re.findall(r'href="(/case\?[^"]*)"', text)[::3]:
            assert "without replies" in page(viewer, html.unescape(address))
        assert "51–60 of 60" in page(viewer, link(page(viewer, "/cases?track=t"), "Next"))
        run = project.read("results/t/run.json")
        ask(viewer, path := "/label?track=t&metric=good", offered(page(viewer, path)) | {"label": 1})
        text = page(viewer, path)
        assert "evalcite label add t good" in text and "in the sample: 1" in text
        assert project.read("results/t/run.json") == run
        stamp = ask(viewer, "/stamp").text
        project.write("metrics.json", '{"f1": 0.95}')  # As DVCLive does, with no word to dvc.lock.
        assert ask(viewer, "/stamp").text != stamp
    assert project.cli("label", "add", "t", "good", "--json").json["figure"]["judged"]["labels"] == 1


def test_a_case_is_labelled_whatever_its_id(repo):
    import_text(repo, "csv", "case,output,good\n100%41 \u202e,Yes,1\n")
    with Project(repo.path).view(port=0) as viewer:
        form = offered(page(viewer, path := "/label?track=t&metric=good")) | {"label": 1}
        assert ask(viewer, path, form).status == 303
        assert "in the sample: 1" in page(viewer, path)
        listing = page(viewer, "/cases?track=t")
        address, item = re.search(r'href="(/case\?[^"]*)" data-item="([^"]*)"', listing).groups()
        assert link(page(viewer, html.unescape(address)), "List").endswith(f"#{item}")


def test_the_command(original):
    assert "evalcite log" in original.cli("view", "nowhere", "--no-open", code=2).text
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        Project(original.path).view(port=taken.getsockname()[1])
    words = "view", "HEAD:offline", "--port", "0", "--no-open", "--lang", "zh"
    with Running(original.path).start(*words, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.url = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", process.url)
            text = page(process, "/")
            assert "0.967" in text and 'lang="zh-Hans"' in text
        finally:
            process.send_signal(signal.SIGINT)
        told = process.stderr.read()
    assert process.returncode == 0, told
