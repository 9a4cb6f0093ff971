"""The formats that `import` reads.

A new one is a line in this table, and a module with a function `read` and any `OPTIONS` of its own.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.importers.batch import Batch
from evalcite.importers.source import Option, Source
from evalcite.importers.summary import ADVICE

FORMATS = {
    "csv": "table",
    "junit": "junit",
    "inspect": "inspect_ai",
    "lm-eval": "lm_eval",
    "promptfoo": "promptfoo",
    "helm": "helm",
    "swebench": "swebench",
    "trec": "trec",
    "ragas": "ragas",
    "deepeval": "deepeval",
    "mlflow": "mlflow",
    "evalscope": "evalscope",
}
SUMMARIES = {"csv": "aggregates", "lm-eval": "lm_eval_summary", "mteb": "mteb", "opencompass": "opencompass"}
"""The readers for `--summary`."""
NAMES = list(FORMATS | SUMMARIES)


def read(name: str, source: Source) -> list[Batch]:
    if name not in NAMES:
        tabular = name in ("xlsx", "tsv", "jsonl", "json", "yaml")
        advice = worded(
            "`csv` also reads workbooks and JSON Lines, and with --summary JSON and YAML.",
            "`csv` 也能读取工作簿和 JSON Lines，加上 --summary 还能读取 JSON 和 YAML。",
        )
        raise InputError(
            worded(
                f"there is no format `{name}`. {advice if tabular else suggestion(name, NAMES)}",
                f"没有格式 `{name}`。{advice if tabular else suggestion(name, NAMES)}",
            )
        )
    if source.summary and name not in SUMMARIES:
        raise InputError(
            worded(
                f"`{name}` is read case by case. Leave out --summary, or give the format `csv`.",
                f"`{name}` 是逐用例读取的。请去掉 --summary，或改用格式 `csv`。",
            )
        )
    if not source.summary and name not in FORMATS:
        raise InputError(
            worded(
                f"`{name}` results hold aggregates, and no case. {ADVICE.en}",
                f"`{name}` 的结果只有汇总值，没有用例。{ADVICE.zh}",
            ),
            source.name,
        )
    if source.tasks and not source.summary and name not in ("lm-eval", "evalscope"):
        raise InputError(
            worded(
                "--task belongs to the formats `lm-eval` and `evalscope`, and to --summary. Leave it out.",
                "--task 只用于格式 `lm-eval`、`evalscope` 和 --summary。请去掉它。",
            )
        )
    if source.summary and (option := next(iter(source.options), None)):
        raise InputError(
            worded(
                f"{option.flag} is for results with cases. Leave it out, or --summary.",
                f"{option.flag} 只用于含有用例的结果。请去掉它，或去掉 --summary。",
            )
        )
    module = (SUMMARIES if source.summary else FORMATS)[name]
    return list(import_module(f"{__name__}.{module}").read(source))


def options() -> dict[Option[Any], list[str]]:
    """Each option with the formats that it belongs to. The format that has most comes first."""
    own = {name: getattr(import_module(f"{__name__}.{FORMATS[name]}"), "OPTIONS", ()) for name in FORMATS}
    every = (option for name in sorted(own, key=lambda name: -len(own[name])) for option in own[name])
    return {option: [name for name in own if option in own[name]] for option in every}


def chosen_options(name: str, given: Mapping[str, Any]) -> dict[Option[Any], Any]:
    """The options in `given` that have a value, once each is known to suit that format."""
    owners = options()
    known = {option.name: option for option in owners}
    if unknown := next((key for key in given if key not in known), None):
        raise InputError(
            worded(
                f"there is no option `{unknown}`. {suggestion(unknown, known)}",
                f"没有选项 `{unknown}`。{suggestion(unknown, known)}",
            )
        )
    chosen = {known[key]: value for key, value in given.items() if value is not None}
    for option, value in chosen.items():
        if name not in owners[option]:
            formats = "`, `".join(owners[option])
            raise InputError(
                worded(
                    f"{option.flag} belongs to the format `{formats}`. Leave it out.",
                    f"{option.flag} 只用于格式 `{formats}`。请去掉它。",
                )
            )
        if option.least is not None and value < option.least:
            raise InputError(
                worded(
                    f"{option.flag} must be at least {option.least}.",
                    f"{option.flag} 不能小于 {option.least}。",
                )
            )
    return chosen
