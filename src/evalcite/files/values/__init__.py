"""Read every number of a result file. A kind of file is a function, and a line in this table."""

import posixpath
from collections.abc import Callable

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files.encodings import encoding_of
from evalcite.files.jsonio import TOO_DEEP
from evalcite.files.text import decode
from evalcite.files.values import logs, notebooks, structured
from evalcite.files.values.base import Values

READERS: dict[str, Callable[[str, str], Values]] = {
    ".json": structured.from_json,
    ".jsonl": structured.from_json_lines,
    ".ndjson": structured.from_json_lines,
    ".yaml": structured.from_yaml,
    ".yml": structured.from_yaml,
    ".toml": structured.from_toml,
    ".csv": structured.from_table,
    ".tsv": structured.from_table,
    ".ipynb": notebooks.read,
    ".log": logs.read,
    ".out": logs.read,
    ".txt": logs.read,
}


def ending(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def read_values(data: bytes, path: str) -> Values:
    """A file with an unknown ending is read as a log, which may also hold JSON."""
    # Numbers read alike in every encoding, so a guess at one needs no warning.
    text = decode(data, path, encoding_of(data, None))
    try:
        return READERS.get(ending(path), logs.read)(text, path) if text.strip() else Values()
    except RecursionError:
        raise InputError(worded(*TOO_DEEP), path) from None
