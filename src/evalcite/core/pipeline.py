"""What dvc.lock says went into a plain DVC metrics file, which has no record of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from typing import Any

from evalcite.core.identity import canonical, digest, short

STAMP = "dvc"
"""In place of a time, in the id of such a run."""
PARAMS, COMMAND = "params", "command"
UNRECORDED = "unrecorded"
"""In place of a field of the tag, or of what made two results differ, where that is not known."""

_LONGEST_QUOTED = 80


@dataclass(frozen=True)
class Pipeline:
    """The stage that wrote the file, and all stages upstream. Their params are in the run's recipe."""

    commands: Mapping[str, str]
    """By stage."""
    data: Mapping[str, str]
    code: Mapping[str, str]
    """Together with `data`, DVC's hash of each dependency that no stage produces."""
    partial: bool = False
    """A stage upstream has run again since, so the lock no longer tells how one input was made."""
    undeclared: str = ""
    """If no stage declares the file, a hash of its content. The fields above are then of every stage."""
    provenance: Mapping[str, str] = field(default_factory=dict)
    """Those of `model`, `prompt` and `seed` that a param records. They are quoted, and compared as params."""
    rows: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False)
    """The names of each list's rows, by how its metrics' names start. A kept copy does not have them."""

    def as_dict(self) -> dict[str, Any]:
        """What is stored."""
        return {key: part for key, part in asdict(self).items() if key != "rows"}


def displaced(base: Pipeline | None, head: Pipeline | None) -> dict[str, tuple[str, str]]:
    """Where the rows of a list have changed places: how such metrics' names start, with both rows' names."""
    return {
        f"{start}{at}.": (was, now)
        for start, before in (base.rows if base else {}).items()
        if (after := head and head.rows.get(start))
        for at, (was, now) in enumerate(zip(before, after, strict=False))
        if was != now and (was in after or now in before)
    }


def quoted(value: Any) -> str:
    """A param as a footnote gives it. One that could not stand in a line of a tag is given by its hash."""
    text = value if isinstance(value, str) else canonical(value).decode()
    fits = len(text) <= _LONGEST_QUOTED and text.isprintable() and "·" not in text
    return text if fits else f"sha256:{short(digest(value))}"


def changed_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """The keys that were added, removed or given another value."""

    def value(mapping: Mapping[str, Any], key: str) -> bytes | None:
        return canonical(mapping[key]) if key in mapping else None

    return [key for key in {**before, **after} if value(before, key) != value(after, key)]


def names_param(name: str, key: str) -> bool:
    """Whether `--vary NAME` means this param: `train` and `train.lr` both name `other.yaml:train.lr`."""
    return any(whole == name or whole.startswith(f"{name}.") for whole in (key, key.partition(":")[2]))


def differs_only_by(swaps: Sequence[tuple[Any, Any]], before: str, after: str) -> bool:
    """Whether a command changed only where a param's new value stands in place of its old one."""
    old, new = before.split(), after.split()
    texts = [pair for was, now in swaps for pair in product(_spellings(was), _spellings(now))]
    return len(old) == len(new) and all(
        word == other or any(word.replace(was, now) == other for was, now in texts)
        for word, other in zip(old, new, strict=True)
    )


def _spellings(value: Any) -> list[str]:
    """As a command may hold a param. A stored run has 1 where dvc.lock had 1.0."""
    if isinstance(value, bool):
        return [str(value).lower()]
    return [str(value), f"{value}.0"] if isinstance(value, int) else [str(value)]
