"""The manifest: a frozen suite's identity, small enough for git."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from evalcite.core.identity import digest, json_ready
from evalcite.core.judges import JUDGING
from evalcite.files import jsonio
from evalcite.project.layout import MANIFEST
from evalcite.project.suite.sources import Sources
from evalcite.scoring.rules import LATEST
from evalcite.vcs.history import committed_versions
from evalcite.vcs.tree import Tree

FORMAT = 2

Definitions = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Hashes:
    cases: str
    corpus: str
    questions: str
    """Of all that a system is given, and nothing of the gold."""


@dataclass(frozen=True)
class Manifest:
    name: str
    version: str
    corpus_version: str | None
    review_by: str | None
    fingerprint: str
    dataset: str
    hashes: Hashes
    cases: int
    chunks: int
    strata: Mapping[str, int]
    metrics: list[str]
    track_metrics: Mapping[str, list[str]]
    scoring: Definitions
    sources: Sources
    default_rules: int = 1
    """The rules that hold while suite.yaml names none: the latest when the suite was first frozen."""

    @property
    def label(self) -> str:
        return f"{self.name}-{self.version}"

    def metrics_of(self, track: str, kind: str) -> list[str]:
        return self.track_metrics.get(track) or self.track_metrics.get(kind) or self.metrics

    def encode(self) -> str:
        body = json_ready({"format": FORMAT, **msgspec.to_builtins(self)})
        if self.default_rules == 1:  # Its bytes stay as they were, while 0.1.0 can score it.
            del body["default_rules"]
            if all(each.get("version", 1) == 1 and JUDGING not in each for each in self.scoring.values()):
                body["format"] = 1
        return jsonio.pretty(body | {"checksum": digest(body)})


def stored_manifest(tree: Tree) -> Manifest | None:
    """The tree's manifest. One that was edited or spliced by a merge counts as none: freezing remakes it."""
    return _decoded(tree.read(MANIFEST) or b"", tree.label(MANIFEST))


def current_manifest(tree: Tree) -> Manifest | None:
    """The tree's manifest, if it was frozen from the suite files that the tree has now."""
    manifest = stored_manifest(tree)
    return manifest if manifest and manifest.sources.match(tree) else None


def default_rules(tree: Tree, name: str) -> int:
    """The rules that the suite of this name began on. If its manifest is lost, git history has others."""
    if manifest := stored_manifest(tree):
        return manifest.default_rules
    committed = (_decoded(data, MANIFEST, refuse_newer=False) for data in committed_versions(tree, MANIFEST))
    return min((each.default_rules for each in committed if each and each.name == name), default=LATEST)


def _decoded(data: bytes, place: str, refuse_newer: bool = True) -> Manifest | None:
    try:
        stored = dict(json.loads(data))
        if refuse_newer:
            jsonio.check_format(stored, FORMAT, place)
        checksum = stored.pop("checksum", None)
        return msgspec.convert(stored, Manifest) if checksum == digest(stored) else None
    except (ValueError, TypeError, RecursionError):
        return None
