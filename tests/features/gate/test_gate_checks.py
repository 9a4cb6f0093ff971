"""The three checks, on imported runs in a repository that has params.yaml and no suite."""

import random

import pytest

from evalcite.core.scale import Scale
from evalcite.features.gate import checks as gate_checks
from evalcite.features.gate.terms import Term
from evalcite.project.params.gates import Gate
from support.gates import MARGIN, branch, make_run, put_gates, put_run, verdicts

RATING, COST = Scale((1, 5)), Scale((0, 10), "lower")


def term(kind, threshold=None, alpha=0.05):
    return Term(Gate("ext", "pass", None, kind, threshold), alpha)


@pytest.mark.parametrize(
    ("before", "after", "scale", "margin", "verdict"),
    [
        ([1] * 5, [1] * 5, None, 0, "PASS"),
        ([1] * 220, [0] * 6 + [1] * 214, None, 0.02, "INCONCLUSIVE"),
        ([1] * 220, [0] * 7 + [1] * 213, None, 0.02, "FAIL"),
        ([1] * 2000, [0] * 10 + [1] * 1990, None, 0.02, "PASS"),
        ([0] * 40, [1] * 20 + [0] * 20, None, 0, "PASS"),
        ([4] * 100, [3] * 100, RATING, 0.5, "FAIL"),
        ([4] * 100, [3] * 100, RATING, 1.5, "PASS"),
        ([2] * 100, [5] * 100, COST, 1, "FAIL"),
        ([5] * 100, [2] * 100, COST, 1, "PASS"),
    ],
)
def test_margin(before, after, scale, margin, verdict):
    runs = [make_run(scores, scale=scale) for scores in (before, after)]
    assert gate_checks.paired(term("margin", margin), *runs).verdict == verdict


@pytest.mark.parametrize(
    ("scores", "scale", "kind", "threshold", "verdict"),
    [
        ([1] * 205 + [0] * 15, None, "min", 0.89, "PASS"),
        ([1] * 205 + [0] * 15, None, "min", 0.8901, "INCONCLUSIVE"),
        ([1] * 205 + [0] * 15, None, "min", 0.94, "FAIL"),
        ([0.7] * 3, None, "min", 0.7, "INCONCLUSIVE"),
        ([2] * 100, COST, "max", 3, "PASS"),
        ([2] * 100, COST, "max", 2.01, "INCONCLUSIVE"),
        ([2] * 100, COST, "max", 1.9, "FAIL"),
        ([4] * 100, RATING, "min", 3.5, "PASS"),
        ([250, 350], Scale(None, "lower"), "max", 300, "PASS"),
        ([250, 351], Scale(None, "lower"), "max", 300, "FAIL"),
    ],
)
def test_floors_and_ceilings(scores, scale, kind, threshold, verdict):
    assert gate_checks.floor(term(kind, threshold), make_run(scores, scale=scale)).verdict == verdict


def test_one_new_failure_fails_whatever_was_fixed():
    check = gate_checks.paired(term("no_new_failures"), make_run([1, 0, 0, 0]), make_run([0, 1, 1, 0]))
    assert (check.verdict, check.broke) == ("FAIL", ["c0000"])
    runs = [make_run(scores, scale=COST) for scores in ([0, 3], [0, 9])]
    assert gate_checks.paired(term("no_new_failures"), *runs).verdict == "PASS"


def test_an_unchanged_noisy_system_seldom_fails_twelve_checks():
    rng, trials, failures = random.Random(12), 200, 0
    for _ in range(trials):
        runs = [[make_run([int(rng.random() < 0.7) for _ in range(40)]) for _ in "ab"] for _ in range(12)]
        checks = [gate_checks.paired(term("margin", 0.02, 0.05 / 12), *pair) for pair in runs]
        failures += any(check.verdict == "FAIL" for check in checks)
    assert failures / trials <= 0.025


