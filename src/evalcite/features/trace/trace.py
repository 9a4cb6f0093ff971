"""Find the source of every result in a repository's documents, and say whether it still holds."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import speaking, worded
from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath, find, find_all
from evalcite.documents.findings import Finding, Flaw, Severity, Unread, included
from evalcite.documents.settings import AuditSettings, settings_in
from evalcite.documents.silences import silences
from evalcite.features.trace import arithmetic, words
from evalcite.features.trace.document import TracedDocument, Tracer
from evalcite.features.trace.errors import CONTRADICTED, DISAGREEMENT, STALE, Errors
from evalcite.features.trace.matching.verdict import Verdict
from evalcite.features.trace.reading import hints
from evalcite.features.trace.result import Source, Trace, TracedNumber
from evalcite.features.trace.sources.files import read_sources
from evalcite.features.trace.sources.history import FileHistory
from evalcite.features.trace.sources.store import Store
from evalcite.project.layout import PARAMS
from evalcite.runs.sides import revision_named
from evalcite.vcs.tree import Tree, WorkTree, is_inside

BAD_SOURCE = "bad-source"
SEVERITIES: Mapping[str, Severity] = {
    STALE: "error",
    CONTRADICTED: "error",
    BAD_SOURCE: "warning",
    **arithmetic.SEVERITIES,
}
# English: a mark in the file.
PAGE_MARK = "<!-- A page of evalcite trace -->"
"""Such a page quotes documents, and is none itself."""

Paths = Sequence[str | os.PathLike[str]]


class Tracing(NamedTuple):
    """The result, with what a page or a citation needs besides."""

    result: Trace
    documents: Sequence[TracedDocument]
    store: Store
    tree: Tree


def trace(
    workspace: WorkTree,
    paths: Paths = (),
    *,
    at: str | None = None,
    sources: Paths = (),
    lang: str | None = None,
) -> Tracing:
    """Paths are from the current folder. With none, the whole repository is traced."""
    revision = revision_named(workspace, at)
    settings = _settings(revision or workspace)
    found = find(paths, revision) if paths else find_all(workspace, revision)
    tree = _repository(found) if found else (revision or workspace).whole()
    kept = [each for each in found if not (each.in_folder and settings.excludes(each.path, workspace.root))]
    with speaking(lang), _no_collection():
        documents, unread = _opened(kept, tree.root)
        return trace_documents(tree, documents, settings, [_from_top(tree, path) for path in sources], unread)


def trace_documents(
    tree: Tree,
    documents: Mapping[str, Document],
    settings: AuditSettings,
    only: Sequence[str] = (),
    unread: Sequence[Unread] = (),
) -> Tracing:
    """`tree` is a whole repository, and every path is from its top."""
    pinned = [place for path in documents for pin in hints.pins(path, documents[path]) for place in pin.paths]
    sources = read_sources(tree, WorkTree(tree.root), only, pinned)
    store = Store(sources.files, FileHistory(sources))
    tracer = Tracer(store, _aliases(settings), all_named=bool(only))
    traced = {path: tracer.trace(path, document) for path, document in documents.items()}
    findings, silenced = _findings(traced, _flaws(traced, Errors(store, tree.git)), settings)
    shallow = [Unread(".git", words.SHALLOW())] if store.history.is_shallow else []
    unread = [*store.history.missing(), *sources.unread, *unread, *shallow]
    result = Trace(
        passed=not any(finding.severity == "error" for finding in findings),
        numbers=[number for each in traced.values() for number in _numbers(each, store)],
        findings=findings,
        unread=list({each.file: each for each in unread}.values()),
        silenced=silenced,
        documents=list(documents),
    )
    return Tracing(result, list(traced.values()), store, tree)


def source_of(verdict: Verdict, store: Store) -> Source | None:
    if not (addresses := verdict.parts or [verdict.address] * bool(verdict.address)):
        return None
    path, value = addresses[0][0], sum(store.value(each) or 0 for each in addresses) / len(addresses)
    keys = [f"{each[0]}#" * (each[0] != path) + store.files[each[0]].pointer(each[1:]) for each in addresses]
    return Source(path, f"mean({', '.join(keys)})" if verdict.parts else keys[0], value)


def _settings(tree: Tree) -> AuditSettings:
    """A params.yaml that is another tool's, and that we cannot read, must not stop a trace."""
    return (b"audit" in (tree.read(PARAMS) or b"") and settings_in(tree)) or AuditSettings()


