"""The findings that a generated document need not raise, so that it passes `audit --strict` as written."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase
from evalcite.core.run import Run
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.prose.model_names import ModelNames
from evalcite.features.audit.prose.names import Names
from evalcite.features.audit.rules import CODES
from evalcite.features.claims.citation import cite_claim
from evalcite.features.claims.model import Claim
from evalcite.output.blocks import Silence
from evalcite.output.citation import Citation
from evalcite.project.params.read import read_params
from evalcite.vcs.tree import WorkTree

_STATED = Phrase("the report says so", "报告中已注明")
_HOMONYM = Phrase("one of the project's names is also a heading here", "项目中的某个名称与此处的表头同名")


def current_project(workspace: WorkTree) -> AuditedProject:
    """The project as the audit sees it. A workspace in mid-edit does not block a document on the past."""
    try:
        read_params(workspace)
    except InputError:
        return AuditedProject(workspace.root, workspace.require_git().commit("HEAD"), CODES)
    return AuditedProject(workspace.root, None, CODES)


def outdated(run: Run | None, project: AuditedProject) -> list[str]:
    """The recipe fields that the project has changed since the run."""
    changed = project.changes_since(run.record) if run else []
    return ["track"] if changed is None else changed


def stated(claims: Iterable[Claim], outdated_runs: Collection[str]) -> Callable[[Citation], list[Silence]]:
    """For a citation, the findings that the document already tells its reader in words."""
    by_tag = {cite_claim(claim).tag: claim for claim in claims}

    def silences(cited: Citation) -> list[Silence]:
        claim = by_tag.get(cited.tag)
        findings = {
            "config-changed": any(run.id in outdated_runs for run in cited.runs),
            "claim-changed": claim and claim.changed,
            "claim-expired": claim and claim.expired(),
        }
        return [Silence(code, _STATED()) for code, applies in findings.items() if applies]

    return silences


def homonyms(
    runs: Sequence[Run], aliases: Mapping[str, Sequence[str]], headings: Mapping[str, Sequence[str]]
) -> list[Silence]:
    """The checks that cannot work, as when a track is called `base` like one of the columns.

    `headings` gives, by the code of a check, the texts that are not meant as names of what it checks.
    """
    tracks = {**dict.fromkeys((run.record.labels.track for run in runs), ()), **aliases}
    checks: dict[str, Names | ModelNames] = {
        "wrong-track": Names(tracks),
        "wrong-model": ModelNames({run.record.tag_fields["m"]: () for run in runs}),
        "wrong-metric": Names({metric: () for run in runs for metric in run.record.metrics}),
        "wrong-scope": Names({name: () for run in runs for name in run.strata}),
    }
    return [
        Silence(code, _HOMONYM()) for code, texts in headings.items() if any(map(checks[code].find, texts))
    ]
