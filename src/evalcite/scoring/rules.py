"""What a suite decides about scoring."""

from dataclasses import dataclass
from typing import Any, Literal

LATEST = 2

Tokenizer = Literal["auto", "13a", "zh", "char", "intl", "none"]
"""Those of sacreBLEU's that need no other package and download nothing."""

QUOTED_OPTIONS = ("denied_cases", "answer_match", "signature")
"""A footnote states these, since the figure would be misread without them."""
DENOMINATOR_OPTIONS = frozenset(["denied_cases"])
"""These decide which cases a metric counts, and change the score of none."""
ASSERTION_OF = {"answer_match": "answer", "refusal_markers": "expect", "denial_markers": "expect"}
"""The options of `pass` that bear on one assertion alone."""


@dataclass(frozen=True)
class Rules:
    """The `scoring` section of suite.yaml, where `version` is written `rules`."""

    version: int = LATEST
    denied_cases: Literal["skip", "count"] = "skip"
    answer_match: Literal["contains", "exact", "math"] = "contains"
    extract: str = ""
    refusal_markers: tuple[str, ...] = ()
    denial_markers: tuple[str, ...] = ()
    tokenize: Tokenizer = "auto"
    positive: str = ""

    def changed(self, *names: str) -> dict[str, Any]:
        """Those of the named options that are not at their default."""
        return {name: getattr(self, name) for name in names if getattr(self, name) != getattr(Rules, name)}

    def identity(self, *names: str) -> dict[str, Any]:
        """The changed options and the version. Rules 1 go unnamed, as in the identities that they made."""
        return self.changed(*names) | ({"rules": self.version} if self.version > 1 else {})
