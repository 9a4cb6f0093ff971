"""Have each Python that a child starts run a script of ours, and then the user's own `sitecustomize`.

That Python runs copies of this file and of the script. It may be older than ours, and need not have evalcite.
"""

import os
import sys
from importlib import machinery, util

_SCRIPT = "evalcite-script.py"


def install(script: str, folder: str) -> str:
    """Put a script in an empty folder, and give the PYTHONPATH with which Python runs it."""
    import shutil
    from contextlib import suppress

    for source, name in ((__file__, "sitecustomize.py"), (script, _SCRIPT)):
        shutil.copyfile(source, copy := os.path.join(folder, name))
        with suppress(FileNotFoundError):  # Our bytecode serves a copy that has the same time.
            os.utime(copy, ns=(0, os.stat(source).st_mtime_ns))
            os.makedirs(os.path.join(folder, "__pycache__"), exist_ok=True)
            shutil.copyfile(util.cache_from_source(source), util.cache_from_source(copy))
    return os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))


def _run(spec: "machinery.ModuleSpec | None") -> None:
    if spec and spec.loader:
        spec.loader.exec_module(util.module_from_spec(spec))


if __name__ == "sitecustomize":
    here = os.path.dirname(os.path.abspath(__file__))
    _run(util.spec_from_file_location(__name__, os.path.join(here, _SCRIPT)))
    later = sys.path[[os.path.abspath(entry) for entry in sys.path].index(here) + 1 :]
    _run(machinery.PathFinder.find_spec(__name__, later))
