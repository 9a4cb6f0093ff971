"""What a tree has changed since its lock was written. What cannot be checked is taken on the lock's word."""

from collections.abc import Iterator
from contextlib import suppress

from evalcite.core.errors import InputError
from evalcite.runs.plain.graph import Lineage
from evalcite.runs.plain.roles import is_inside
from evalcite.store.dvc_content import has_moved
from evalcite.store.dvc_lock import Locked, storable
from evalcite.store.dvc_stages import Stage, read_values
from evalcite.store.dvc_template import UnresolvedError, select
from evalcite.store.tree import Tree


def changed_since(tree: Tree, lineage: Lineage) -> tuple[str, ...]:
    inputs = dict.fromkeys((path, hashed) for path, hashed in lineage.inputs if is_inside(path))
    tree.prefetch(name for path, _ in inputs for name in (path, f"{path}.dvc"))
    changed = [*lineage.remade, *(path for path, hashed in inputs if has_moved(tree, path, hashed))]
    for stage, locked in lineage.stages:
        changed += _declaration(stage, locked)
        changed += _params(tree, locked)
    return tuple(dict.fromkeys(changed))


def _declaration(stage: Stage, locked: Locked) -> Iterator[str]:
    if stage.command not in (None, locked.command) or set(stage.deps) != set(locked.deps):
        yield f"{stage.file}:{stage.name}"


def _params(tree: Tree, locked: Locked) -> Iterator[str]:
    for file, recorded in locked.params.items():
        try:
            document = read_values(tree, file) if is_inside(file) else None
        except InputError:
            yield file
            continue
        if document is not None:
            yield from (key for key, value in recorded.items() if not _holds(document, key, value))


def _holds(document: object, key: str, value: object) -> bool:
    with suppress(UnresolvedError):
        found = document[key] if isinstance(document, dict) and key in document else select(document, key)
        return bool(storable(found) == value)
    return False
