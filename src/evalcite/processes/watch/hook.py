"""Note each of the repository's files that this Python process opens, imports, looks for, lists or writes.

A child's Python runs this file by way of `processes.startup`, so it uses only the standard library.
"""

# pathlib is slow to import, and calls what is being watched.

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import sys
import threading
from collections.abc import Callable
from importlib import machinery
from stat import S_ISREG
from typing import Any

VARIABLE = "EVALCITE_WATCH"

COMPILED_READERS = {
    "annoy", "catboost", "chromadb", "ctranslate2", "cv2", "duckdb", "faiss", "fasttext", "fitz", "h5py",
    "hnswlib", "lancedb", "lightgbm", "llama_cpp", "lmdb", "lxml", "milvus_lite", "onnxruntime", "polars",
    "pyarrow", "pymupdf", "safetensors", "sentencepiece", "tensorflow", "tokenizers", "xgboost",
}  # fmt: skip
"""Libraries whose compiled code opens files by itself, out of any hook's sight."""

_NEVER_INPUTS = {
    ".git", ".dvc", ".evalcite", "__pycache__", "site-packages", "dist-packages", "node_modules",
    "dvc.lock", "dvc.yaml",
}  # fmt: skip
_SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/", "/etc/", "/usr/", "/run/")
_FILES_IN_MEMORY = "/dev/shm/"
_WRITING = os.O_WRONLY | os.O_RDWR
_LARGEST_MARKED = 2**22
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,11}$")
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_HERE = os.path.dirname(__file__)
_LOADER: Any = machinery.SourceFileLoader
_stat, _readlink, _path_stats = os.stat, os.readlink, _LOADER.path_stats


def mark(path: str) -> str:
    """Something that changes when the file does. Empty if there is no such file."""
    try:
        stat = _stat(path)
        if not S_ISREG(stat.st_mode):
            return ""
        if stat.st_size > _LARGEST_MARKED:
            return f"{stat.st_size}@{stat.st_mtime_ns}"
        with open(path, "rb") as file:
            return hashlib.sha256(file.read()).hexdigest()[:16]
    except OSError:
        return ""


def is_dotenv(path: str) -> bool:
    name = os.path.basename(path)
    return name.endswith(".env") or name.startswith(".env.")


