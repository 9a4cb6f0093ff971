"""The worker's script. It loads this folder as a package of its own, so that evalcite is never imported."""

import gc
import sys
from importlib import import_module, util
from pathlib import Path

if __name__ == "__main__":
    spec = util.spec_from_file_location("_evalcite_worker", Path(__file__).with_name("__init__.py"))
    if spec and spec.loader:
        sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
        gc.disable()  # Our imports leave no garbage. Frozen, they are not swept later or at exit either.
        server = import_module(f"{spec.name}.server")
        gc.freeze()
        gc.enable()
        server.main()
