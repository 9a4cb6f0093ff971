"""Find and read the documents that a user names, in the workspace or at a commit."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.document import Document
from evalcite.documents.findings import reason_for
from evalcite.documents.formats import BY_ENDING
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.csv import FORMAT as CSV
from evalcite.documents.formats.markdown import FORMAT as MARKDOWN
from evalcite.documents.formats.unsupported import UNSUPPORTED
from evalcite.documents.pasted import with_pasted_notes
from evalcite.project.layout import SUITE
from evalcite.vcs import lfs
from evalcite.vcs.tree import CommitTree, WorkTree, is_litter

log = logging.getLogger(__name__)

_KNOWN = UNSUPPORTED | BY_ENDING
# `vendor` is not among them, since test teams keep their suppliers' reports there.
_VENDORED = {
    *("node_modules", "bower_components", "site-packages", ".tox", ".venv", "venv"),
    *("third_party", "third-party", "3rdparty"),
}


class DocumentPath(NamedTuple):
    path: Path
    """Absolute."""
    format: Format
    in_folder: bool
    """Whether it was found in a folder rather than named itself."""
    tree: WorkTree | CommitTree
    """The whole repository that holds it. Outside any, the folder in which it was found."""

    @property
    def name(self) -> str:
        return typed_name(self.path)

    @property
    def from_top(self) -> str:
        """Its path in `tree`."""
        return self.path.relative_to(self.tree.root).as_posix()

    def read(self) -> RawDocument:
        if self.tree.commit:
            data = self.tree.read(self.from_top) or b""
        else:
            with files.explained(self.name, "read"):
                self._refuse_large(self.path.stat().st_size)
            data = lfs.content(self.tree.git, files.read_bytes(self.path, self.name), self.name) or b""
        self._refuse_large(len(data))
        return RawDocument(data, self.name, beside=self._beside)

    def open(self) -> Document:
        """An InputError from here does not name the file, so that its text can be an `Unread.reason`."""
        try:
            document = self.format.read(self.read())
            return document if self.format is MARKDOWN else with_pasted_notes(document)
        except InputError as error:
            raise InputError(reason_for(error)) from error

    def _beside(self, name: str) -> bytes | None:
        """A commit's tree follows links itself, and only within the commit."""
        resolved = os.path.normpath if self.tree.commit else os.path.realpath
        path = Path(resolved(self.path.parent / name))
        if not path.is_relative_to(self.tree.root) or ".git" in path.relative_to(self.tree.root).parts:
            raise InputError(
                worded(
                    "it is outside the repository. Copy it into the repository.",
                    "它在仓库之外。请把它复制到仓库中。",
                ),
                name,
            )
        if self.tree.commit:
            return self.tree.read(path.relative_to(self.tree.root).as_posix())
        return self._replace(path=path).read().data if os.path.isfile(path) else None  # noqa: PTH113

    def _refuse_large(self, size: int) -> None:
        if size > (most := self.format.most_bytes):
            message = worded(
                f"it is larger than {most // 2**20} MB. Split it, or save a copy without its pictures.",
                f"它超过 {most // 2**20} MB。请拆分，或另存一份不含图片的副本。",
            )
            raise InputError(message, self.name)


def find(paths: Iterable[str | os.PathLike[str]], revision: CommitTree | None) -> list[DocumentPath]:
    """A folder stands for its documents, short of those that git ignores and those of other projects.

    A named file with an unknown ending is taken for Markdown.
    """
    found: dict[Path, DocumentPath] = {}
    for given in map(Path, paths):
        if not (documents := _at(given, revision)):
            raise InputError(
                worded(
                    "this folder holds no document. Name the document itself.",
                    "该目录中没有文档。请直接指定文档。",
                ),
                str(given),
            )
        found |= {each.path: each for each in documents if not (each.in_folder and each.path in found)}
    return [found[path] for path in sorted(found)]


def find_all(workspace: WorkTree, revision: CommitTree | None) -> list[DocumentPath]:
    """The documents of the whole repository. A suite's cases and corpus are test data, and are passed over.

    To have none yet is no fault, so that a hook or a CI job goes on.
    """
    top = workspace.whole().root
    data = (f"/{SUITE}/cases/", f"/{SUITE}/corpus/")
    found = [each for each in _at(top, revision) if not any(part in f"/{each.from_top}" for part in data)]
    if not found:
        log.warning(
            worded("%s holds no document, so nothing was checked.", "%s 中没有文档，因此未作检查。"), top
        )
    return sorted(found, key=lambda each: each.path)


def _at(given: Path, revision: CommitTree | None) -> list[DocumentPath]:
    path = given.resolve()
    tree = revision.whole() if revision else _workspace_of(path)
    inside = _in_commit(tree, path, given) if isinstance(tree, CommitTree) else _in_workspace(path)
    if inside is None:
        return [DocumentPath(path, format_of(path), False, tree)]
    documents = (file for file in inside if _is_document(file.relative_to(path)))
    return [DocumentPath(file, format_of(file), True, tree) for file in documents]


def typed_name(path: Path) -> str:
    """As the user would type it, from the current folder."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


def is_vendored(path: str) -> bool:
    return not _VENDORED.isdisjoint(path.split("/"))


def format_of(path: PurePath) -> Format:
    """A CSV file is mostly data, so it is a document only when it is named."""
    return CSV if path.suffix.lower() in CSV.endings else _KNOWN.get(path.suffix.lower(), MARKDOWN)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in _KNOWN and not (is_vendored(path.as_posix()) or is_litter(path.as_posix()))


def _workspace_of(path: Path) -> WorkTree:
    return WorkTree(next(folder for folder in (path, *path.parents) if folder.is_dir())).whole()


def _in_commit(tree: CommitTree, path: Path, given: Path) -> list[Path] | None:
    """The files in a folder, or None if the path is itself a file."""
    name = path.relative_to(tree.root).as_posix() if path.is_relative_to(tree.root) else None
    if not (names := tree.files(name) if name else []):
        advice = worded("Give the path that it had then, or drop --at.", "请给出它当时的路径，或去掉 --at。")
        raise InputError(
            worded(
                f"there is no such file or folder at {tree.name}. {advice}",
                f"{tree.name} 中没有这个文件或目录。{advice}",
            ),
            str(given),
        )
    return None if names == [name] else [tree.root / name for name in names]


def _in_workspace(path: Path) -> list[Path] | None:
    if not path.is_dir():
        with files.explained(path, "read"):
            path.stat()
        return None
    tree = WorkTree(path)
    names = tree.git and tree.git.unignored(".")
    if not names:
        names = [name for name in tree.files(".") if "/." not in f"/{name}"]
    return [path / name for name in names if (path / name).is_file()]
