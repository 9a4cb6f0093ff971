import json
import re
import shutil

import pytest
import yaml

from evalcite import files
from evalcite.core.change import change
from evalcite.core.run import Row
from evalcite.core.usage import AMOUNT
from evalcite.execution.plan import make_plan
from evalcite.execution.responses import Attempt, Key, Responses, responses_path
from evalcite.project.params.read import read_params
from evalcite.project.suite.freeze import freeze
from evalcite.project.suite.frozen import open_frozen
from evalcite.runs.inputs import system_of
from evalcite.scoring.response import Response
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree
from support.imports import import_text, run_import, shown
from support.project import Project

N, PRICE = 40, {"input": 2, "output": 10}
USAGE = ["latency", "latency_p95", "input_tokens", "output_tokens", "cost", "cost_per_success"]


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project", N)


def spend(project, seconds=1, tokens=1, silent=0):
    """Score stored responses, of which the last ten are wrong and the first `silent` have no usage."""
    tree = WorkTree(project.path)
    project.write("app/tokens.txt", f"{tokens} {silent}")
    freeze(tree)
    track, suite, attempts = read_params(tree).track("offline"), open_frozen(tree), {}
    for at, case in enumerate(suite.cases):
        usage = {"input_tokens": 1000 * tokens, "output_tokens": (100 + at % 5 * 50) * tokens}
        reply = Response(f"ok {case.id}" if at < N - 10 else "no", usage={} if at < silent else usage)
        attempts[Key(case.id, 0, 0)] = Attempt(reply, seconds * (1 + at / 10))
    plan = make_plan(system_of(Holdings(tree), track), track, suite.manifest)
    responses = Responses(plan, "2026-01-02T03:04:05Z", {}, attempts)
    files.write(tree.root / responses_path("offline"), responses.encode())
    return project.cli("stage", "score", "offline", "--json").json["tracks"]["offline"]


def priced(project, *gates, **options):
    project.set_track("offline", price=PRICE)
    project.set_params(gates={"offline": list(gates)})
    track = spend(project, **options)
    project.commit()
    return track


def write(project, *sentences):
    """Each is its words and the arguments of `cite`. `{}` stands for the cited value."""
    cited = [(words, project.cli("cite", *asked.split(), "--json").json) for words, asked in sentences]
    text = (
        f"{words.format(each['value'] + each['marker'])}\n\n{each['footnote']}\n" for words, each in cited
    )
    project.write("a.md", "\n".join(text))


def findings(project, *options, name="a.md"):
    return [
        each["code"] for each in project.cli("audit", name, "--json", *options, code=None).json["findings"]
    ]


def changes(project, *options, track="offline"):
    return project.cli("diff", "--json", *options).json["tracks"][track]["changes"]


def test_a_price_gives_every_figure_of_speed_and_cost(project):
    track = priced(project)
    values = {name: figure["value"] for name, figure in track["metrics"].items()}
    assert values == pytest.approx(
        dict(zip(["pass", *USAGE], [0.75, 2.95, 4.7, 1000, 200, 0.004, 0.004 / 0.75], strict=True))
    )
    assert all(track["metrics"][name]["approximate"] for name in USAGE)
    assert (track["metrics"]["latency_p95"]["low"], track["metrics"]["latency_p95"]["high"]) == (4.4, None)
    assert "0.004000" in (text := project.cli("show").text)
    assert "at least 4.400" in text
    assert "latency" not in project.read("results/offline/scores.csv")
    assert list(json.loads(project.read("results/offline/metrics.json"))) == ["pass", *USAGE]


def test_a_project_that_does_not_ask_keeps_its_output_and_can_still_cite(project):
    track = spend(project)
    assert list(track["metrics"]) == ["pass"]
    assert json.loads(project.read("results/offline/run.json"))["format"] == 1
    write(
        project, ("Mean latency is {}.", "offline latency"), ("It writes {} tokens.", "offline output_tokens")
    )
    assert f"run={track['run']}" in project.read("a.md")
    assert findings(project) == []
    assert "`price" in project.cli("cite", "offline", "cost", code=2).err


