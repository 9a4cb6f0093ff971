"""A run: one track's scored results with their recipe."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical, digest, short
from evalcite.core.inputs import Inputs, conflicts
from evalcite.core.language import worded
from evalcite.core.pipeline import UNRECORDED, Pipeline
from evalcite.core.recipe import Recipe
from evalcite.core.scale import Scale

PASS = "pass"
FIRST_ATTEMPT = "first_attempt"
REPLIES = CUT_OFF, FILTERED, UNREADABLE = "cut_off", "filtered", "unreadable"
"""What may be amiss with a reply that is scored all the same."""
UNJUDGED = "unjudged"
ALIGNED = "aligned"
REUSED = "reused"
CLIENT = "client"
SKIPPED = "skipped"
"""The `case_hash` of an imported row without scores."""
# English: stored in runs.
NO_SCORE = "no score for "
"""Starts an error that touches only the metrics that it goes on to list."""


@dataclass(frozen=True, slots=True)
class Row:
    """One repeat of one case."""

    case: str
    scores: Mapping[str, float]
    """A metric that does not apply to the case is absent. Values have been through `stored_score`."""
    repeat: int = 0
    stratum: str = ""
    group: str = ""
    error: str = ""
    """The kind of error, if the system gave no answer."""
    failed: str = ""
    """The assertions that did not hold, as `core.failure` encodes them, or another tool's reason."""
    case_hash: str = ""
    """A short hash of the case's content, which tells an edited case from an untouched one."""
    reply: str = ""
    """One of `REPLIES`, or empty. Like `failed` it explains the scores, and is no part of the digest."""
    unjudged: tuple[str, ...] = ()
    """The metrics on which the grader, and not the system, failed. They are absent from `scores`."""
    replicate: str = ""
    """The separately trained copy that answered, if the run has several."""
    _line: bytes = field(default=b"", init=False, repr=False, compare=False)

    @property
    def is_skipped(self) -> bool:
        return not (self.scores or self.error or self.unjudged)

    @property
    def metrics(self) -> tuple[str, ...]:
        """Those that apply to it, judged or not."""
        return (*self.scores, *self.unjudged)

    @property
    def has_no_reply(self) -> bool:
        return bool(self.error) and not self.error.startswith(NO_SCORE)

    def has_error_in(self, metric: str) -> bool:
        if self.error.startswith(NO_SCORE):
            return f", {metric}, " in f", {self.error.removeprefix(NO_SCORE)}, "
        return bool(self.error)

    def is_unmetered(self, metric: str) -> bool:
        """Whether the system answered, and what that used up of this amount is not known."""
        return not self.has_no_reply and metric not in self.metrics and self.case_hash != SKIPPED

    def line(self) -> bytes:
        """Its part of the run's digest, kept because a track's runs have most of their rows in common."""
        if not self._line:
            values = [self.case, self.repeat, self.stratum, self.group, bool(self.error), dict(self.scores)]
            unjudged = [sorted(self.unjudged)] if self.unjudged else []
            replicate = [self.replicate] if self.replicate else []
            object.__setattr__(self, "_line", canonical([*values, *unjudged, *replicate]))
        return self._line


@dataclass(frozen=True)
class Labels:
    """The names under which a recipe's content is quoted. They take no part in any comparison."""

    track: str
    prompt: str
    dataset: str


