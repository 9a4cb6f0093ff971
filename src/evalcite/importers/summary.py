"""What the readers of summaries share. A summary has figures and no cases, so nothing is worked out here."""

import logging
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeGuard

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.importers import tasks
from evalcite.importers.batch import Batch
from evalcite.importers.names import as_label

log = logging.getLogger(__name__)

ADVICE = Phrase(
    "Give --summary to import its figures as they are reported.", "请给出 --summary，按其报告的原样导入数字。"
)

_SHARE = re.compile(
    r"(top_?\d_)?acc(uracy|_norm)?|em|exact_match|pass@1|(pass|success|resolved?)_rate|准确率|正确率|通过率"
)
_TOTAL = re.compile(
    r"((grand |sub)?total|average|avg|mean|overall|median|std(dev)?|pass rate"
    r"|合计|总计|小计|汇总|平均[值分]?|通过率)[:：. ]*",
    re.IGNORECASE,
)


def join(parts: Mapping[str, Batch]) -> Batch:
    """One batch, with each task's metrics under its name: `hellaswag.acc`."""
    return replace(
        tasks.join({task: replace(part, metrics={}) for task, part in parts.items()}),
        metrics={
            dotted(task, name): each for task, part in parts.items() for name, each in part.metrics.items()
        },
        reported={
            dotted(task, name): each for task, part in parts.items() for name, each in part.reported.items()
        },
        described={task: part.described for task, part in parts.items()},
    )


def dotted(*names: str) -> str:
    return as_label(".".join(filter(None, map(str.strip, names))))


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def is_share(metric: str) -> bool:
    """Whether the name can only mean passes over cases. A count says little of a loss, an F1 or an AUC."""
    return bool(_SHARE.fullmatch(metric))


def is_total(name: str) -> bool:
    """Whether a row or column of this name sums up the others."""
    return bool(_TOTAL.fullmatch(name.strip()))


def warn_of_totals(source: str, names: Collection[str]) -> None:
    if names:
        message = worded(
            "%s: left out, as they sum up several runs: %s. Rename any that is a run of its own.",
            "%s：以下内容是多次运行的汇总，未计入：%s。如果其中有独立的运行，请为它改名。",
        )
        log.warning(message, source, listing(names))


def warn_of_sums(source: str, names: Collection[str]) -> None:
    if names:
        message = worded(
            "%s: left out, as they only sum up the other rows: %s. Rename any that is a result of its own.",
            "%s：以下各行只是其他行的汇总，未计入：%s。如果其中有独立的结果，请为它改名。",
        )
        log.warning(message, source, listing(dict.fromkeys(names)))


def warn_of_missing(source: str, names: Collection[str]) -> None:
    if names:
        log.warning(
            worded(
                "%s: left out, as it gives no single number for them: %s.",
                "%s：以下指标没有给出单个数字，未计入：%s。",
            ),
            source,
            listing(names),
        )


def unfilled(field: str, row: Place) -> InputError:
    message = worded(
        f"this row has no `{field}`. Fill it in, or remove the row if it is a total or a note.",
        f"这一行没有 `{field}`。请补上；如果它是合计或备注，请删去该行。",
    )
    return InputError(message, row)
