"""The Python API: each reporting command as a method that returns a type of `evalcite.results`."""

import os
from collections.abc import Sequence
from pathlib import Path

from evalcite import results
from evalcite.core.errors import InputError
from evalcite.core.fields import without_internals
from evalcite.features.diff.diff import diff
from evalcite.features.gate.judge import gate
from evalcite.features.log.log import log
from evalcite.features.show.references import with_references
from evalcite.features.show.show import show
from evalcite.project.layout import find_root
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree

_Path = str | os.PathLike[str]


class Project:
    """The project at or above a folder. Other paths are taken from that folder.

    A side is a git revision, a run id or `workspace`, optionally followed by `:TRACK`.
    Bad input raises `evalcite.InputError`. A refused comparison is a result, not an error.
    """

    def __init__(self, path: _Path = ".", *, pull: bool = False) -> None:
        """With `pull`, a DVC metrics file that a call needs is fetched from the remote, as by `--pull`."""
        self._pull = pull
        self._folder = Path(path).absolute()
        if not self._folder.is_dir():
            raise InputError(f"`{path}` is not a folder. Give a project's folder, or one inside it.")
        self._root = find_root(self._folder)

    def show(self, side: str = WORKSPACE, *, given: str | None = None) -> results.Show:
        """Figures per track and stratum. With `given`, only over the cases that passed that metric."""
        tree = self._tree()
        return without_internals(with_references(show(resolve(tree, side), given=given), tree))

    def diff(
        self,
        base: str = "HEAD",
        head: str = WORKSPACE,
        *,
        track: str | None = None,
        vary: str | Sequence[str] = (),
        align: bool = False,
    ) -> results.Diff:
        """Head minus base, for each track that the comparison rule allows."""
        tree = self._tree()
        found = diff(resolve(tree, base), resolve(tree, head), track=track, vary=_fields(vary), align=align)
        return without_internals(found)

    def gate(
        self,
        base: str | None = None,
        *,
        track: str | None = None,
        strict: bool = False,
        vary: str | Sequence[str] = (),
        align: bool = False,
        accept_gate_changes: bool = False,
    ) -> results.Gate:
        """Hold the workspace to its gates, against its merge base with `base` or the main branch."""
        gated = gate(
            self._tree(),
            base,
            track=track,
            strict=strict,
            vary=_fields(vary),
            align=align,
            accept_gate_changes=accept_gate_changes,
        )
        return without_internals(gated)

    def log(self, revision: str = WORKSPACE, *, track: str | None = None) -> results.Log:
        """Each track's runs through history."""
        return without_internals(log(self._tree(), revision, track=track))

    def cite(
        self,
        track: str | None = None,
        metric: str | None = None,
        *,
        at: str = WORKSPACE,
        stratum: str | None = None,
        given: str | None = None,
        case: str | None = None,
        base: str | None = None,
        vary: str | Sequence[str] = (),
        percent: bool = False,
        claim: str | None = None,
        into: _Path | None = None,
        format: str | None = None,
        lang: str | None = None,
    ) -> results.Citation:
        """Cite a figure, and copy its run to results/_cited. A stale or altered one raises `RefusedError`."""
        from evalcite.features.cite.cite import cite

        return cite(
            self._tree(),
            track,
            metric,
            at=at,
            stratum=stratum,
            given=given,
            case=case,
            base=base,
            vary=_fields(vary),
            percent=percent,
            claim=claim,
            into=into and self._folder / into,
            format_=format,
            lang=lang,
        )

    def audit(
        self,
        paths: _Path | Sequence[_Path],
        *,
        at: str | None = None,
        strict: bool = False,
        current: bool = False,
        trace: bool = False,
        lang: str | None = None,
    ) -> results.Audit:
        """Check documents, or folders of them. It writes nothing and runs none of the project's code."""
        from evalcite.features.audit.audit import audit

        named = [self._folder / path for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        return audit(self._tree(), named, at=at, strict=strict, current=current, with_trace=trace, lang=lang)

    def _tree(self) -> WorkTree:
        """A new one for each call, since files and commits change between calls."""
        return WorkTree(self._root, pulls=self._pull)


def _fields(vary: str | Sequence[str]) -> Sequence[str]:
    return [vary] if isinstance(vary, str) else vary
