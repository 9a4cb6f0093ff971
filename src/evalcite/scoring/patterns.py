"""Regular expressions that are compiled when they are first used.

Every command imports the rules for reading replies, and few apply them. To compile them all would take
a fifth of its start-up.
"""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """It is asked only once for each method."""
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods. The functions of `re` do not take it, and it is not a match's `re`."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
