"""Bring single files from a DVC remote into the cache. The workspace is left as it is."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from evalcite.core.language import Phrase, worded
from evalcite.files import read_bytes
from evalcite.vcs import dvc_meta, dvc_repo
from evalcite.vcs.dvc_lock import Hashed, Output, is_import
from evalcite.vcs.tree import Tree, is_within

log = logging.getLogger(__name__)

_NOWHERE = Phrase(
    "the remote does not have it. Its author can `dvc push` it, or commit it if it has `cache: false`",
    "远端没有该文件。其作者可以运行 `dvc push`；若它设置了 `cache: false`，则应提交它",
)


def pull(tree: Tree, path: str, output: Output, *, quiet: bool = False) -> None:
    """Fetch the files at or under `path`, and none of the rest of the output.

    A failure is a warning, unless the caller can do without them and asks for `quiet`.
    """
    if not (recorded := output.recorded):
        return
    top = dvc_meta.home_of(tree.root, output.name)
    with dvc_repo.opened(top) as repo:
        cache = repo.cache.legacy if recorded.legacy else repo.cache.local
        faults: list[str] = []

        def copies(name: str, md5: str) -> Iterator[bytes]:
            yield from _stored(repo, recorded, cache.hash_name, md5, faults)
            if is_import(tree, output.pointer):
                yield _imported(tree, top, name)

        def fetch(name: str, md5: str) -> bool:
            if dvc_meta.cached(top, md5) is not None:
                return True
            for data in copies(name, md5):
                if md5.removesuffix(".dir") in dvc_meta.file_hashes(data):
                    cache.add_bytes(md5, data)
                    return True
            return False

        fetch(output.name, recorded.md5)
        files = dvc_meta.listing(tree.root, output.name, recorded.md5)
        wanted = {name: md5 for name, md5 in (files or {}).items() if is_within(name, path)}
        if (files is None or not all(map(fetch, wanted, wanted.values()))) and not quiet:
            why = "; ".join(dict.fromkeys(faults)) or worded(*_NOWHERE)
            log.warning(
                worded("%s could not be pulled: %s.", "无法取回 %s：%s。"),
                tree.label(path),
                why.rstrip(".。"),
            )


def _stored(repo: Any, recorded: Hashed, hash_name: str, md5: str, faults: list[str]) -> Iterator[bytes]:
    """From the remote that `dvc pull` would ask, and no other."""
    if not (remote := recorded.remote or repo.config["core"].get("remote")):
        faults.append(
            worded(
                "there is no remote to ask. Set one with `dvc remote add -d` or `dvc remote default`",
                "没有可用的远端。请用 `dvc remote add -d` 或 `dvc remote default` 设置",
            )
        )
    elif recorded.is_md5:
        try:
            with suppress(FileNotFoundError):
                store = repo.cloud.get_remote_odb(remote, hash_name=hash_name)
                yield store.fs.cat_file(store.oid_to_path(md5))
        except Exception as error:  # Each kind of remote has its own library, and that its own errors.
            faults.append(worded(f"remote `{remote}`: {error}", f"远端 `{remote}`：{error}"))


def _imported(tree: Tree, top: Path, name: str) -> bytes:
    """`dvc push` leaves an import out, so it comes from its source."""
    with tempfile.TemporaryDirectory() as folder:
        place, from_top = Path(folder, "file"), (tree.root / name).relative_to(top).as_posix()
        is_here = dvc_repo.download(top, tree.commit, from_top, place) and place.is_file()
        return read_bytes(place) if is_here else b""