def test_the_checks_share_the_error_rate_and_only_fail_blocks(repo):
    usage = {"latency": {"value": 0.4, "n": 220}, "output_tokens": {"value": 90, "n": 220}}
    ceilings = [{"metric": "latency", "max": 0.5}, {"metric": "output_tokens", "min": 10, "max": 100}]
    put_gates(repo, MARGIN | {"min": 0.96}, *ceilings)
    put_run(repo, [1] * 220, usage=usage)
    branch(repo)
    put_run(repo, [0] * 2 + [1] * 218, usage=usage, code="new")
    result = repo.cli("gate", "main", "--json")
    assert verdicts(result) == ["INCONCLUSIVE", "PASS", "PASS", "PASS", "PASS"]
    assert [check["alpha"] for check in result.json["checks"]] == [0.025, 0.025, None, None, None]
    assert "97.5%" in repo.cli("gate", "--strict", code=1).text
    put_run(repo, [0] * 6 + [1] * 214, usage=usage | {"latency": {"value": 0.51, "n": 220}})
    result = repo.cli("gate", "--lang", "en", code=1)
    assert "latency: max 0.5 0.510 (n = 220) FAIL" in result.text
    assert "pass: min 0.96 lies within its interval, so it may flake" in result.text
    assert "门禁：FAIL" in repo.cli("gate", "--lang", "zh", code=1).out


@pytest.mark.parametrize("committed", [False, True])
def test_a_first_run_meets_its_floors_and_skips_the_rest(repo, committed):
    if committed:
        branch(repo)
    put_gates(repo, MARGIN, {"metric": "pass", "min": 0.5})
    put_run(repo, [1] * 40)
    assert verdicts(repo.cli("gate", "--json", "--strict")) == ["SKIPPED", "PASS"]
    put_run(repo, [0] * 40)
    assert verdicts(repo.cli("gate", "--json", code=1)) == ["SKIPPED", "FAIL"]


@pytest.mark.parametrize(
    ("gate", "message"),
    [
        ({"metric": "pas", "min": 0.5}, "Did you mean `pass`?"),
        ({"metric": "pass", "stratum": "acls", "min": 0.5}, "Did you mean `acl`?"),
        ({"metric": "pass", "margn": 0.1}, "Did you mean `margin`?"),
        ({"metric": "pass"}, "checks nothing"),
        ({"min": 0.5}, "`metric` must be one name"),
        ({"metric": "pass", "min": "80%"}, "must be a number"),
        ({"metric": "pass", "min": 80}, "80% of a rate is 0.8"),
        ({"metric": "pass", "margin": -0.1}, "cannot be below 0"),
        ({"metric": "pass", "no_new_failures": "yes"}, "`true` or `false`"),
        ({"metric": "latency", "margin": 0.1}, "no `latency` for each case"),
        ({"metric": "latency", "stratum": "acl", "max": 1}, "whole track only"),
        ({"claim": "vendor", "min": 0.5}, "cannot read a claim"),
        ({"metric": "pass", "min": "claim:vendor"}, "cannot read a claim"),
        ({"metric": "pass", "min": {"claim": "vendor"}}, "cannot read a claim"),
        ({"metric": "vendor", "min": 0.5}, "cannot read a claim"),
        ("pass", "must be a mapping"),
    ],
)
def test_a_gate_that_cannot_be_read_is_an_error_at_its_line(repo, gate, message):
    put_run(repo, [1, 1], usage={"latency": {"value": 1, "n": 2}}, strata={"c0000": "acl"})
    repo.write("claims/vendor/claim.json", "{}")
    put_gates(repo, gate)
    error = repo.cli("gate", code=2).err
    assert message in error
    assert "params.yaml:3" in error


def test_a_misspelt_track_is_an_error_and_mending_a_gate_loosens_nothing(repo):
    put_run(repo, [1] * 40)
    repo.write("params.yaml", "gates: {exd: [{metric: pass, min: 0.5}]}")
    assert "there is no track `exd`" in repo.cli("gate", code=2).err
    put_gates(repo, {"metric": "pas", "min": 0.5})
    branch(repo)
    repo.cli("gate", code=2)
    put_gates(repo, {"metric": "pass", "min": 0.5})
    assert repo.cli("gate", "--json").json["loosened"] == []


def test_the_merge_base_is_used_and_a_shallow_clone_is_told_what_to_fetch(repo, tmp_path):
    put_gates(repo, MARGIN)
    put_run(repo, [1] * 20 + [0] * 20)
    branch(repo)
    repo.commit("on the branch")
    repo.git("checkout", "-q", "main")
    put_run(repo, [1] * 40)
    repo.commit("main moves on")
    repo.git("checkout", "-q", "feature")
    assert verdicts(repo.cli("gate", "main", "--json")) == ["PASS"]
    for options in ([], ["--no-single-branch"]):
        clone = repo.clone(tmp_path / f"clone{len(options)}", "--depth=1", *options)
        command = clone.cli("gate", "origin/main", code=2).err.partition("Fetch the rest: git ")[2]
        clone.git(*command.split())
        assert verdicts(clone.cli("gate", "origin/main", "--json")) == ["PASS"]
