"""The `audit` key of params.yaml, which `trace` follows too."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Literal

from evalcite.core import naming
from evalcite.core.errors import InputError, Problems
from evalcite.core.language import worded
from evalcite.documents.findings import Severity
from evalcite.files.yaml12 import Map
from evalcite.project.params import params_document
from evalcite.vcs.tree import Tree, prefixes

log = logging.getLogger(__name__)

KEY = "audit"

Aliases = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class AuditSettings:
    severity: Mapping[str, Severity | Literal["off"]] = field(default_factory=dict)
    tracks: Aliases = field(default_factory=dict)
    metrics: Aliases = field(default_factory=dict)
    strata: Aliases = field(default_factory=dict)
    models: Aliases = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    """Patterns of the documents that a folder's audit passes over."""

    def excludes(self, document: Path, project: Path) -> bool:
        """The patterns are from the project's folder, and say nothing of a document outside it."""
        if not document.is_relative_to(project):
            return False
        names = prefixes(document.relative_to(project).as_posix())
        return any(fnmatch(name, pattern.rstrip("/")) for name in names for pattern in self.exclude)


def settings_in(tree: Tree, codes: Collection[str] | None = None) -> AuditSettings | None:
    """None if params.yaml does not speak of audits. `codes` are those that may be given a severity."""
    try:
        params = params_document(tree)
        return _read(params, codes) if KEY in params else None
    except InputError as error:
        if not tree.commit:
            raise
        log.warning(worded("%s The defaults are used.", "%s将使用默认设置。"), error)
        return None


def _read(params: Map, codes: Collection[str] | None) -> AuditSettings:
    problems = Problems()
    own = params.section(KEY, problems)
    own.check_keys(["severity", "aliases", "exclude"], problems)
    aliases = own.section("aliases", problems)
    kinds = ("tracks", "metrics", "strata", "models")
    aliases.check_keys(kinds, problems)
    tracks, metrics, strata, models = (_aliases(aliases.section(kind, problems), problems) for kind in kinds)
    severity = _severities(own.section("severity", problems), codes, problems)
    exclude = _names(own, "exclude", problems)
    problems.raise_any()
    return AuditSettings(severity, tracks, metrics, strata, models, exclude)


def _severities(section: Map, codes: Collection[str] | None, problems: Problems) -> dict[str, Any]:
    section.check_keys(codes or list(section), problems)
    found: dict[str, Any] = {code: "off" if value is False else value for code, value in section.items()}
    for code, value in found.items():
        if value not in ("error", "warning", "off"):
            problems.add(
                worded(
                    f"the severity of `{code}` must be `error`, `warning` or `off`.",
                    f"`{code}` 的级别必须是 `error`、`warning` 或 `off`。",
                ),
                section.place(code),
            )
    return found


def _aliases(section: Map, problems: Problems) -> Aliases:
    return {name: _names(section, name, problems) for name in section}


def _names(section: Map, key: str, problems: Problems) -> tuple[str, ...]:
    value = section.get(key) or []
    with problems.caught(section.place(key)):
        return tuple(naming.label(item, key) for item in (value if isinstance(value, list) else [value]))
    return ()