class Watcher:
    """It calls `note(kind, name, mark)` once for each thing that it sees. Names are from the project."""

    def __init__(self, project: str, top: str, ours: str, note: Callable[[str, str, str], None]) -> None:
        """`top` is the repository, and `ours` evalcite's own folder, which may lie in it."""
        self._project, self._top, self._note = project, os.path.join(top, ""), note
        prefixes = [os.path.join(os.path.realpath(path), "") for path in (sys.prefix, sys.base_prefix, ours)]
        self._spared = tuple(prefix for prefix in prefixes if not self._top.startswith(prefix))
        self.workspace: Watcher | None = None
        """When this is a scratch checkout, it names the files of the repository that it was made from."""
        self._known: set[tuple[str, str]] = set()
        self._opened: set[tuple[Any, ...]] = set()
        """Calls of `open` in the present folder, as they were made. Most are made again for every case."""
        self._thread = threading.local()
        self._watched_stat = functools.partial(self._stat)  # A function would bind, as a class's attribute.
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._open,
            "os.chdir": lambda _: self._opened.clear(),
            "import": lambda _, file, *rest: self._load(file),
            "ctypes.dlopen": self._load,
            "sqlite3.connect": self._connect,
            "os.listdir": self._list,
            "os.scandir": self._list,
            "os.mkdir": self._make_folder,
            "os.rename": lambda old, new, *_: self._write(new),
            "os.remove": self._remove,
            "subprocess.Popen": lambda _, *arguments: self._start(*arguments),
            "os.exec": lambda _, words, variables: self._start(words, None, variables),
            "os.system": self._start,
            "socket.connect": lambda *_: self._once("unwatched", "service"),
        }
        for name in ("supports_dir_fd", "supports_fd", "supports_follow_symlinks"):
            if _stat in getattr(os, name):
                getattr(os, name).add(self._watched_stat)

    def start(self) -> None:
        """Asking whether a file exists raises no audit event, and cached bytecode hides the source."""
        os.stat = self._watched_stat
        os.readlink = functools.partial(self._readlink)
        sys.meta_path.append(self)
        _LOADER.path_stats = lambda loader, path: self._source_stats(loader, path)

    def stop(self) -> None:
        os.stat, os.readlink, _LOADER.path_stats = _stat, _readlink, _path_stats
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(self, module: str, folders: Any = None, target: Any = None) -> None:
        """Python asks this last, so the module is missing. One such as `local_settings` may yet appear."""
        self._guarded(self._miss, module.rpartition(".")[2], folders or sys.path)

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and type(arguments[0]) is str and arguments in self._opened:
            return
        if event in self._handlers:
            self._guarded(self._handlers[event], *arguments)

    def name_of(self, path: str) -> str | None:
        """None for a path that cannot be an input: outside the repository, in an environment, or a secret."""
        if "site-packages" in path or path.startswith(self._spared):
            return None
        if not os.path.join(path, "").startswith(self._top):
            path = os.path.realpath(path)
        parts = path[len(self._top) :].split(os.sep)
        if (
            not os.path.join(path, "").startswith(self._top)
            or path.startswith(self._spared)
            or is_dotenv(path)
        ):
            return None
        if any(part in _NEVER_INPUTS or part.endswith((".egg-info", ".dist-info", ".pyc")) for part in parts):
            return None
        folders = (os.path.join(self._top, *parts[:end]) for end in range(1, len(parts)))
        if any(map(_is_environment, folders)):
            return None
        return os.path.relpath(path, self._project).replace(os.sep, "/")

    def _guarded(self, handler: Callable[..., None], *arguments: Any) -> None:
        """What a handler does is not watched, and an odd argument must not fail the system.

        What it saw is known only once it has ended. Another thread would otherwise skip the read of a
        database that is still being noted, and note its write first.
        """
        if not getattr(self._thread, "is_busy", False):
            self._thread.is_busy, self._thread.seen = True, []
            try:
                handler(*arguments)
            except (OSError, TypeError, ValueError):
                pass
            finally:
                self._known.update(self._thread.seen)
                self._thread.is_busy = False

    def _stat(self, path: Any, **options: Any) -> os.stat_result:
        if options.get("dir_fd") is None:
            self._guarded(self._look_for, path)
        return _stat(path, **options)

    def _readlink(self, path: Any, **options: Any) -> Any:
        if options.get("dir_fd") is None:
            self._guarded(self._follow, path)
        return _readlink(path, **options)

    def _source_stats(self, loader: Any, path: str) -> Any:
        """Without these, Python reads the source. It would otherwise miss a quick edit, too."""
        if self.name_of(os.path.abspath(path)):
            raise OSError(path)
        return _path_stats(loader, path)

    def _open(self, path: Any, mode: str | None, flags: int) -> None:
        if not flags & _WRITING or (flags & os.O_RDWR and not flags & (os.O_TRUNC | os.O_EXCL)):
            self._read(path)
        if flags & _WRITING and not os.path.isdir(path):  # tempfile names the folder, and then its file.
            self._write(path)
        self._opened.add((path, mode, flags))

    def _read(self, given: Any) -> None:
        if not (path := self._new("read", given)):
            return
        if is_dotenv(path):
            self._note("secrets", path, "")
        elif os.path.isdir(path) or path.endswith(">"):  # Python tries to open `<string>`.
            return
        elif name := self.name_of(path):
            self._note("read", name, mark(path))
        elif not self._note_stray(path) and self._is_elsewhere(path) and self._caller() == "own":
            self._once("unwatched", "outside")

    def _look_for(self, given: Any) -> None:
        """A file that is found counts, since compiled code may be about to read it."""
        if not (path := self._new("check", given)) or os.path.isdir(path):
            return
        if not (name := self.name_of(path)):
            self._note_stray(path)
        elif (found := mark(path)) or self._caller() in _whose_misses_count(name):
            self._note("check", name, found)
        else:
            self._thread.seen.remove(("check", path))

    def _follow(self, given: Any) -> None:
        """Once a link is resolved, only its target is opened. The link may be pointed elsewhere."""
        path = self._new("link", given)
        if not (path and path.startswith(self._top) and os.path.islink(path)):
            return
        if (name := self.name_of(path)) and (os.path.isfile(path) or self.name_of(os.path.realpath(path))):
            self._note("check", name, mark(path))

    def _miss(self, module: str, folders: Any) -> None:
        if self._caller(importing=True) == "own":
            for folder in folders:
                for file in (f"{module}.py", os.path.join(module, "__init__.py")):
                    if name := self.name_of(path := _absolute(os.path.join(folder, file))):
                        self._note("check", name, mark(path))

    def _note_stray(self, path: str) -> bool:
        """An absolute path leads a past commit's system to today's file."""
        name = self.workspace and os.path.isfile(path) and self.workspace.name_of(path)
        if name:
            self._once("unwatched", f"workspace: {name}")
        return bool(name)

    def _write(self, given: Any) -> None:
        if (path := self._new("write", given)) and (name := self.name_of(path)):
            self._note("write", name, "")

    def _remove(self, path: Any, folder: int) -> None:
        """`rmtree` gives bare names, which are not from the working folder."""
        if folder < 0:
            self._write(path)

    def _make_folder(self, path: Any, *_: Any) -> None:
        if not os.path.lexists(path):
            self._write(path)

    def _connect(self, database: Any) -> None:
        path = os.fsdecode(database)
        path = path[len("file:") :].partition("?")[0] if path.startswith("file:") else path
        if path not in ("", ":memory:"):
            self._read(path)
            if os.path.isfile(log := f"{path}-wal") and os.path.getsize(log):  # It has the latest rows.
                self._read(log)
            for suffix in ("", "-wal", "-shm", "-journal"):
                self._write(path + suffix)

    def _list(self, given: Any) -> None:
        """Python and its libraries list every folder from which modules may be imported."""
        if ("list", path := _absolute("." if given is None else given)) in self._known:
            return
        caller = self._caller()
        if caller == "own" or (caller == "library" and path not in map(os.path.abspath, sys.path)):
            self._known.add(("list", path))
            if name := self.name_of(path):
                self._note("list", name, "")

    def _load(self, file: Any) -> None:
        if file:
            for library in COMPILED_READERS.intersection(os.fsdecode(file).split(os.sep)):
                self._once("unwatched", f"compiled: {library}")
            if self.name_of(_absolute(file)):
                self._read(file)

    def _start(self, command: Any, folder: Any = None, variables: Any = None) -> None:
        is_line = isinstance(command, (str, bytes, os.PathLike))
        words = [word for part in ([command] if is_line else command) for word in os.fsdecode(part).split()]
        words = words[2:] if words[1:2] == ["-c"] and words[0].endswith("sh") else words
        for word in words:
            path = os.path.join(os.fsdecode(folder or ""), word.strip("'\"").rpartition("=")[2])
            if os.path.isfile(path):
                self._look_for(path)
        program = os.path.basename(words[0]) if words else "python"
        is_watched = program.startswith("python") and _passes_on_the_watch(words, variables)
        if not is_watched and self._caller() == "own":
            program = "python" if program.startswith("python") else program
            self._once("unwatched", "program" if "=" in program else f"program: {program}")

    def _new(self, kind: str, given: Any) -> str | None:
        if isinstance(given, int) or (kind, path := _absolute(given)) in self._known:
            return None
        self._thread.seen.append((kind, path))
        return path

    def _once(self, kind: str, name: str) -> None:
        if (kind, name) not in self._known:
            self._known.add((kind, name))
            self._note(kind, name, "")

    def _is_elsewhere(self, path: str) -> bool:
        """A file outside the repository that is neither the machine's, an installed one nor a passing one."""
        is_the_machines = path.startswith(_SYSTEM_FOLDERS) and not path.startswith(_FILES_IN_MEMORY)
        if is_the_machines or path.startswith((self._top, *self._spared)) or "site-packages" in path:
            return False
        import tempfile

        return os.path.isfile(path) and not path.startswith(os.path.join(tempfile.gettempdir(), "evalcite-"))

    def _caller(self, importing: bool = False) -> str:
        """Who is behind the standard library's call: `import`, the repository's `own`, or a `library`."""
        frame: Any = sys._getframe()
        while frame := frame.f_back:
            file = frame.f_code.co_filename
            is_standard = file.startswith(("<", _STANDARD_LIBRARY)) and "site-packages" not in file
            if "importlib" in file and "resources" not in file and not importing:
                return "import"
            if not is_standard and os.path.dirname(file) != _HERE:
                return "own" if self.name_of(os.path.join(self._project, file)) else "library"
        return "import"


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))


