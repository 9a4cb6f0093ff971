"""The Python API: each command as a method that returns a type of `evalcite.results`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalcite import results
from evalcite.core.errors import InputError
from evalcite.core.language import speaking, worded
from evalcite.features.diff import cases as diff_cases
from evalcite.features.diff import view as diff_view
from evalcite.features.diff.diff import diff
from evalcite.features.gate import view as gate_view
from evalcite.features.gate.gate import gate
from evalcite.features.imports.imports import import_
from evalcite.features.log import view as log_view
from evalcite.features.log.log import log
from evalcite.features.show import cases as show_cases
from evalcite.features.show import view as show_view
from evalcite.features.show.references import with_references
from evalcite.features.show.show import show
from evalcite.features.status import view as status_view
from evalcite.features.status.status import status
from evalcite.importers import formats
from evalcite.importers.intake import Request
from evalcite.importers.rows import NAME, Rows
from evalcite.importers.source import Option, Range, Source, read_range
from evalcite.output.python import to_python
from evalcite.project.layout import find_root
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree

if TYPE_CHECKING:
    from evalcite.features.view.server import Viewer

_Path = str | os.PathLike[str]
_Names = str | Sequence[str]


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
            raise InputError(
                worded(
                    f"`{path}` is not a folder. Give a project's folder, or one inside it.",
                    f"`{path}` 不是目录。请给出项目目录或其中的子目录。",
                )
            )
        self._root = find_root(self._folder)

    def run(self, tracks: _Names = (), *, force: bool = False) -> results.Show:
        """Bring tracks up to date through DVC. The default is every track that is not live."""
        from evalcite.features.run.run import run

        shown = run(self._tree(), _listed(tracks), force=force)
        return to_python(shown, show_view.as_blocks(shown))

    def dry_run(self, tracks: _Names = (), *, force: bool = False) -> results.DryRun:
        """The calls that `run` would make, judges included, and their likely cost. None is made."""
        from evalcite.features.run import dry_run_view
        from evalcite.features.run.dry_run import dry_run
        from evalcite.features.run.pipeline import chosen_tracks

        found = dry_run(tree := self._tree(), chosen_tracks(tree, _listed(tracks)), force=force)
        return to_python(found, dry_run_view.as_blocks(found))

    def try_cases(self, cases: _Names, tracks: _Names = ()) -> results.Tried:
        """Call the system on the cases with these ids, as `run --case` does. Nothing is published."""
        from evalcite.features.run import smoke_view
        from evalcite.features.run.pipeline import chosen_tracks
        from evalcite.features.run.smoke import smoke_test

        found = smoke_test(tree := self._tree(), chosen_tracks(tree, _listed(tracks)), ids=_listed(cases))
        return to_python(found, smoke_view.as_blocks(found))

    def import_(
        self,
        format: str,
        path: _Path | Rows,
        *,
        track: str,
        model: str | None = None,
        prompt: _Path | None = None,
        dataset: str | None = None,
        seed: int | str | None = None,
        judge: str | None = None,
        kind: str | None = None,
        metric: _Names = (),
        range: Mapping[str, Range] | None = None,
        lower: _Names = (),
        partial: bool = False,
        summary: bool = False,
        task: _Names = (),
        cases_of: str | None = None,
        **options: Any,
    ) -> results.Show:
        """Write another tool's results as a run. `options` are the format's own, such as `min_grade`."""
        tree, chosen = self._tree(), formats.chosen_options(format, options)
        source = Source(
            Path(NAME) if isinstance(path, Rows) else self._folder / path,
            metrics=_listed(metric),
            ranges=dict(read_range(f"{name}={_bounds(each)}") for name, each in (range or {}).items()),
            lower=_listed(lower),
            options={option: self._option(option, value) for option, value in chosen.items()},
            summary=summary,
            tasks=_listed(task),
            data=path.data if isinstance(path, Rows) else None,
        )
        if isinstance(prompt, os.PathLike) or {"/", "\\"} & set(prompt or ""):
            prompt = self._folder / str(prompt)
        given = {"model": model, "prompt": prompt, "dataset": dataset, "seed": seed, "judge": judge}
        flags = {name: None if value is None else str(value) for name, value in given.items()}
        base = resolve(tree, cases_of) if cases_of else None
        shown = import_(tree, Request(format, source, track, kind, flags, partial, base))
        return to_python(shown, show_view.as_blocks(shown))

    def record(self, track: str, rows: Iterable[Any], **options: Any) -> results.Show:
        """Write scores as a run, from mappings or a DataFrame. The rest is as for `import_("csv", …)`."""
        return self.import_("csv", Rows.of(rows), track=track, **options)

    def status(self, side: str = WORKSPACE) -> results.Status:
        """Whether each track is fresh, stale or altered."""
        found = status(resolve(self._tree(), side))
        return to_python(found, status_view.as_blocks(found))

    def show(
        self, side: str = WORKSPACE, *, given: str | None = None, case: str | None = None
    ) -> results.Show:
        """Figures per track and stratum. With `given`, only over the cases that passed that metric.

        With `case`, only the tracks that have it, each with its replies.
        """
        tree = self._tree()
        found = resolve(tree, side)
        shown = with_references(show(found, given=given), tree)
        shown = shown if case is None else show_cases.on_case(shown, found, case)
        return to_python(shown, show_view.as_blocks(shown))

    def diff(
        self,
        base: str = "HEAD",
        head: str = WORKSPACE,
        *,
        track: str | None = None,
        vary: _Names = (),
        align: bool = False,
        shared: bool = False,
        case: str | None = None,
    ) -> results.Diff:
        """Head minus base, for each track that the comparison rule allows. `case` is as for `show`."""
        tree = self._tree()
        sides = resolve(tree, base), resolve(tree, head)
        if align and case is not None:
            diff_cases.check_before_aligning(*sides, case)
        found = diff(*sides, track=track, vary=_listed(vary), align=align, shared=shared)
        found = found if case is None else diff_cases.on_case(found, case)
        return to_python(found, diff_view.as_blocks(found))

    def gate(
        self,
        base: str | None = None,
        *,
        track: str | None = None,
        strict: bool = False,
        vary: _Names = (),
        align: bool = False,
        shared: bool = False,
        accept_gate_changes: bool = False,
    ) -> results.Gate:
        """Hold the workspace to its gates, against its merge base with `base` or the main branch."""
        gated = gate(
            self._tree(),
            base,
            track=track,
            strict=strict,
            vary=_listed(vary),
            align=align,
            shared=shared,
            accept_gate_changes=accept_gate_changes,
        )
        return to_python(gated, gate_view.as_blocks(gated))

    def log(self, revision: str = WORKSPACE, *, track: str | None = None) -> results.Log:
        """Each track's runs through history."""
        found = log(self._tree(), revision, track=track)
        return to_python(found, log_view.as_blocks(found))

    def cite(
        self,
        track: str | None = None,
        metric: str | None = None,
        *,
        at: str = WORKSPACE,
        stratum: str | None = None,
        given: str | None = None,
        case: str | None = None,
        macro: bool = False,
        base: str | None = None,
        vary: _Names = (),
        align: bool = False,
        shared: bool = False,
        percent: bool = False,
        claim: str | None = None,
        into: _Path | None = None,
        after: str | None = None,
        replace: str | None = None,
        format: str | None = None,
        lang: str | None = None,
    ) -> results.Citation:
        """Cite a figure, and copy its run to results/_cited. A stale or altered one raises `RefusedError`."""
        from evalcite.features.cite.cite import cite

        cited = cite(
            self._tree(),
            track,
            metric,
            at=at,
            stratum=stratum,
            given=given,
            case=case,
            macro=macro,
            base=base,
            vary=_listed(vary),
            align=align,
            shared=shared,
            percent=percent,
            claim=claim,
            into=into and self._folder / into,
            after=after,
            replace=replace,
            format_=format,
            lang=lang,
        )
        return to_python(cited)

    def audit(
        self,
        paths: _Path | Sequence[_Path] | None = None,
        *,
        at: str | None = None,
        strict: bool = False,
        current: bool = False,
        trace: bool = False,
        lang: str | None = None,
    ) -> results.Audit:
        """Check documents: by default, the repository's. It writes nothing and runs no project code."""
        from evalcite.features.audit.audit import audit
        from evalcite.features.audit.view import as_table

        with speaking(lang):
            found = audit(
                self._tree(),
                None if paths is None else self._paths(paths),
                at=at,
                strict=strict,
                current=current,
                with_trace=trace,
                lang=lang,
            )
            return to_python(found, as_table(found))

    def refresh(
        self, paths: _Path | Sequence[_Path], *, check: bool = False, lang: str | None = None
    ) -> results.Refresh:
        """Move citations and their numbers to today's runs. With `check`, only say what would change."""
        from evalcite.features.refresh import view
        from evalcite.features.refresh.refresh import refresh

        with speaking(lang):
            found = refresh(self._tree(), self._paths(paths), check=check, lang=lang)
            return to_python(found, view.as_blocks(found, check))

    def trace(
        self,
        paths: _Path | Iterable[_Path] = (),
        *,
        at: str | None = None,
        source: _Path | Iterable[_Path] = (),
        lang: str | None = None,
    ) -> results.Trace:
        """Find the source of each number in documents: by default, in all of the repository's."""
        from evalcite.features.trace.trace import trace
        from evalcite.features.trace.view import as_table

        with speaking(lang):
            found = trace(self._tree(), self._paths(paths), at=at, sources=self._paths(source)).result
            return to_python(found, as_table(found))

    def report(
        self,
        file: _Path,
        side: str = WORKSPACE,
        *,
        base: str | None = None,
        vary: _Names = (),
        align: bool = False,
        title: str | None = None,
        fragment: bool = False,
        replies: bool = False,
        lang: str | None = None,
    ) -> results.Report:
        """Write a report, as Markdown, HTML, LaTeX or Word by the file's ending."""
        from evalcite.features.report import written
        from evalcite.features.report.report import report

        written.check_name(Path(file), fragment, replies)
        tree = self._tree()
        with speaking(lang):
            found = report(tree, side, base=base, vary=_listed(vary), align=align, replies=replies)
            made = replace(
                written.write(found, tree, self._folder / file, title, fragment), file=os.fspath(file)
            )
            return to_python(made, written.as_blocks(made))

    def view(self, side: str = WORKSPACE, *, port: int | None = None, lang: str | None = None) -> "Viewer":
        """Serve the viewer at its `url` until its `close` is called, or its `with` block ends."""
        from evalcite.features.view.server import Viewer

        with speaking(lang):
            return Viewer(self._root, side, port)

    def table(
        self,
        sides: _Names = (),
        *,
        metric: _Names = (),
        vary: _Names = (),
        file: _Path | None = None,
        fragment: bool = False,
        format: str | None = None,
        task: str | None = None,
        lang: str | None = None,
    ) -> results.Table:
        """Models side by side, with ranks as ranges. With `file`, it is also written with footnotes."""
        from evalcite.features.table import view, written
        from evalcite.features.table.table import table

        if format and file is None:
            raise InputError(
                worded(
                    "`format` is that of a file. Give `file` too.",
                    "`format` 指的是文件的格式。请同时给出 `file`。",
                )
            )
        written.check(None if file is None else Path(file), format, task, fragment)
        tree = self._tree()
        with speaking(lang):
            found = table(tree, _listed(sides), _listed(metric), _listed(vary))
            blocks = view.cited(found, {})
            if file is not None:
                found = written.write(found, tree, self._folder / file, format, task, fragment)
                found = replace(found, file=os.fspath(file))
            return to_python(found, blocks)

    def label_sample(
        self, track: str, metric: str, file: _Path, *, n: int = 50, again: bool = False, at: str = WORKSPACE
    ) -> results.LabelSheet:
        """Write a random sample of a judged metric's replies, for people to label."""
        from evalcite.features.label import sample, view

        sheet = sample.sample(self._tree(), track, metric, n, self._folder / file, again=again, at=at)
        return to_python(sheet, view.sheet_blocks(sheet))

    def label_add(
        self,
        track: str,
        metric: str,
        file: _Path | None = None,
        *,
        rater: str | None = None,
        at: str = WORKSPACE,
    ) -> results.LabelsAdded:
        """Keep a filled sheet's labels. `run` then corrects the figure. An import is corrected at once."""
        from evalcite.features.label import add, view

        added = add.add(self._tree(), track, metric, None if file is None else self._folder / file, rater, at)
        return to_python(added, view.added_blocks(added))

    def _paths(self, paths: _Path | Iterable[_Path]) -> list[Path]:
        return [self._folder / path for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]

    def _option(self, option: Option[Any], value: Any) -> Any:
        """The value as the command line would give it."""
        if option.type is Path:
            return self._folder / value
        if isinstance(value, Mapping):
            return [f"{name}={field}" for name, field in value.items()]
        return _listed(value) if option.type == list[str] else value

    def _tree(self) -> WorkTree:
        """A new one for each call, since files and commits change between calls."""
        return WorkTree(self._root, pulls=self._pull)


def _listed(names: _Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names)


def _bounds(bounds: Range) -> str:
    return "none" if bounds is None else ":".join(map(str, bounds))