def _aliases(settings: AuditSettings) -> list[tuple[str, str]]:
    kinds = (settings.metrics, settings.tracks, settings.strata, settings.models)
    return [(alias, name) for kind in kinds for name, aliases in kind.items() for alias in aliases]


def _repository(documents: Sequence[DocumentPath]) -> Tree:
    """Outside git, it is the outermost folder that was given."""
    tree = min((each.tree for each in documents), key=lambda tree: len(tree.root.parts))
    if not tree.git and tree.root.is_relative_to(Path.cwd()):
        tree = WorkTree(Path.cwd()).whole()
    for each in documents:
        if not each.path.is_relative_to(tree.root):
            raise InputError(
                worded(
                    f"it is not in {tree.root}, as the others are. Trace it by itself.",
                    f"它不像其他文档那样位于 {tree.root} 中。请单独追溯它。",
                ),
                each.name,
            )
    return tree


def _from_top(tree: Tree, given: str | os.PathLike[str]) -> str:
    path = Path(os.path.relpath(Path(given).resolve(), tree.root)).as_posix()
    if not is_inside(path):
        raise InputError(
            worded(
                "this source is outside the repository. Copy it into it.",
                "该来源在仓库之外。请把它复制到仓库中。",
            ),
            str(given),
        )
    if not tree.files(path):
        raise InputError(
            worded(
                f"there is no such file or folder in {tree.name}. Check the path.",
                f"{tree.name} 中没有这个文件或目录。请检查路径。",
            ),
            str(given),
        )
    return path


def _opened(found: Sequence[DocumentPath], top: Path) -> tuple[dict[str, Document], list[Unread]]:
    """A file that another includes is read there, where its macros and its headings are known."""
    documents, unread = dict[str, Document](), list[Unread]()
    for each in found:
        path = each.path.relative_to(top).as_posix()
        try:
            if each.path.suffix.lower() in (".html", ".htm") and PAGE_MARK.encode() in each.read().data:
                continue
            documents[path] = each.open()
            unread += [Unread(included(path, part.file), part.reason) for part in documents[path].unread]
        except InputError as error:
            unread.append(Unread(path, str(error)))
    for path in list(documents):
        parts = documents[path].included if path in documents else ()
        for part in {included(path, file) for file in parts} - {path}:
            documents.pop(part, None)
    return documents, unread


def _flaws(traced: Mapping[str, TracedDocument], errors: Errors) -> Iterator[tuple[str, str, Flaw]]:
    for path, each in traced.items():
        yield from ((path, code, flaw) for code, flaw in errors.of(each.numbers))
        yield from ((path, BAD_SOURCE, flaw) for flaw in each.bad_pins)
        yield from ((path, DISAGREEMENT, flaw) for flaw in errors.of_tables(each.numbers))
    documents = {path: each.document for path, each in traced.items()}
    yield from ((each.path, each.code, each.flaw) for each in arithmetic.check(documents))


def _findings(
    traced: Mapping[str, TracedDocument], flaws: Iterable[tuple[str, str, Flaw]], settings: AuditSettings
) -> tuple[list[Finding], list[Finding]]:
    """Those that stand, and those that a comment silences."""
    quiet = {path: silences(each.document) for path, each in traced.items()}
    found: dict[Finding, bool] = {}
    for path, code, flaw in flaws:
        if (severity := settings.severity.get(code, SEVERITIES[code])) != "off":
            finding = Finding(code, severity, traced[path].file_of(flaw.sentence), flaw.line, flaw.message)
            found[finding] = any(silence.covers(code, flaw) for silence in quiet[path])
    ordered = sorted(found, key=lambda finding: (finding.file, finding.line))
    return [each for each in ordered if not found[each]], [each for each in ordered if found[each]]


def _numbers(traced: TracedDocument, store: Store) -> list[TracedNumber]:
    found = [
        TracedNumber(
            traced.file_of(mention.sentence),
            mention.sentence.line(number.start),
            number.text,
            verdict.status,
            source_of(verdict, store),
            verdict.then.version.commit if verdict.then and verdict.then.version else None,
            list(verdict.evidence),
            may_be_old and verdict.status == "stale",
            is_cited,
        )
        for mention, verdict, may_be_old, is_cited in traced.numbers
        for number in mention.quantities
    ]
    return sorted(found, key=lambda number: (number.file, number.line))


@contextmanager
def _no_collection() -> Iterator[None]:
    """Stored values are many small tuples in no cycle, which the collector would visit again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # This makes what is left of them old, so that the next collection passes over it.
            gc.freeze()
            gc.enable()
            gc.unfreeze()
