"""The audit's findings that a report need not raise, so that it passes `audit --strict` as written."""

from collections.abc import Callable

from evalcite.features.audit.prose.model_names import ModelNames
from evalcite.features.audit.prose.names import Names
from evalcite.features.claims.citation import cite_claim
from evalcite.features.diff.words import BASE, BRIDGE
from evalcite.features.report import words
from evalcite.features.report.report import Report
from evalcite.features.show.words import METRIC, STRATUM, VALUE
from evalcite.output.blocks import Silence
from evalcite.output.citation import Citation
from evalcite.output.figures import VERDICTS


def stated(report: Report) -> Callable[[Citation], list[Silence]]:
    """For a citation, the findings that the report already tells its reader in words."""
    claims = {cite_claim(claim).tag: claim for track in report.tracks for claim in track.figures.claims}
    outdated = {
        run.id
        for track in report.tracks
        for run, fields in ((track.run, track.outdated), (track.base, track.base_outdated))
        if run and fields
    } | {track.setup.base.id for track in report.tracks if track.setup}

    def silences(cited: Citation) -> list[Silence]:
        claim = claims.get(cited.tag)
        findings = {
            "config-changed": any(run.id in outdated for run in cited.runs),
            "claim-changed": claim and claim.changed,
            "claim-expired": claim and claim.expired(),
        }
        return [Silence(code, words.SILENCED()) for code, applies in findings.items() if applies]

    return silences


def homonyms(report: Report) -> list[Silence]:
    """The checks that cannot work here, as when a track is called `base` like one of the columns."""
    phrases = [METRIC, STRATUM, VALUE, BASE, words.HEAD, words.DELTA, *VERDICTS.values()]
    ours = [*(phrase() for phrase in phrases), *report.vary, BRIDGE()]
    metrics = [metric for run in report.runs for metric in run.record.metrics]
    tracks = {**dict.fromkeys((run.record.labels.track for run in report.runs), ()), **report.aliases}
    checks: dict[str, tuple[Names | ModelNames, list[str]]] = {
        "wrong-track": (Names(tracks), [*ours, *metrics]),
        "wrong-model": (
            ModelNames({run.record.tag_fields["m"]: () for run in report.runs}),
            [*ours, *metrics],
        ),
        "wrong-metric": (Names(dict.fromkeys(metrics, ())), ours),
        "wrong-scope": (Names({name: () for run in report.runs for name in run.strata}), ours),
    }
    clashing = (code for code, (names, texts) in checks.items() if any(map(names.find, texts)))
    return [Silence(code, words.HOMONYM()) for code in clashing]