@dataclass(frozen=True)
class Record:
    """What a run says of itself, short of the scores."""

    stamp: str
    time: str
    """When the responses were produced, in UTC as ISO 8601."""
    recipe: Recipe
    labels: Labels
    code: str
    """The hash of the system under test."""
    metrics: Mapping[str, Scale]
    """In the order in which they are shown."""
    origin: Mapping[str, Any] = field(default_factory=dict)
    """Where the scores came from: the target and the plan of a native run, the source of an imported one."""
    usage: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Latency and token counts, each with its `value` and `n`."""
    environment: Mapping[str, Any] = field(default_factory=dict)
    inputs: Inputs = field(default_factory=Inputs)
    scored: Mapping[str, str] = field(default_factory=dict)
    """For each metric of the user's own, which reply got which score. `core.scored` reads and writes it."""
    pipeline: Pipeline | None = None
    """Only for a plain DVC metrics file, whose run is one row of reported values."""

    spent: Mapping[str, str] = field(default_factory=dict)
    """Each row's seconds and tokens, outside the digest. `core.usage` reads and writes it."""
    metered: tuple[str, ...] = ()
    """Those of `metrics` that `core.usage` works out when the run is read. They are in no stored row."""

    @property
    def bare(self) -> "Record":
        """Without its metered figures."""
        metrics = {name: scale for name, scale in self.metrics.items() if name not in self.metered}
        return replace(self, metrics=metrics, metered=()) if self.metered else self

    @property
    def date(self) -> str:
        return self.time[:10]

    @property
    def dataset_tag(self) -> str:
        """The dataset as it is quoted: its label, and the hash that a label cannot stand in for."""
        return f"{self.labels.dataset}+{short(self.recipe.dataset)}"

    @property
    def tag_fields(self) -> dict[str, str]:
        """The model, prompt, dataset and seed as the tag gives them, by their names there."""
        if not (pipeline := self.pipeline):
            model, prompt, seed = self.recipe.model, self.labels.prompt, str(self.recipe.seed)
            return {"m": model, "p": prompt, "d": self.dataset_tag, "seed": seed}
        model, prompt, seed = (
            pipeline.provenance.get(name, UNRECORDED) for name in ("model", "prompt", "seed")
        )
        return {"m": model, "p": prompt, "d": self.dataset_tag if pipeline.data else UNRECORDED, "seed": seed}

    @property
    def is_imported(self) -> bool:
        """Whether another tool made the run. One of our own names its target."""
        return "target" not in self.origin

    @property
    def has_replies(self) -> bool:
        """Whether any were kept beside its scores, on the machine that made it."""
        return not self.is_imported or bool(self.origin.get("replies"))

    @property
    def aligned(self) -> Sequence[str] | None:
        """None unless aligning made the run. Then the recipe fields that it took from a later side."""
        return self.origin.get(ALIGNED)

    @property
    def world(self) -> str | None:
        """The hash of suite/world, or empty. None for an import or a run of 0.1.0, which have no `spent`."""
        return str(self.origin["world"]) if "world" in self.origin else "" if self.spent else None

    @property
    def importer(self) -> int:
        """The version of the readers that imported it."""
        return int(self.origin.get("importer", 1))

    @property
    def is_reported(self) -> bool:
        """Whether it has values with no cases behind them, as a plain DVC file or a summary does."""
        return bool(self.pipeline) or any(scale.is_reported for scale in self.metrics.values())

    @property
    def open_to_labels(self) -> list[str]:
        """The metrics that people's labels can correct. An import need not say which a judge scored."""
        means = {name: scale for name, scale in self.metrics.items() if scale.aggregator == Scale.aggregator}
        return [name for name, scale in means.items() if scale.range and (scale.judged or self.is_imported)]

    @property
    def versions(self) -> dict[str, str]:
        """Of Python, and of each package that the system imported."""
        python = {"Python": self.environment["python"]} if "python" in self.environment else {}
        return python | dict(self.environment.get("packages", {}))

    @property
    def tries(self) -> int:
        """How many runs of its plan had been made on its machine, this one included."""
        return int(self.origin.get("tries", 1))

    @property
    def reused(self) -> Mapping[str, Any]:
        """Empty, or how many `responses` `of` all are from earlier runs, and the `oldest` and `newest`."""
        return dict(self.origin.get(REUSED, {}))

    @property
    def used_files(self) -> dict[str, str]:
        """The hash of all that the system and the scorers were seen to use, outside `code`."""
        scorers = self.recipe.scorer_files.values()
        return {**self.inputs.files, **{path: hash_ for files in scorers for path, hash_ in files.items()}}

    def has_code_of(self, other: "Record") -> bool:
        """Whether both runs are of the same code.

        A system may open other files under another setup, so only those that both opened count. Two models
        may each be served at an address of its own, if they are asked in the same way.
        """
        client = self.origin.get(CLIENT)
        if client and client == other.origin.get(CLIENT) and self.recipe.model != other.recipe.model:
            return True
        declared = {record.inputs.declared or record.code for record in (self, other)}
        moved = set(conflicts(self.inputs.files, other.inputs.files)) - self.recipe.prompt_files.keys()
        return len(declared) == 1 and not moved - other.recipe.prompt_files.keys()

    @property
    def headline(self) -> str:
        """The metric that decides whether a case passed."""
        return PASS if PASS in self.metrics else next(iter(self.metrics))


