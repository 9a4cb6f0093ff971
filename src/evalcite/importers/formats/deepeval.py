"""DeepEval: a test run, as .deepeval/.latest_test_run.json or a file of its results folder holds it."""

import logging
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from evalcite.core.errors import InputError
from evalcite.core.identity import digest, short
from evalcite.core.language import worded
from evalcite.core.run import PASS
from evalcite.core.scale import Scale
from evalcite.importers import names, typed_json
from evalcite.importers.batch import Batch, Headline, Item, Measure, Prompt, Shortfall, response
from evalcite.importers.cases import as_repeats, named_by
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source

log = logging.getLogger(__name__)

_BY_POSITION = re.compile(r"(conversational_)?test_case_\d+|")
_G_EVAL = re.compile(
    r"Criteria:\n(.*?)\s*Evaluation Steps:\n(.*?)\s*(?:Rubric:\n(.*?)\s*)?(?:Score: .*)?", re.S
)


class Metric(Struct, rename="camel"):
    name: str
    score: float | None = None
    threshold: float | None = None
    success: bool | None = None
    error: str | None = None
    strict_mode: bool | None = False
    flaky: bool = False
    evaluation_model: str | None = None
    verbose_logs: str | None = None

    def __post_init__(self) -> None:
        """A custom metric may leave NaN for a number that it does not have."""
        self.score, self.threshold = (
            number if number is not None and math.isfinite(number) else None
            for number in (self.score, self.threshold)
        )

    @property
    def is_judged(self) -> bool:
        return self.score is not None and not self.error

    @property
    def shows_less_is_better(self) -> bool:
        """Bias, toxicity and hallucination run one way in some releases and the other way in others."""
        if self.error or self.score is None or self.threshold is None or self.success is None:
            return False
        if self.score == self.threshold:
            return bool(self.strict_mode) and self.threshold == 0
        return self.success == (self.score < self.threshold)


class Turn(Struct):
    role: str = ""
    content: Any = None


class Case(Struct, rename="camel"):
    name: str = ""
    input: str | None = None
    actual_output: str | None = None
    expected_output: str | None = None
    context: Any = None
    retrieval_context: Any = None
    tools_called: Any = None
    expected_tools: Any = None
    scenario: str | None = None
    expected_outcome: str | None = None
    turns: list[Turn] = []
    success: bool | None = None
    metrics_data: list[Metric] | None = None

    @property
    def metrics(self) -> dict[str, Metric]:
        """`Correctness [GEval]` is `correctness_geval`."""
        own = self.metrics_data or []
        slugs = (names.slug(metric.name).replace("-", "_") or "score" for metric in own)
        return dict(zip(names.distinct([PASS, *slugs], "{}_{}".format)[1:], own, strict=True))


class TestRun(Struct, rename="camel"):
    test_run_data: "TestRun | None" = None
    test_cases: list[Case] | None = None
    conversational_test_cases: list[Case] = []
    hyperparameters: dict[str, Any] | None = None
    dataset_alias: str | None = None
    test_passed: typed_json.Tally | None = None
    test_failed: typed_json.Tally | None = None
    trace_metrics_scores: Any = None


