"""Read users' TOML."""

import re
import tomllib
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files.jsonio import TOO_DEEP

_DEEP_KEY = re.compile(r"""^\[*+(?:[\w"' -]++\.){250}""", re.MULTILINE)


def load(text: str, name: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):  # tomllib needs memory by the square of a key's parts.
        raise InputError(worded(*TOO_DEEP), name)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(worded(*TOO_DEEP), name) from None
    except ValueError as error:  # Also for a whole number of thousands of digits.
        raise InputError(worded(f"not valid TOML: {error}.", f"不是有效的 TOML：{error}。"), name) from error
