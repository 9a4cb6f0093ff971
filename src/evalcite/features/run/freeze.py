"""`evalcite freeze`: what the suite is, once it has been validated."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from evalcite.core.fields import internal
from evalcite.core.identity import short
from evalcite.features.run.words import FROZEN
from evalcite.output.blocks import Block, Table, Text
from evalcite.project.suite.freeze import freeze
from evalcite.vcs.tree import WorkTree


@dataclass(frozen=True)
class Frozen:
    name: str
    version: str
    fingerprint: str
    dataset: str
    cases: int
    chunks: int
    strata: Mapping[str, int]
    label: str = internal()


def freeze_suite(tree: WorkTree) -> Frozen:
    manifest = freeze(tree)
    return Frozen(*(getattr(manifest, member.name) for member in fields(Frozen)))


def summary(suite: Frozen) -> str:
    return FROZEN(
        label=suite.label, fingerprint=short(suite.fingerprint), cases=suite.cases, chunks=suite.chunks
    )


def as_blocks(suite: Frozen) -> list[Block]:
    return [Text(summary(suite)), Table([], [[name, str(count)] for name, count in suite.strata.items()])]
