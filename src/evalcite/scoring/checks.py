"""A user's function `name(case, response)` as an assertion, which a case names under `checks`."""

from collections.abc import Callable
from typing import Any

from evalcite.core import failure
from evalcite.core.failure import Failure, excerpt
from evalcite.core.language import worded
from evalcite.scoring.case import Case
from evalcite.scoring.custom import call, misbehaved
from evalcite.scoring.reading import Check, Reading


def check(name: str, function: Callable[..., Any]) -> Check:
    def guarded(case: Any, response: Any) -> Any:
        try:
            return function(case, response)
        except AssertionError as error:
            return error

    def run(case: Case, reading: Reading) -> Failure | None:
        result = call(name, guarded, case, reading)
        if isinstance(result, AssertionError):
            return Failure(failure.FAILED_CHECK, [name], excerpt(str(result)) or "AssertionError")
        if getattr(result, "ndim", 0) or result not in (True, False):
            message = worded(
                f"returned {result!r}. A check must return True or False, or fail an `assert`.",
                f"返回了 {result!r}。检查必须返回 True 或 False，或者以 `assert` 失败。",
            )
            raise misbehaved(name, function, case, message)
        return None if result else Failure(failure.FAILED_CHECK, [name], "False")

    return run
