"""A cited difference may have today's interval or the narrower one of release 0.1.0, and no other."""

from functools import partial

import pytest

from evalcite.features.cite.citation import cite_change
from evalcite.features.cite.keep import keep
from evalcite.stats.intervals import paired_interval_of
from evalcite.vcs.tree import WorkTree
from support.cited import OFFLINE, OLD, Evidence, make_run

TODAY, RELEASED = "+0.055 to +0.143", "+0.058 to +0.140"
SENTENCE = "Pass rose by 0.100[^delta]."


@pytest.fixture
def repo(tmp_path):
    return Evidence.create(tmp_path / "repo")


def as_released(write):
    """What `write` gives with the interval of 0.1.0."""
    with pytest.MonkeyPatch.context() as patch:
        uncorrected = partial(paired_interval_of, continuity=0)
        patch.setattr(
            "evalcite.core.aggregators.mean.paired_interval_of", lambda *given: uncorrected(*given[:3])
        )
        return write()


def with_interval(repo, bounds):
    text = repo.footnoted(SENTENCE)
    assert TODAY in text
    return text.replace(TODAY, bounds)


@pytest.mark.parametrize("bounds", [TODAY, RELEASED])
def test_either_interval_passes_and_fix_leaves_it_alone(repo, bounds):
    text = with_interval(repo, bounds)
    assert repo.findings(text, "--strict", "--fix") == []
    assert repo.read("doc.md") == text


@pytest.mark.parametrize("bounds", ["+0.057 to +0.141", "+0.058 to +0.143", "+0.055 to +0.140"])
def test_any_other_is_an_error_and_fix_writes_todays(repo, bounds):
    text = with_interval(repo, bounds)
    assert repo.findings(text) == [("footnote-edited", 3)]
    assert "0.055–0.143 there" in repo.cli("audit", "doc.md", code=1).text
    assert repo.findings(text, "--fix") == []
    assert repo.read("doc.md") == with_interval(repo, TODAY)


def test_a_released_footnote_that_is_fixed_for_another_reason_still_backs_its_sentence(repo):
    text = as_released(lambda: repo.footnoted("Pass rose by 0.100[^delta] [+0.058, +0.140]."))
    assert repo.findings(text.replace("n = 220", "n = 200"), "--strict", "--fix") == []
    assert TODAY in repo.read("doc.md")


@pytest.mark.parametrize(
    ("sentence", "is_right"),
    [
        ("Pass rose by 0.100[^delta] [+0.055, +0.143].", True),
        ("Pass rose by 0.100[^delta] (95% CI +0.058 to +0.140, n = 220).", True),
        ("Pass rose by 10 points[^delta] (95% CI 5.8 to 14.0).", True),
        ("Pass rose by 10 points[^delta] (95% CI 0.06–0.14).", True),
        ("Pass rose by 12.5%[^delta] (95% CI 6.9% to 17.9%).", True),
        ("通过率提升 10 个百分点[^delta]（95% 置信区间 5.5–14.3）。", True),
        ("Pass rose by 0.100[^delta] (99% CI +0.042 to +0.156).", True),
        ("Pass moved by +0.9 points[^delta-near] (95% CI -0.9 to +2.7), within noise.", True),
        ("Pass fell by 10 points[^fall] (95% CI 5.5 to 14.3).", True),
        ("Pass fell by 10 points[^fall] (95% CI -5.8 to -14.0).", True),
        ("Pass moved by -0.100[^fall] [-0.143, -0.055].", True),
        ("Pass moved by -0.100[^fall] [+0.055, +0.143].", False),
        ("Pass rose by 0.100[^delta] [+0.080, +0.120].", False),
        ("Pass rose by 0.100[^delta] [+0.059, +0.141].", True),
        ("Pass rose by 0.100[^delta] [+0.058, +0.163].", False),
        ("通过率提升 10 个百分点[^delta]（95% 置信区间 8–12）。", False),
        ("Pass moved by +0.009[^delta-near] [+0.011, +0.029], within noise.", False),
    ],
)
def test_bounds_in_a_sentence(repo, sentence, is_right):
    fall = cite_change(OFFLINE, OLD, "pass")
    keep(WorkTree(repo.path), fall.runs)
    text = f"{repo.footnoted(sentence)}\n{fall.footnote.replace(fall.marker, '[^fall]')}\n"
    assert repo.findings(text) == ([] if is_right else [("value-mismatch", 1)])


def released_report(repo, base, *options):
    repo.publish(base)
    repo.commit()
    repo.publish(OFFLINE)
    as_released(lambda: repo.cli("report", "-o", "report.md", "--base", "HEAD", *options))
    return repo.read("report.md")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_released_report_passes_until_its_bounds_are_edited(repo, lang):
    text = released_report(repo, OLD, "--lang", lang)
    assert RELEASED in text
    assert repo.findings(text, "--strict") == []
    edited = repo.findings(text.replace("[+0.058,", "[+0.088,"))
    assert {code for code, _ in edited} == {"value-mismatch"}


def test_a_gain_that_only_the_narrower_interval_showed_is_a_warning_that_says_why(repo):
    text = released_report(repo, make_run("offline", {"pass": 192}, day="2026-08-01"))
    assert {code for code, _ in repo.findings(text)} == {"within-noise"}
    assert "0.1.0 gave +0.027 [+0.002, +0.052], which was too narrow" in repo.cli("audit", "doc.md").text