@dataclass(frozen=True)
class Run:
    record: Record
    rows: Sequence[Row]
    """Sorted by case and repeat."""

    @property
    def bare(self) -> "Run":
        """Without its metered figures, as it is stored and proved."""
        return self._without_metered if self.record.metered else self

    @cached_property
    def _without_metered(self) -> "Run":
        metered = self.record.metered
        names = {name for row in self.rows for name in row.scores}
        kept = {name for name in names if name.rpartition(" of ")[2] not in metered}
        scores = ({name: score for name, score in row.scores.items() if name in kept} for row in self.rows)
        return Run(self.record.bare, [replace(row, scores=next(scores)) for row in self.rows])

    @cached_property
    def digest(self) -> str:
        """The proof of the result. docs/formats.md gives its bytes."""
        if pipeline := self.record.pipeline:  # The same whichever files count as code.
            recipe, files = self.record.recipe, {**pipeline.data, **pipeline.code}
            return digest(
                [recipe.track, self.rows[0].scores, recipe.params, sorted(pipeline.commands.values()), files]
            )
        if self.record.metered:
            return self.bare.digest
        head = {"recipe": self.record.recipe.as_dict(), "code": self.record.code}
        return hashlib.sha256(b"\n".join([canonical(head), *map(Row.line, self.rows), b""])).hexdigest()

    @property
    def id(self) -> str:
        return f"{self.record.stamp}-{short(self.digest)}"

    @property
    def tag(self) -> str:
        fields = {**self.record.tag_fields, "run": self.id}
        return f"[{'·'.join(f'{name}={text}' for name, text in fields.items())}]"

    def require_cases(self, purpose: str) -> None:
        """Raise if the run has only reported values. `purpose` is the command or option that needs more."""
        if self.record.is_reported:
            raise InputError(
                worded(
                    f"{purpose} needs per-case scores, and `{self.record.labels.track}` has only reported "
                    "values. Have the evaluation write a row for each case, and bring those in with "
                    "`evalcite import`. Meanwhile `show`, `diff`, `cite` and `gate` work on the values.",
                    f"{purpose} 需要逐用例的得分，而 `{self.record.labels.track}` 只有报告值。"
                    "请让评测为每个用例写出一行，再用 `evalcite import` 导入。"
                    "在此之前，`show`、`diff`、`cite` 和 `gate` 仍可使用这些值。",
                )
            )

    @cached_property
    def measured(self) -> dict[str, Any]:
        """Where `core.figure.figures` keeps those of the whole run, to work them out only once."""
        return {}

    @cached_property
    def replies(self) -> dict[str, int]:
        """How many rows have each of `REPLIES`."""
        counts = Counter(row.reply for row in self.rows)
        return {kind: counts[kind] for kind in REPLIES}

    @cached_property
    def unjudged(self) -> dict[str, int]:
        """How many rows each metric's grader failed on. A count of 0 is left out."""
        counts = Counter(metric for row in self.rows for metric in row.unjudged)
        return {metric: counts[metric] for metric in self.record.metrics if counts[metric]}

    @cached_property
    def unmetered(self) -> dict[str, int]:
        """How many replies are outside each amount for want of their usage. A count of 0 is left out."""
        amounts = (name for name, scale in self.record.metrics.items() if scale.is_amount)
        counts = {name: sum(row.is_unmetered(name) for row in self.rows) for name in amounts}
        return {name: count for name, count in counts.items() if count}

    @property
    def marked(self) -> list[tuple[str, int, str]]:
        """The case, repeat and kind of each row that has one of `REPLIES`. The digest does not cover it."""
        return [(row.case, row.repeat, row.reply) for row in self.rows if row.reply]

    @cached_property
    def strata(self) -> Mapping[str, Sequence[Row]]:
        """The rows of each named stratum, by name."""
        return by_stratum(self.rows)


def by_stratum(rows: Sequence[Row]) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {}
    for row in rows:
        if row.stratum:
            found.setdefault(row.stratum, []).append(row)
    return dict(sorted(found.items()))


def stored_score(value: float) -> float:
    """Twelve significant digits: what is left is the same on every machine."""
    return float(f"{value:.12g}") + 0.0
