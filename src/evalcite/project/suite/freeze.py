"""Validate a suite and write down what it is."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evalcite import files
from evalcite.core.clock import today
from evalcite.core.errors import InputError, Problems
from evalcite.core.identity import canonical
from evalcite.core.language import Phrase, worded
from evalcite.project.layout import FROZEN, MANIFEST
from evalcite.project.suite import checks
from evalcite.project.suite.copies import warn_of_copies
from evalcite.project.suite.draft import Draft, read_draft
from evalcite.project.suite.frozen import CASES, CORPUS, Suite, citable
from evalcite.project.suite.likely_mistakes import warn_of_likely_mistakes
from evalcite.project.suite.manifest import Manifest, stored_manifest
from evalcite.project.suite.scorers import Scorers
from evalcite.scoring.examiner import Examiner
from evalcite.vcs.tree import CommitTree, WorkTree

log = logging.getLogger(__name__)

_PARTS = {
    "corpus": Phrase("corpus", "语料库"),
    "cases": Phrase("cases", "用例"),
    "scoring": Phrase("scoring", "评分方式"),
    "world": Phrase("recorded world", "录制的外部数据"),
}


def freeze(tree: WorkTree) -> Manifest:
    """Freeze the workspace's suite into results/_suite. Every problem is reported at once."""
    stored_manifest(tree)  # A newer evalcite's manifest is refused, not overwritten.
    problems = Problems()
    draft, examiner, _ = _validated(tree, problems)
    if not problems:
        _check_versions(tree, draft, problems)
    problems.raise_any()
    warn_of_likely_mistakes(draft)
    warn_of_copies(draft.cases, examiner)
    for caution in filter(None, (metric.caution for metric in examiner.metrics.values())):
        log.warning("%s", caution)
    if not draft.sources.match(tree):
        raise InputError(
            worded(
                "a suite file changed while it was being frozen. Run the command again.",
                "冻结期间有测试集文件发生了变化。请重新运行该命令。",
            )
        )
    with files.exclusive(
        tree.root,
        "_suite",
        worded("another freeze is running. Wait for it to end.", "另一个冻结正在进行。请等它结束。"),
        wait=60,
    ):
        files.write_all(_inputs(draft, tree.root / FROZEN) | {tree.root / MANIFEST: draft.manifest.encode()})
    if (day := draft.settings.review_by) and day < today().isoformat():
        log.warning(
            worded(
                "the suite was due for renewal on %s. Review its cases, then move `review_by`.",
                "测试集已于 %s 到期，需要复审。请复审用例，然后推后 `review_by`。",
            ),
            day,
        )
    return draft.manifest


@contextmanager
def frozen_aside(tree: WorkTree) -> Iterator[Suite]:
    """Freeze a suite into a temporary folder, leaving the project's results alone."""
    problems = Problems()
    draft, examiner, scorers = _validated(tree, problems)
    problems.raise_any()
    with TemporaryDirectory(prefix="evalcite-") as folder:
        files.write_all(_inputs(draft, Path(folder)))
        cases = [placed.case for placed in draft.cases]
        yield Suite(draft.manifest, cases, Path(folder, CORPUS), examiner, scorers, draft.settings.judged)


def _validated(tree: WorkTree, problems: Problems) -> tuple[Draft, Examiner, Scorers]:
    draft, built = read_draft(tree, problems), {}
    read_cleanly = not problems
    scorers = Scorers(tree)
    cases = [placed.case for placed in draft.cases]
    with problems.caught():
        built = (
            scorers.build(draft.scorers, draft.settings, draft.definitions, cases) if draft.scorers else {}
        )
    examiner = Examiner(built, draft.settings.rules, citable(draft.corpus, cases), scorers.checks)
    checks.check_suite(draft, examiner, problems)
    if read_cleanly:
        checks.check_denominators(draft, examiner, problems)
    return draft, examiner, scorers


def _check_versions(tree: WorkTree, draft: Draft, problems: Problems) -> None:
    """One version, one content: a suite that differs from the committed one needs a higher version."""
    new, document = draft.manifest, draft.settings.document
    head = tree.git and tree.git.commit("HEAD")
    old = stored_manifest(CommitTree(tree.git, head, "HEAD")) if tree.git and head else None
    if not old or old.name != new.name:
        return
    changes = {
        "corpus": old.hashes.corpus != new.hashes.corpus,
        "cases": old.hashes.cases != new.hashes.cases,
    }
    if old.fingerprint != new.fingerprint and not _is_raised(old.version, new.version):
        parts = [part for part, changed in changes.items() if changed]
        parts = parts or ["scoring" if old.dataset == new.dataset else "world"]
        what = worded(" and ", "和").join(worded(*_PARTS[part]) for part in parts)
        problems.add(_unraised(what, "version", old.version), document.place("version"))
    before, after = old.corpus_version, new.corpus_version
    if changes["corpus"] and before and after and not _is_raised(before, after):
        problems.add(
            _unraised(worded(*_PARTS["corpus"]), "corpus_version", before), document.place("corpus_version")
        )


def _is_raised(old: str, new: str) -> bool:
    """Versions without numbers have no order, so any other one will do."""
    before, after = (
        [int(part) for part in re.findall(r"\d+", version.partition("-")[0])] for version in (old, new)
    )
    return after > before if before and after and after != before else old != new


def _unraised(what: str, key: str, committed: str) -> str:
    following = re.sub(r"\d+(?=\D*$)", lambda last: str(int(last[0]) + 1), committed)
    example = (
        worded(f", to {following} for example", f"，例如改为 {following}") if following != committed else ""
    )
    return worded(
        f"the {what} changed since {key} {committed} was committed. Raise `{key}`{example}.",
        f"{key} {committed} 提交之后，{what}有了改动。请调高 `{key}`{example}。",
    )


def _inputs(draft: Draft, folder: Path) -> dict[Path, files.Content]:
    cases = (placed.case.content() for placed in draft.cases)
    return {folder / CASES: _lines(cases), folder / CORPUS: _lines(draft.corpus.values())}


def _lines(records: Iterable[Any]) -> Iterator[bytes]:
    return (canonical(record) + b"\n" for record in records)