def test_times_stay_out_of_the_id_and_a_citation_keeps_to_its_own(project):
    project.set_suite(metrics=["pass", "latency"])
    first = spend(project)
    write(project, ("Mean latency is {}.", "offline latency"))
    earlier = project.read("a.md")
    second = spend(project, seconds=2)
    assert (second["run"], second["metrics"]["latency"]["value"]) == (first["run"], pytest.approx(5.9))
    write(project, ("Mean latency is {}.", "offline latency"))
    assert findings(project, "--current") == []
    project.write("both.md", f"{earlier}\n{project.read('a.md')}")
    assert findings(project, name="both.md") == []
    assert findings(project, "--current", name="both.md") == ["superseded"]
    project.write("a.md", earlier)
    shutil.rmtree(project.path / "results/_cited")
    assert "footnote-edited" in findings(project)


def test_refresh_moves_a_time_although_the_id_has_stayed(project):
    priced(project)
    write(project, ("Mean latency is {}.", "offline latency"))
    spend(project, seconds=2)
    project.cli("refresh", "a.md")
    assert "Mean latency is 5.900 s[^" in project.read("a.md")
    assert findings(project, "--current") == []


def test_an_edited_time_is_seen(project):
    spend(project)
    write(project, ("Mean latency is {}.", "offline latency"))
    for record in project.path.glob("results/**/run.json"):
        project.edit(record, '"1 1.1 ', '"1 0.1 ')
    assert findings(project) == ["altered-run"]


def test_a_tenfold_cost_is_a_regression_that_fails_its_gate_and_can_be_cited(project):
    priced(project, {"metric": "cost", "margin": 0.001})
    spend(project, tokens=10)
    moved = changes(project)
    assert {name: moved[name]["verdict"] for name in ("latency", "cost", "cost_per_success")} == {
        "latency": "unchanged",
        "cost": "regressed",
        "cost_per_success": "regressed",
    }
    assert project.cli("gate", "--json", code=1).json["checks"][0]["delta"] == pytest.approx(0.036)
    write(project, ("The change in cost is {}.", "offline cost --base HEAD"))
    assert findings(project) == []
    project.edit("a.md", "The change in cost is +", "Cost improved by ")
    assert findings(project) == ["wrong-delta"]


@pytest.mark.parametrize(("seconds", "verdict"), [(1.01, "PASS"), (0.5, "PASS"), (3, "FAIL")])
def test_a_margin_on_latency_needs_no_listing(project, seconds, verdict):
    project.set_params(gates={"offline": [{"metric": "latency", "stratum": "odd", "margin": 0.5}]})
    spend(project)
    project.commit()
    spend(project, seconds, tokens=2)
    assert project.cli("gate", "--json", code=None).json["verdict"] == verdict


def test_a_ceiling_on_a_percentile_without_an_upper_bound_is_not_passed(project):
    priced(project, {"metric": "latency_p95", "max": 100}, {"metric": "cost", "max": 1})
    checks = project.cli("gate", "--json").json["checks"]
    assert [check["verdict"] for check in checks] == ["INCONCLUSIVE", "PASS"]
    assert "72 independent cases" in project.cli("gate").text


@pytest.mark.parametrize(("silent", "verdict"), [(5, "INCONCLUSIVE"), (N, "REFUSED")])
def test_a_reply_without_usage_is_never_free(project, silent, verdict):
    priced(project, {"metric": "cost", "margin": 0.001})
    cost = spend(project, silent=silent)["metrics"].get("cost")
    assert f"{silent} on cost" in project.cli("show").text
    assert f"{silent} on cost" in (gated := project.cli("gate", code=None).text)
    assert f"offline: {verdict}" in gated
    if silent < N:
        assert (cost["value"], cost["n"], cost["unmetered"]) == (pytest.approx(0.004), 35, 5)
        write(project, ("A case costs {}.", "offline cost"))
        assert findings(project) == []
        project.edit("a.md", "unmetered = 5, ", "")
        assert findings(project) == ["footnote-edited"]


