"""Hash as DVC does, and read its cache, without importing DVC, which takes most of a second."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.files import read_bytes, yaml12
from evalcite.vcs.tree import is_inside, is_within


def file_hashes(data: bytes) -> tuple[str, str]:
    """What DVC 3 calls this content, and what DVC 2 did, which hashed text with CRLF as LF."""
    return _md5(data), _md5(data.replace(b"\r\n", b"\n"))


def folder_hashes(contents: Mapping[str, bytes], folder: str) -> tuple[str, ...]:
    """The same for a folder, given the content of each file in it."""
    hashes = {name: file_hashes(data) for name, data in contents.items()}
    return tuple(listing_hash({name: both[dvc] for name, both in hashes.items()}, folder) for dvc in (0, 1))


def listing_hash(hashes: Mapping[str, str], folder: str) -> str:
    """A folder's hash, from those of the files that are in it."""
    inside = (name for name in sorted(hashes) if is_within(name, folder))
    entries = [{"md5": hashes[name], "relpath": name.removeprefix(f"{folder}/")} for name in inside]
    return _md5(json.dumps(entries).encode()) + ".dir"


def cached(root: Path, md5: str) -> bytes | None:
    """A file from the local DVC cache."""
    place = cached_file(root, md5)
    return read_bytes(place) if place else None


def cached_file(root: Path, md5: str) -> Path | None:
    """Where the local DVC cache holds a file."""
    return _cache_place(_cache_folder(root), md5)


def past_versions(root: Path, path: str) -> list[Path]:
    """Where the cache holds each version of a stage's output that its run cache lists, the latest first."""
    if not (cache := _cache_folder(root)):
        return []
    found: dict[Path, float] = {}
    for entry in cache.glob("runs/*/*/*"):
        with suppress(OSError, InputError, KeyError, TypeError):
            if path.encode() in (data := entry.read_bytes()):
                for output in yaml12.load_mapping(data, entry.name)["outs"]:
                    if output["path"] == path and (place := _cache_place(cache, str(output["md5"]))):
                        found[place] = entry.stat().st_mtime
    return sorted(found, key=found.__getitem__, reverse=True)


def listing(root: Path, path: str, md5: str) -> dict[str, str] | None:
    """The hash of each file of an output. None for a folder whose list is not in the cache."""
    if not md5.endswith(".dir"):
        return {path: md5}
    try:
        entries = json.loads(cached(home_of(root, path), md5) or b"")
        return {f"{path}/{entry['relpath']}": entry["md5"] for entry in entries}
    except (ValueError, TypeError, KeyError):
        return None


def cached_files(root: Path, path: str, md5: str, under: str = ".") -> dict[str, Path] | None:
    """Where the cache holds each file of an output, or each `under` a path. None unless it holds them all."""
    if (listed := listing(root, path, md5)) is None:
        return None
    cache = _cache_folder(home_of(root, path))
    hashes = {name: each for name, each in listed.items() if is_within(name, under)}
    places = {name: place for name, hash_ in hashes.items() if (place := _cache_place(cache, hash_))}
    return places if len(places) == len(hashes) else None


def dvc_root(root: Path) -> Path | None:
    """The DVC repository that a folder is in, looking no further than its git repository."""
    for folder in (root, *root.parents):
        if (folder / ".dvc").is_dir():
            return folder
        if (folder / ".git").exists():
            break
    return None


def home_of(root: Path, path: str) -> Path:
    """The DVC repository of an output, which may be one of several below the root. Else the root."""
    return (dvc_root((root / path).parent) if is_inside(path) else None) or root


def _cache_folder(root: Path) -> Path | None:
    import configparser  # Few commands need the cache.

    if not (top := dvc_root(root)):
        return None
    for file in _config_files(top):
        config = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=["#"])
        with suppress(configparser.Error, UnicodeError):
            config.read(file, encoding="utf-8")
        if folder := config.get("cache", "dir", fallback="").strip("'\""):
            return file.parent / Path(folder).expanduser()
    return top / ".dvc" / "cache"


def _config_files(top: Path) -> list[Path]:
    """The local, project, global and system ones. The first to set an option decides it."""
    from platformdirs import PlatformDirs

    usual = PlatformDirs("dvc", "iterative")
    user = os.environ.get("DVC_GLOBAL_CONFIG_DIR") or usual.user_config_dir
    system = os.environ.get("DVC_SYSTEM_CONFIG_DIR") or usual.site_config_dir
    return [
        top / ".dvc" / "config.local",
        top / ".dvc" / "config",
        Path(user, "config"),
        Path(system, "config"),
    ]


def _cache_place(cache: Path | None, md5: str) -> Path | None:
    if not cache or not md5.removesuffix(".dir").isalnum():
        return None
    places = (folder / md5[:2] / md5[2:] for folder in (cache / "files" / "md5", cache))
    return next((place for place in places if place.is_file()), None)


def _md5(data: bytes) -> str:
    return hashlib.md5(data, usedforsecurity=False).hexdigest()
