"""Whether the files in a tree are those that a lock recorded."""

import posixpath
from collections.abc import Mapping
from contextlib import suppress

from evalcite.store import dvc_meta
from evalcite.store.dvc_lock import Hashed
from evalcite.store.tree import Tree

_MOST_BYTES_HASHED = 2**27
_MOST_FILES_HASHED = 5000


def has_moved(tree: Tree, path: str, recorded: Hashed) -> bool:
    """False also when there is no telling: the data may not have been pulled."""
    if (pointed := dvc_meta.pointed_hash(tree, path)) and pointed != recorded.md5:
        return True
    if pointed and tree.commit:
        return False
    if (recorded.size or 0) > _MOST_BYTES_HASHED or (recorded.nfiles or 0) > _MOST_FILES_HASHED:
        return not tree.commit and _was_resized(tree, path, recorded)
    if not recorded.md5.endswith(".dir"):
        return (data := tree.read(path)) is not None and not is_file(data, recorded.md5)
    # DVC also hashes what git ignores, and leaves out what .dvcignore names. The count gives both away.
    names = tree.files(path)
    if not names or any(name.endswith(".dvc") for name in names) or len(names) < (recorded.nfiles or 0):
        return False
    if len(names) != recorded.nfiles and _may_ignore(tree, names):
        return False
    tree.prefetch(names)
    return not is_folder({name: tree.read(name) or b"" for name in names}, path, recorded.md5)


def is_file(data: bytes, md5: str) -> bool:
    """Git may have changed the line endings either way."""
    return md5 in dvc_meta.file_hashes(data) or md5 in dvc_meta.file_hashes(data.replace(b"\n", b"\r\n"))


def is_folder(contents: Mapping[str, bytes], path: str, md5: str) -> bool:
    hashes = {posixpath.relpath(name, path): dvc_meta.file_hashes(data) for name, data in contents.items()}
    return any(dvc_meta.folder_hash({n: both[dvc] for n, both in hashes.items()}) == md5 for dvc in (0, 1))


def _was_resized(tree: Tree, path: str, recorded: Hashed) -> bool:
    with suppress(OSError):
        return (file := tree.root / path).is_file() and file.stat().st_size != recorded.size
    return False


def _may_ignore(tree: Tree, names: list[str]) -> bool:
    lines = (tree.read(".dvcignore") or b"").splitlines()
    patterns = [line for line in lines if line.strip() and not line.startswith(b"#") and b"pyc" not in line]
    return bool(patterns) or any(name.endswith(".dvcignore") for name in names)
