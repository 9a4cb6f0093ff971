"""Give a folder a working project. Nothing is overwritten and nothing is committed."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.fields import internal
from evalcite.core.language import worded
from evalcite.features.init import additions, ci, content, gitlab, requirements, words
from evalcite.features.init.found import Own, has_suite, own_results
from evalcite.features.init.requirements import REQUIREMENTS
from evalcite.files import yaml12
from evalcite.project.layout import LIVE, PARAMS, PROMPTS, SUITE, SUITE_FILE
from evalcite.vcs import dvc_meta, dvc_repo
from evalcite.vcs.git import Git, run_git
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_GATE_JOB = "evalcite gate"


@dataclass(frozen=True)
class Scaffolded:
    created: list[str] = field(default_factory=list)
    extended: list[str] = field(default_factory=list)
    by_hand: dict[str, str] = field(default_factory=dict)
    """What to add to each file that could not be extended safely."""
    own: Own | None = internal(default=None)
    """What the folder has in place of a suite, if it was given none."""


def init(
    root: Path, service: str | None = None, rubrics: Sequence[str] = (), *, starter: bool = True
) -> Scaffolded:
    """A folder gets only the jobs of `service` if it has results of its own, or wants no `starter`."""
    if not starter and (rubrics or not service):
        raise InputError(
            worded(
                "--no-starter writes only the CI jobs. Give it with --ci, and without --rubric.",
                "--no-starter 只生成 CI 作业。请与 --ci 同用，且不要加 --rubric。",
            )
        )
    git = Git.find(root)
    top, folder = (git.top, git.prefix.rstrip("/")) if git else (root, "")
    tree = WorkTree(root)
    own = own_results(tree, starter=starter) if service and not rubrics else None
    scaffold = _Scaffold(tree, own)
    for name in rubrics:
        scaffold.add(*content.rubric(name))
    if service:
        ci.check(service, folder)
        scaffold.plan_ci(service, Path(os.path.relpath(top, root)), folder)
    if own:
        scaffold.create_git()
    else:
        scaffold.plan_project()
        scaffold.create_git()
        scaffold.plan_dvc()
        for path, lines in content.LINES.items():
            scaffold.extend(path, additions.with_lines(scaffold.text(path), lines))
    files.write_all(
        {root / path: text.encode(errors="surrogateescape") for path, text in scaffold.texts.items()}
    )
    return scaffold.done


class _Scaffold:
    """Gathers the text of every file first, so that all are written or none."""

    def __init__(self, tree: WorkTree, own: Own | None) -> None:
        self.tree, self.done = tree, Scaffolded(own=own)
        self.texts: dict[str, str] = {}

    def plan_project(self) -> None:
        params, pipeline = self._mapping(PARAMS), self._mapping("dvc.yaml")
        has_tracks = self.tree.read(SUITE_FILE) is not None and bool({"tracks", "live"} & params.keys())
        if not has_tracks:
            block = content.params(taken=params.keys())
            self.extend(PARAMS, additions.with_keys(self.text(PARAMS), block), block)
            for path, text in content.starter(samples=not self._has_own_suite()).items():
                self.add(path, text)
        elif not self.tree.files(PROMPTS):
            # English: written to the project's files, which are the same in every language.
            self.add(
                f"{PROMPTS}/.gitkeep", "The pipeline depends on this folder, and git keeps no empty one.\n"
            )
        if "evalcite freeze" not in str(pipeline.get("stages")):
            extended = additions.with_entries(self.text("dvc.yaml"), "stages", content.stages())
            self.extend("dvc.yaml", extended, additions.under("stages", content.stages()))
        if "live" in params or not has_tracks:
            self.add(f"{LIVE}/dvc.yaml", content.live_pipeline())

    def _has_own_suite(self) -> bool:
        """An interrupted `init` may have left a part of the starter's."""
        samples = content.starter(samples=True)
        return has_suite(self.tree) and any(
            self.text(path) != samples.get(path) for path in self.tree.files(SUITE)
        )

    def plan_ci(self, service: str, top: Path, folder: str) -> None:
        """`top` leads from the project to the top of its repository."""

        def read(path: str) -> str:
            return self.text((top / path).as_posix())

        has_tracks = not self.done.own
        # A project without tracks is judged as committed, so its jobs fetch no large file and no submodule.
        attributes = self.tree.whole().named(".gitattributes") if has_tracks else []
        needs = ci.Needs(
            folder,
            has_tracks,
            has_gate=self.done.own != "documents",
            has_lfs=any("filter=lfs" in read(path) for path in attributes),
            has_submodules=has_tracks and bool(read(".gitmodules")),
            gitlab_stage=gitlab.stage(read(gitlab.PIPELINE)),
            in_merge_requests=service != "gitlab" or gitlab.uses_merge_request_pipelines(read),
        )
        workflows = ci.workflows(service, needs)
        for path, text in workflows.items():
            if _GATE_JOB in text and _GATE_JOB not in (read(path) or text):
                log.warning(words.NO_GATE_JOB(path=path))
            self.add((top / path).as_posix(), text)
        if service == "gitlab":
            if self.done.created and not needs.in_merge_requests:
                log.info(words.IN_BRANCH_PIPELINES(path=min(workflows, key=len)))
            block = additions.under("include", gitlab.includes(workflows))
            extended = gitlab.with_includes(read(gitlab.PIPELINE), workflows)
            self.extend((top / gitlab.PIPELINE).as_posix(), extended, block)
        self._plan_requirements((top / REQUIREMENTS).as_posix())

    def _plan_requirements(self, at_top: str) -> None:
        """evalcite is on no package index, where its name could be anyone's, so CI needs its address."""
        text, shared = self.text(REQUIREMENTS), self.text(at_top)
        if self.tree.read(REQUIREMENTS) is None and shared:
            text = f"-r {at_top}\n"
        sources = [text, shared] if f"-r {at_top}" in text else [text]
        line = requirements.own_requirement()
        if not any(map(requirements.has_source, sources)):
            if line and all(map(requirements.can_extend, sources)):
                text = additions.with_lines(text, [line])
            else:
                self.done.by_hand[REQUIREMENTS] = f"{line or requirements.PLACEHOLDER}\n"
        self.extend(REQUIREMENTS, text)
        written = "\n".join(sources)
        address = requirements.address_in(written if requirements.has_source(written) else line or "")
        if address and requirements.is_private(address):
            log.warning(words.PRIVATE_ADDRESS(address=address, path=REQUIREMENTS))
        elif address and not requirements.has_source(written):
            log.info(words.PUBLIC_ADDRESS(address=address))

    def create_git(self) -> None:
        root = self.tree.root
        if not Git.find(root):
            run_git(root, "init", "--quiet")
            if not WorkTree(root).require_git().answer("config", "init.defaultBranch"):
                run_git(root, "symbolic-ref", "HEAD", "refs/heads/main")  # As the manual calls it.
            self.done.created.append(".git/")

    def plan_dvc(self) -> None:
        root = self.tree.root
        git = WorkTree(root).require_git()
        if not dvc_meta.dvc_root(root):
            dvc_repo.require_readable_git(root)
            if git.ignores(".dvc/"):
                raise InputError(worded(*words.DVC_IGNORED))
            self.texts |= content.DVC
            self.done.created.append(".dvc/")
        elif dvc_meta.dvc_root(root) == root:  # `dvc init --no-scm` or a failed write may have left one out.
            for path, text in content.DVC.items():
                self.add(path, text)

    def add(self, path: str, text: str) -> None:
        if self.tree.read(path) is None:
            self.extend(path, text)

    def extend(self, path: str, text: str | None, by_hand: str = "") -> None:
        if text is None:
            self.done.by_hand[path] = by_hand
        elif text != self.text(path):
            (self.done.created if self.tree.read(path) is None else self.done.extended).append(path)
            self.texts[path] = text

    def text(self, path: str) -> str:
        return (self.tree.read(path) or b"").decode(errors="surrogateescape")

    def _mapping(self, path: str) -> dict[str, object]:
        return yaml12.load_mapping(self.tree.read(path) or b"", path)