def test_a_changed_price_is_no_changed_system(project):
    priced(project)
    project.set_track("offline", price={"input": 1, "output": 5})
    assert project.cli("status", "--json", code=1).json["tracks"]["offline"]["changed"] == ["price"]
    project.cli("stage", "score", "offline")
    assert project.cli("diff", "--json", code=3).json["tracks"]["offline"]["differs"] == ["price"]
    assert changes(project, "--vary", "price")["cost"]["verdict"] == "lower"
    aligned = project.cli("diff", "--align", "--json").json["tracks"]["offline"]
    assert (aligned["setup_differs"], aligned["changes"]["cost"]["verdict"]) == (["price"], "unchanged")
    assert project.take_calls() == []


def test_another_model_brings_its_own_price(project):
    priced(project)
    project.set_track("offline", model="m2", price={"input": 20, "output": 100})
    spend(project)
    assert changes(project, "--vary", "model")["cost"]["verdict"] == "higher"
    write(project, ("The change in cost is {}.", "offline cost --base HEAD --vary model"))
    assert findings(project) == []


@pytest.mark.parametrize("price", [3, {"input": 1}, {"input": 1, "output": "$2"}, {"input": -1, "output": 1}])
def test_a_price_is_two_numbers(project, price):
    project.set_track("offline", price=price)
    assert "per million tokens" in project.cli("status", code=2).text


def test_each_model_of_a_matrix_has_its_own_price(project):
    matrix = {"model": ["a", "b"]}
    for price, message in ((PRICE, "List it by model"), ({"a": PRICE}, "none for the model `b`")):
        project.set_track("offline", matrix=matrix, price=price)
        assert message in project.cli("status", code=2).text
    project.set_track("offline", price={"a": PRICE, "b": {"input": 3, "output": 0}})
    tracks = read_params(WorkTree(project.path)).tracks.values()
    assert [track.price for track in tracks] == [PRICE, {"input": 3, "output": 0}]


def test_a_table_takes_a_figure_that_no_run_lists(project):
    spend(project)
    row = project.cli("table", "--metric", "latency", "--json").json["rows"]["offline"]
    assert row["overall"]["value"] == pytest.approx(2.95)
    project.cli("table", "--metric", "latency", "-o", "a.md")
    assert findings(project) == []


def test_cost_without_a_price_is_refused_before_any_call(project):
    project.set_suite(metrics=["pass", "cost"])
    project.cli("freeze")
    assert "`price: {input:" in project.cli("stage", "run", "offline", code=2).text


def test_a_report_with_them_passes_the_audit(project):
    priced(project)
    spend(project, 2, 2, silent=1)
    project.cli("report", "--base", "HEAD", "-o", "a.md", "--lang", "zh")
    assert "置信区间 至少 8.800，近似" in project.read("a.md")
    assert findings(project) == []


