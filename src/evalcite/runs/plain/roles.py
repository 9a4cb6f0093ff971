"""Which dependencies are code, and which data. In doubt it is data, whose change forbids a comparison."""

import posixpath
from collections.abc import Collection
from functools import cached_property

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.runs.plain.provenance import param_names
from evalcite.vcs.tree import Tree, WorkTree, is_inside

ATTRIBUTE = "evalcite"

_SOURCE_ENDINGS = (
    ".py .pyi .pyx .ipynb .r .rmd .qmd .jl .sh .bash .zsh .ps1 .bat .js .mjs .jsx .ts .tsx .java .kt .scala "
    ".go .rs .c .h .cc .cpp .hpp .cu .cs .rb .pl .php .lua .swift .m .sql .smk .nf .sbatch .slurm"
)
# English: names of files.
_SOURCE_NAMES = "dockerfile makefile requirements.txt pyproject.toml setup.cfg poetry.lock uv.lock"
_SOURCE = {*_SOURCE_ENDINGS.split(), *_SOURCE_NAMES.split()}
_BESIDE_SOURCE = {"readme.md", "readme.rst", "license", "py.typed", ".gitkeep"}


class RoleError(InputError):
    """A fault in .gitattributes, and so in no one metrics file."""


class Roles:
    """The workspace decides for all of history, so that a file has one role on both sides of a diff."""

    def __init__(self, workspace: WorkTree) -> None:
        self._workspace = workspace
        self._is_code: dict[str, bool] = {}

    @cached_property
    def provenance(self) -> dict[str, str]:
        """The params that are the model, the prompt and the seed."""
        return param_names(self._workspace)

    def code_among(self, paths: Collection[str], tree: Tree) -> set[str]:
        new = [path for path in paths if path not in self._is_code]
        inside = [path for path in new if is_inside(path)]
        git = self._workspace.git
        declared = git.attribute(ATTRIBUTE, inside) if git and inside else {}
        for path in new:
            role = declared.get(path, "unspecified")
            if role not in ("code", "data", "unspecified"):
                message = worded(
                    f"`{path}` must have `{ATTRIBUTE}=code` or `{ATTRIBUTE}=data`. Correct its line.",
                    f"`{path}` 必须带有 `{ATTRIBUTE}=code` 或 `{ATTRIBUTE}=data`。请修正它所在的行。",
                )
                raise RoleError(message, ".gitattributes")
            self._is_code[path] = role == "code" or (role != "data" and self._looks_like_code(path, tree))
        return {path for path in paths if self._is_code[path]}

    def _looks_like_code(self, path: str, tree: Tree) -> bool:
        """A source file, or a folder in git that holds nothing else."""
        if _is_source(path) or not is_inside(path) or (self._workspace.root / path).is_file():
            return _is_source(path)
        git = self._workspace.git
        files = (git.unignored(path) if git else []) or tree.files(path)
        significant = [
            file
            for file in files
            if posixpath.basename(file).lower() not in _BESIDE_SOURCE and not file.endswith(".pyc")
        ]
        return bool(significant) and all(map(_is_source, significant))


def _is_source(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return name in _SOURCE or posixpath.splitext(name)[1] in _SOURCE
