"""A user's function `name(case, response)` as a metric."""

import contextlib
import copy
import inspect
import math
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from evalcite.core.aggregators.own import OWN
from evalcite.core.errors import InputError, Place
from evalcite.core.formula import read_formula
from evalcite.core.language import Phrase, worded
from evalcite.core.packages import how_to_install
from evalcite.core.run import stored_score
from evalcite.core.scale import Scale
from evalcite.scoring.case import FIELDS, Case
from evalcite.scoring.metric import Metric
from evalcite.scoring.reading import EMPTY, Reading

SCORERS = "suite/scorers.py"

_NONE_RULE = Phrase(
    "None means 'does not apply', which only the case may decide. Give a poor reply a score.",
    "None 表示“不适用”，只能由用例决定。回复再差也要给出得分。",
)


def custom(name: str, function: Callable[..., Any], scale: Scale, definition: Mapping[str, Any]) -> Metric:
    scorer = _Scorer(name, function, scale)
    return Metric(definition, scorer.applies, scorer.score, scale, scorer.check_outside)


class _Scorer(NamedTuple):
    name: str
    function: Callable[..., Any]
    scale: Scale

    def applies(self, case: Case) -> bool:
        """Whether it scores an empty reply. A real one could shrink the system's own denominator."""
        if self.scale.formula:  # An error counts as an empty reply, so the scorer must be able to count one.
            return (value := self._call(case, EMPTY)) is not None and bool(self._statistics(case, value))
        try:
            return self._call(case, EMPTY) is not None
        except InputError:
            return True

    def score(self, case: Case, reading: Reading) -> float | dict[str, float]:
        value = self._call(case, reading)
        if value is None:
            raise self._error(
                case,
                worded(
                    f"returned None for this reply but not for an empty one. {_NONE_RULE.en}",
                    f"对这条回复返回了 None，对空回复却没有。{_NONE_RULE.zh}",
                ),
            )
        if self.scale.formula:
            return self._statistics(case, value)
        if not _is_finite(value):
            counts = worded(
                " Statistics need a `formula` under `metrics` in suite.yaml.",
                "统计量需要在 suite.yaml 的 `metrics` 下给出 `formula`。",
            ) * isinstance(value, Mapping)
            raise self._error(
                case,
                worded(
                    f"returned {value!r}. It must return a finite number.{counts}",
                    f"返回了 {value!r}。它必须返回有限的数。{counts}",
                ),
            )
        number, bounds = stored_score(float(value)), self.scale.range
        if bounds and not bounds[0] <= number <= bounds[1]:
            raise self._error(
                case,
                worded(
                    f"returned {number:g}, outside its range [{bounds[0]:g}, {bounds[1]:g}]. "
                    "Mend it, or declare its `range` under `metrics` in suite.yaml.",
                    f"返回了 {number:g}，超出取值范围 [{bounds[0]:g}, {bounds[1]:g}]。"
                    "请修正，或在 suite.yaml 的 `metrics` 下声明它的 `range`。",
                ),
            )
        return number

    def check_outside(self, case: Case, reading: Reading) -> None:
        if self._call(case, reading) is not None:
            raise self._error(
                case,
                worded(
                    f"returned None for an empty reply but not for this one. {_NONE_RULE.en}",
                    f"对空回复返回了 None，对这条回复却没有。{_NONE_RULE.zh}",
                ),
            )

    def _statistics(self, case: Case, value: Any) -> dict[str, float]:
        names = read_formula(self.scale.formula).names
        if not isinstance(value, Mapping) or not all(_is_finite(value.get(name)) for name in names):
            wanted = worded(
                f"a dict with a finite number for each name in its formula: {', '.join(names)}",
                f"一个字典，为公式中的每个名称给出有限的数：{', '.join(names)}",
            )
            raise self._error(
                case,
                worded(
                    f"returned {value!r}. It must return {wanted}.", f"返回了 {value!r}。它必须返回{wanted}。"
                ),
            )
        return OWN.scores(self.name, self.scale, {name: float(value[name]) for name in names})

    def _call(self, case: Case, reading: Reading) -> Any:
        return call(self.name, self.function, case, reading)

    def _error(self, case: Case, message: str) -> InputError:
        return misbehaved(self.name, self.function, case, message)


def call(name: str, function: Callable[..., Any], case: Case, reading: Reading) -> Any:
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return function(*copy.deepcopy((_case_dict(case), _response_dict(reading))))
    except (Exception, SystemExit) as error:
        raise raised(worded(f"case {case.id}: `{name}`", f"用例 {case.id}：`{name}`"), error) from error


def misbehaved(name: str, function: Callable[..., Any], case: Case, message: str) -> InputError:
    line = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_firstlineno", None)
    return InputError(
        worded(f"case {case.id}: `{name}` {message}", f"用例 {case.id}：`{name}` {message}"),
        Place(SCORERS, line),
    )


def _is_finite(value: Any) -> bool:
    return not isinstance(value, str) and hasattr(value, "__float__") and math.isfinite(value)


def _case_dict(case: Case) -> dict[str, Any]:
    return {name: getattr(case, name) for name in FIELDS} | {
        "gold": list(case.gold) if set(case.gold.values()) <= {1} else case.gold,
        "key_facts": list(case.key_facts),
        "forbidden": list(case.forbidden),
        "answer": case.answer[0] if len(case.answer) == 1 else list(case.answer) or None,
    }


def _response_dict(reading: Reading) -> dict[str, Any]:
    response = reading.response
    return {
        "latency": reading.latency,
        **response.extra,
        "text": response.text,
        "retrieved": list(response.retrieved),
        "cited": list(reading.cited),
        "action": reading.action,
        "tool_calls": list(response.tool_calls),
        "usage": response.usage,
        "model": response.model,
        **({"turns": [_response_dict(turn) for turn in reading.turns]} if reading.turns else {}),
    }


def raised(subject: str, error: BaseException) -> InputError:
    """What to tell the user of an exception in their scorers, at the last of their lines that it passed."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == SCORERS]
    what = f"{type(error).__name__}: {error}".rstrip(": .")
    place = Place(SCORERS, lines[-1] if lines else None)
    is_lacking = isinstance(error, ModuleNotFoundError)
    remedy = how_to_install() if is_lacking else worded("Mend the scorer.", "请修正评分器。")
    return InputError(
        worded(f"{subject} raised {what}. {remedy}", f"{subject} 抛出了 {what}。{remedy}"), place
    )