def test_the_audit_knows_what_prose_calls_them(project):
    priced(project)
    cited = {name: project.cli("cite", "offline", name, "--json").json for name in ("pass", *USAGE)}
    sentences = {
        "The p95 latency is 4.7 s{latency_p95} and the mean latency is 2,950 ms{latency}.": [],
        "Latency at the 95th percentile is 4.7 seconds{latency_p95}.": [],
        "A case costs $0.004{cost}, and the cost per success is $0.0053{cost_per_success}.": [],
        "At little cost and low latency, it reaches 75%{pass}.": [],
        "P95 延迟为 4.7 秒{latency_p95}，平均成本为 0.004 元{cost}。": [],
        "The mean latency is 4.7 s{latency_p95}.": ["wrong-metric"],
        "The p95 latency is 2.95 s{latency}.": ["wrong-metric"],
        "The cost per success is $0.004{cost}.": ["wrong-metric"],
        "每次成功的成本为 0.004 元{cost}。": ["wrong-metric"],
        "Mean latency is 2.95 ms{latency}.": ["value-mismatch"],
        "A case costs $0.009{cost}.": ["value-mismatch"],
        "每条用例的成本为 ¥0.009{cost}。": ["value-mismatch"],
        "A case costs $0.004{cost} (95% CI $0.0039–$0.0040).": ["value-mismatch"],
        "It costs $0.009 for each question that is asked{cost}.": ["value-mismatch"],
        "It costs $0.004 for each question that is asked{cost}.": [],
        "A case costs 0.4 cents{cost}, or 0.4¢{cost}.": [],
        "It costs $4.00{cost} per 1,000 calls (95% CI $3.77–$4.23).": [],
        "It costs $4 per thousand calls{cost}, or $0.004{cost} a call.": [],
        "It costs $4/1,000 calls{cost}.": [],
        "It costs $4{cost} for 1,000 calls.": [],
        "Across a thousand calls the cost is $0.004{cost}.": [],
        "It costs $0.004{cost}, which is $4{cost} per 1,000 calls.": [],
        "Mean latency is 0.049 minutes{latency}.": [],
        "Mean latency is 2.95 minutes{latency}.": ["value-mismatch"],
        "Mean latency is 2,950 ms{latency} (95% CI 2,900–3,000).": ["value-mismatch"],
        "Per 1k calls, it costs $4{cost}.": [],
        "每千次调用的成本为 4 元{cost}。": [],
        "每 10,000 次调用花费 40 元{cost}。": [],
        "At $2 per million tokens, it costs $0.004{cost}.": [],
        "It costs $0.004{cost} per 1,000 calls.": ["value-mismatch"],
        "Its cost per 1,000 calls is $0.004{cost}.": ["value-mismatch"],
        "It costs $4{cost} a call, and we pay per 1,000 calls.": ["value-mismatch"],
        "It costs $4,000{cost} per million tokens.": ["value-mismatch"],
        "A case costs 0.004 cents{cost}.": ["value-mismatch"],
    }
    markers = {name: each["marker"] for name, each in cited.items()}
    paragraphs = [
        *(each.format(**markers) for each in sentences),
        *(each["footnote"] for each in cited.values()),
    ]
    project.write("a.md", "\n\n".join(paragraphs))
    found = {sentence: [] for sentence in sentences}
    for finding in project.cli("audit", "a.md", "--json", code=1).json["findings"]:
        found[list(sentences)[finding["line"] // 2]].append(finding["code"])
    assert found == sentences


@pytest.mark.parametrize(
    ("heading", "metric", "right", "wrong"),
    [
        ("Cost per 1,000 calls", "cost", "$4.00", "$0.004"),
        ("Cost ($/1k)", "cost", "4.00", "0.004"),
        ("Cost (cents)", "cost", "0.40", "0.004"),
        ("Latency (ms)", "latency", "2950", "2.95"),
    ],
)
def test_a_heading_gives_the_measure_for_audit_and_refresh(project, heading, metric, right, wrong):
    priced(project)
    cited = project.cli("cite", "offline", metric, "--json").json
    table = f"| run | {heading} |\n|-|-|\n| ours | NUMBER{cited['marker']} |\n\n{cited['footnote']}\n"
    project.write("a.md", table.replace("NUMBER", wrong))
    assert findings(project) == ["value-mismatch"]
    project.write("a.md", table.replace("NUMBER", right))
    assert findings(project) == []
    spend(project, seconds=2, tokens=2)
    project.cli("refresh", "a.md")
    doubled = {"$4.00": "$8.00", "4.00": "8.00", "0.40": "0.80", "2950": "5900"}[right]
    assert f"| {doubled}[^" in project.read("a.md")


@pytest.mark.parametrize(
    ("column", "expected"), [("Latency (ms)", [[], [], ["value-mismatch"]]), ("latency", [[], [], []])]
)
def test_an_imported_time_has_the_unit_of_its_heading(repo, column, expected):
    import_text(repo, "csv", costs(2000).replace("cost", column))
    cited, found = repo.cli("cite", "t", "latency", "--json").json, []
    for time in ("3,000 ms", "3.0 s", "3000 s"):
        repo.write("a.md", f"An answer takes {time}{cited['marker']}.\n\n{cited['footnote']}\n")
        found.append(findings(repo))
    assert found == expected


def test_an_edited_interval_is_seen_in_a_row_of_several_figures(project):
    priced(project)
    project.cli("table", "--metric", "cost", "-o", "a.md")
    assert findings(project, "--strict") == []
    text = project.read("a.md")
    row = next(line for line in text.splitlines() if line.startswith("| `offline`"))
    assert row.count("[^") > 1
    project.write("a.md", text.replace(row, row.replace("–0.004", "–0.009")))
    assert findings(project) == ["value-mismatch"]


@pytest.mark.parametrize("command", [("table", "--metric", "latency_p95"), ("report",)])
def test_an_interval_without_an_upper_bound_is_audited_and_refreshed(project, command):
    def bounds(text):
        return set(re.findall(r"at least ([\d.]*\d)", text))

    priced(project)
    project.cli(*command, "-o", "a.md")
    text = project.read("a.md")
    project.write("a.md", text.replace("| at least ", "| at least 1", 1))
    assert findings(project) == ["value-mismatch"]
    project.write("a.md", text)
    spend(project, seconds=2)
    project.cli("refresh", "a.md")
    assert {*map(float, bounds(project.read("a.md")))} == {2 * float(each) for each in bounds(text)} != set()


def test_a_replay_is_not_told_apart_by_its_times(tmp_path):
    project = Project.create(tmp_path / "project")
    project.set_track("offline", price=PRICE)
    project.stages()
    project.commit()
    assert project.cli("replay", "HEAD", "--json").json["verdict"] == "identical"
    explained = project.cli("explain", "HEAD", "workspace", "--json").json
    assert (list(explained["metrics"]), explained["a"]["responses"]) == (["pass"], True)


def test_a_scorer_of_that_name_stays_the_users_own(project):
    project.write(
        "suite/scorers.py", "def cost(case, response):\n    return response['usage'].get('input_tokens', 0)"
    )
    project.set_suite(metrics=["pass", {"name": "cost", "range": "none", "better": "lower"}])
    assert spend(project)["metrics"]["cost"]["value"] == 1000
    project.commit()
    spend(project, tokens=10)
    assert changes(project)["cost"]["verdict"] == "regressed"


def test_llmperf_gives_its_mean_and_p95(repo, reference):
    metrics = shown(run_import(repo, "csv", reference / "llmperf/anyscale_70b.csv"))["metrics"]
    assert round(metrics["latency"]["value"], 4) == 2.3547
    assert [round(metrics["latency_p95"][key], 4) for key in ("value", "low", "high")] == [
        3.1632,
        2.9865,
        3.6761,
    ]


def costs(times):
    rows = (f"c{at},{int(at < 30)},{times * (1 if at < 30 else 3)}" for at in range(N))
    return "\n".join(["case,pass,cost", *rows, ""])


@pytest.mark.parametrize("options", [(), ("--range", "cost=none"), ("--metric", "cost_per_success")])
def test_an_imported_cost_gives_the_cost_per_success(repo, options):
    found = shown(import_text(repo, "csv", costs(1), *options))["metrics"]["cost_per_success"]
    assert [round(found[key], 4) for key in ("value", "low", "high")] == [2, 1.3315, 3.0647]


@pytest.mark.parametrize(("before", "after"), [(0.001, 0.01), (1, 10), (0, 1)])
def test_an_imported_cost_is_gated(repo, before, after):
    repo.write("params.yaml", yaml.safe_dump({"gates": {"t": [{"metric": "cost", "margin": 0.001}]}}))
    import_text(repo, "csv", costs(before))
    repo.commit()
    import_text(repo, "csv", costs(after))
    assert changes(repo, track="t")["cost"]["verdict"] == "regressed"
    repo.cli("gate", code=1)


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.docx"])
def test_refresh_moves_the_count_in_a_tables_heading(repo, name):
    import_text(repo, "csv", costs(1))
    repo.cli("table", "--metric", "pass", "-o", name)
    import_text(repo, "csv", costs(1) + "".join(f"more{at},1,1\n" for at in range(20)))
    (moved,) = repo.cli("refresh", name, "--json").json["changes"]
    assert {"old": "40", "new": "60"} in moved["numbers"]
    assert findings(repo, name=name) == []


def test_an_edited_count_in_a_tables_heading_is_seen(repo):
    import_text(repo, "csv", costs(1))
    repo.cli("table", "--metric", "pass", "-o", "a.md")
    repo.write("a.md", repo.read("a.md").replace("(n = 40) |", "(n = 400) |"))
    assert findings(repo) == ["value-mismatch"]


def test_a_model_card_keeps_the_bounds_of_a_small_cost(repo):
    import_text(repo, "csv", costs(1e-7))
    index = yaml.safe_load(repo.cli("table", "--metric", "cost", "--format", "model-index").out)
    (metric,) = index["model-index"][0]["results"][0]["metrics"]
    assert 0 < metric["args"]["low"] < metric["value"] < metric["args"]["high"]


def test_a_gate_finds_a_cost_under_another_heading(repo):
    gates = [{"metric": "cost", "margin": 1}, {"metric": "cost", "max": 100}, {"metric": "cost", "max": 2}]
    repo.write("params.yaml", yaml.safe_dump({"gates": {"t": gates}}))
    import_text(repo, "csv", costs(1).replace("cost", "cost_usd"))
    repo.commit()
    import_text(repo, "csv", costs(10).replace("cost", "cost_usd"))
    checks = repo.cli("gate", "--json", code=1).json["checks"]
    assert [each["verdict"] for each in checks] == ["FAIL", "PASS", "FAIL"]
    assert [each["alpha"] for each in checks] == pytest.approx([0.05 / 3] * 3)


@pytest.mark.parametrize("column", ["Cost", "cost_usd", "成本（元）"])
def test_a_cost_under_another_heading_is_no_rate(repo, column):
    metrics = shown(import_text(repo, "csv", costs(0.1).replace("cost", column)))["metrics"]
    assert (metrics[column]["approximate"], metrics["cost_per_success"]["value"]) == (
        True,
        pytest.approx(0.2),
    )


def test_a_few_dear_cases_do_not_hide_a_tenfold_change():
    cheap, dear = (
        [Row(str(at), {"cost": times * (100 if at < 2 else 1)}) for at in range(N)] for times in (1, 10)
    )
    rise, fall = change(cheap, dear, "cost", AMOUNT), change(dear, cheap, "cost", AMOUNT)
    assert (rise.verdict, fall.verdict) == ("regressed", "improved")
    assert rise.low < rise.delta < rise.high
    assert change(cheap, [Row("0", {"cost": 2000}), *cheap[1:]], "cost", AMOUNT).verdict == "inconclusive"


def test_a_column_of_verdicts_is_no_amount(repo):
    metrics = shown(import_text(repo, "csv", "case,latency\na,PASS\nb,FAIL\n"))["metrics"]
    assert (list(metrics), metrics["latency"]["high"] < 1) == (["latency"], True)


def test_a_row_of_units_under_the_header_is_named(repo):
    result = import_text(repo, "csv", "case,latency,cost\n,s,$\na,1.5,0.1\nb,2,0.2\n", code=2)
    assert "source:2: this row has no `case`" in result.text
