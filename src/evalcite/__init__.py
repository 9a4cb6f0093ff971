"""Turn AI evaluation numbers into evidence."""

from evalcite.api import Project
from evalcite.core.errors import EvalciteError, InputError, RefusedError

__all__ = ["EvalciteError", "InputError", "Project", "RefusedError"]