def _whose_misses_count(name: str) -> tuple[str, ...]:
    """A library may try any text as a path, even a key. Its misses count only if named like a file."""
    return ("own", "library") if _EXTENSION.search(name) else ("own",)


def _passes_on_the_watch(words: list[str], variables: Any) -> bool:
    given = os.environ if variables is None else variables
    is_isolated = {"-I", "-E", "-S"}.intersection(words[1:3])
    return VARIABLE in given and _HERE in given.get("PYTHONPATH", "") and not is_isolated


@functools.lru_cache(None)
def _is_environment(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in ("pyvenv.cfg", "conda-meta"))


def _watch_this_process(log: str, project: str, top: str, ours: str) -> None:
    def note(*event: str) -> None:
        with open(log, "ab", buffering=0) as file:  # Not kept open: a daemon closes what it did not open.
            file.write(json.dumps(event).encode() + b"\n")

    watcher = Watcher(project, top, ours, note)
    if workspace := os.environ.get("EVALCITE_WORKSPACE"):
        workspace_top = os.path.realpath(os.path.join(workspace, os.path.relpath(top, project)))
        watcher.workspace = Watcher(os.path.realpath(workspace), workspace_top, ours, note)
    note("start", "", "")
    watcher.start()
    sys.addaudithook(watcher.on_event)


if __name__ == "sitecustomize" and VARIABLE in os.environ:
    _watch_this_process(*json.loads(os.environ[VARIABLE]))
