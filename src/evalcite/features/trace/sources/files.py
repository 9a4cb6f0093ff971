"""Find and read the files in which results are stored."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from evalcite.core.errors import InputError
from evalcite.documents.find import is_vendored
from evalcite.documents.findings import Unread, reason_for
from evalcite.features.trace import words
from evalcite.features.trace.sources import dvc_cache
from evalcite.files.values import READERS, ending, read_values
from evalcite.files.values.base import Values
from evalcite.project.layout import CITED_APART
from evalcite.vcs.objects import LINK, SUBMODULE
from evalcite.vcs.tree import Tree, WorkTree, is_litter

MOST_BYTES = 32 * 2**20

# Tools' own files, and the copies of past runs that citations keep
_NO_RESULTS = re.compile(
    rf"(?:^|/)(?:\.(?!deepeval/|latest_)|{CITED_APART}/|(?:locales?|i18n)/|(?:package(?:-lock)?|composer|[tj]sconfig[\w.-]*"
    r"|tokenizer\w*|vocab\w*|merges|requirements[\w.-]*|constraints|license|cmakelists|pyproject|cargo|dvc|mkdocs"
    r"|pnpm-lock|environment|(?:docker-)?compose[\w.-]*|openapi|llms[\w-]*|[\w.-]*\.schema)\.\w+$)",
    re.IGNORECASE,
)


@dataclass
class ResultFiles:
    """Paths are from the top of the repository."""

    tree: Tree
    files: dict[str, Values] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    in_dvc: Sequence[str] = ()
    """The metrics files that DVC holds, and git does not."""

    def add(self, path: str, data: bytes | None = None) -> None:
        try:
            if values := _read(self.tree, path, data):
                self.files[path] = values
        except InputError as error:
            self.unread.append(Unread(path, reason_for(error)))


def read_sources(tree: Tree, workspace: WorkTree, only: Sequence[str], also: Sequence[str]) -> ResultFiles:
    """Every result file, or those at or under the paths in `only`. A file in `also` is read in any case."""
    tracked = [path for path, entry in tree.entries().items() if entry.mode not in (LINK, SUBMODULE)]
    if only:
        paths = [name for path in only for name in _named(tree, path)]
    else:
        paths = [path for path in tracked if _may_hold_results(path)]
    in_dvc: Mapping[str, bytes | None] = dvc_cache.metrics(tree, workspace, set(tracked), only)
    sources = ResultFiles(tree, in_dvc=list(in_dvc))
    for path in sorted({*paths, *(name for each in also for name in _named(tree, each)), *in_dvc}):
        if path in in_dvc and in_dvc[path] is None:
            sources.unread.append(Unread(path, words.NOT_PULLED()))
        else:
            sources.add(path, in_dvc.get(path))
    return sources


def _named(tree: Tree, path: str) -> Iterator[str]:
    """A file that is named itself is read whatever its ending, and even if git ignores it."""
    return (name for name in tree.files(path) if name == path or ending(name) in READERS)


def _may_hold_results(path: str) -> bool:
    return ending(path) in READERS and not (_NO_RESULTS.search(path) or is_vendored(path) or is_litter(path))


def _read(tree: Tree, path: str, data: bytes | None) -> Values | None:
    file = posixpath.join(tree.root, path)
    is_large = not tree.commit and posixpath.isfile(file) and posixpath.getsize(file) > MOST_BYTES
    if is_large or len(data := data or tree.read(path) or b"") > MOST_BYTES:
        raise InputError(words.TOO_LARGE(megabytes=MOST_BYTES // 2**20))
    values = read_values(data or b"", path)
    return values if values.numbers else None