def read(source: Source) -> list[Batch]:
    run = typed_json.load(
        source.read(), source.name, TestRun, worded("a DeepEval test run", "DeepEval 的测试运行")
    )
    run = run.test_run_data or run
    if run.test_cases is None:
        message = worded(
            "it has no `testCases`. Set DEEPEVAL_RESULTS_FOLDER, and give the file that is written there.",
            "它没有 `testCases`。请设置 DEEPEVAL_RESULTS_FOLDER，并给出写在那里的文件。",
        )
        raise InputError(
            worded(f"this is not a DeepEval test run: {message}", f"这不是 DeepEval 的测试运行：{message}"),
            source.name,
        )
    if run.trace_metrics_scores:
        log.warning(
            worded(
                "%s: the metrics of a trace's spans count towards `pass`, and get no figure.",
                "%s：trace 中各 span 的指标计入 `pass`，不单独给出数字。",
            ),
            source.name,
        )
    cases = [*run.test_cases, *run.conversational_test_cases]
    counted = (run.test_passed or 0) + (run.test_failed or 0)
    settings = {names.slug(name): value for name, value in (run.hyperparameters or {}).items()}
    model, seed = settings.pop("model", None), settings.pop("seed", None)
    prompts = {name: settings.pop(name) for name in list(settings) if "prompt" in name.split("-")}
    batch = Batch(
        as_repeats(list(map(_item, cases)), source.name),
        _measures(cases),
        model=None if model is None else str(model),
        prompt=Prompt(short(fingerprint(prompts)), fingerprint(prompts)) if prompts else None,
        dataset=run.dataset_alias,
        seed=None if seed is None else str(seed),
        params=kept(settings),
        headlines=[Headline(PASS, (run.test_passed or 0) / counted)] if counted else [],
        shortfall=Shortfall(len(cases), counted) if counted > len(cases) else None,
    )
    return [batch]


def _item(case: Case) -> Item:
    question = case.input or case.scenario or next((str(turn.content) for turn in case.turns), "")
    expected, metrics = case.expected_output or case.expected_outcome, case.metrics
    reply = case.actual_output or "\n\n".join(f"{turn.role}: {turn.content}" for turn in case.turns)
    scores: dict[str, float | None] = {name: each.score for name, each in metrics.items() if each.is_judged}
    lacking = [name for name in metrics if name not in scores]
    below = [name for name in scores if metrics[name].success is False and not metrics[name].flaky]
    if case.success is not None:
        scores[PASS] = float(case.success)
        lacking += [PASS] if lacking and not below and not case.success else []
    # DeepEval refuses to grade an empty reply, and that is the system's failure.
    is_silent = not reply.strip() and any("actual_output" in (each.error or "") for each in metrics.values())
    # English: stored in runs.
    return Item(
        named_by(question) if _BY_POSITION.fullmatch(case.name) else names.clean(case.name),
        scores,
        error="no reply" if is_silent else "",
        failed=", ".join(below),
        content=fingerprint([question, expected, case.context or None, case.expected_tools or None]),
        unjudged=lacking,
        response=response(
            reply, input=question, expected=expected, contexts=case.retrieval_context, tools=case.tools_called
        ),
    )


def _measures(cases: Sequence[Case]) -> dict[str, Measure]:
    uses: dict[str, list[Metric]] = {}
    for case in cases:
        for name, metric in case.metrics.items():
            uses.setdefault(name, []).append(metric)
    measures = {name: _measure(own) for name, own in uses.items()}
    held_to = {
        name: {**measures[name].definition, "threshold": sorted({each.threshold or 0 for each in own})}
        for name, own in uses.items()
    }
    verdict = {PASS: Measure({"from": "deepeval", "metrics": held_to})}
    return (verdict if any(case.success is not None for case in cases) else {}) | measures


def _measure(uses: Sequence[Metric]) -> Measure:
    uses = [metric for metric in uses if metric.is_judged] or uses
    criteria = sorted(set(filter(None, map(_criteria, uses))))
    stated: Mapping[str, Any] = {
        "judge": sorted({metric.evaluation_model for metric in uses if metric.evaluation_model}),
        "strict": any(metric.strict_mode for metric in uses),
        "criteria": criteria and digest(criteria),
    }
    is_lower = any(metric.shows_less_is_better for metric in uses)
    definition = {"from": "deepeval"} | {name: value for name, value in stated.items() if value}
    return Measure(definition, Scale(better="lower" if is_lower else "higher"))


def _criteria(metric: Metric) -> tuple[str, str] | None:
    """What G-Eval was told. Given criteria, the judge writes the steps anew in each run."""
    if not (found := _G_EVAL.fullmatch(metric.verbose_logs or "")):
        return None
    criteria, steps, rubric = found.groups("None")
    return steps if criteria == "None" else criteria, rubric
