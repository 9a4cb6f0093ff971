"""Turn AI evaluation numbers into evidence.

The API is what this module and `evalcite.results` list in `__all__`. Every other module is internal.
"""

from typing import TYPE_CHECKING

from evalcite.core.errors import EvalciteError, InputError, RefusedError

__all__ = ["EvalciteError", "InputError", "Project", "RefusedError"]

if TYPE_CHECKING:
    from evalcite.api import Project
else:

    def __getattr__(name: str) -> object:
        """Commands start here too, and should not pay for the API."""
        if name == "Project":
            from evalcite.api import Project

            return Project
        raise AttributeError(f"module 'evalcite' has no attribute {name!r}")
