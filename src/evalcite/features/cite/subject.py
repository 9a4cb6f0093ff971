"""What a citation measures in a run: a metric, over all of the cases or over some."""

from collections.abc import Sequence
from dataclasses import dataclass

from evalcite.core import usage
from evalcite.core.change import Change, change
from evalcite.core.errors import InputError
from evalcite.core.figure import Figure, measure, rows_given
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.run import Row, Run
from evalcite.core.shared import Shared
from evalcite.stats.intervals import CONTINUITY


@dataclass(frozen=True)
class Subject:
    metric: str
    stratum: str | None = None
    given: str | None = None
    """Only the cases that passed this metric."""
    case: str | None = None
    macro: bool = False
    """The mean over strata, in place of the pooled figure. A case without a stratum takes no part."""
    shared: Shared | None = None
    """Only the cases that the run shares with another."""

    def is_called(self, word: str) -> bool:
        """Whether the word is in the name of the stratum or case, as a track's or metric's may be."""
        return any(word in name for name in (self.stratum, self.case) if name)

    def rows(self, run: Run) -> Sequence[Row]:
        run = self.shared.part_of(run) if self.shared else run
        rows = rows_given(run, self.given) if self.given else run.rows
        if self.macro:
            rows = [row for row in rows if row.stratum]
        if self.stratum:
            rows = [row for row in rows if row.stratum == self.stratum]
        return [row for row in rows if row.case == self.case] if self.case else rows

    def figure(self, run: Run) -> Figure:
        self._check(run)
        if found := measure(self.rows(run), self.metric, run.record.metrics[self.metric], macro=self.macro):
            return found
        raise self._empty()

    def change(self, base: Run, head: Run, *, varied: bool = False, continuity: float = CONTINUITY) -> Change:
        """Head minus base. The caller has asked the comparison rule."""
        self._check(base)
        self._check(head)
        scale = head.record.metrics[self.metric]
        before, after = self.rows(base), self.rows(head)
        if found := change(
            before, after, self.metric, scale, varied=varied, continuity=continuity, macro=self.macro
        ):
            return found
        raise self._empty()

    def _check(self, run: Run) -> None:
        metrics = run.record.metrics
        if self.given or self.case:
            run.require_cases("--given" if self.given else "--case")
        if self.macro:
            self._check_macro(run)
        for name in filter(None, (self.metric, self.given)):
            if name not in metrics:
                is_usage = name in usage.SCALES and not run.record.is_reported
                advice = usage.how_to_get(run.record, name) if is_usage else suggestion(name, metrics)
                raise InputError(
                    worded(
                        f"run {run.id} does not report `{name}`. {advice}",
                        f"运行 {run.id} 没有报告 `{name}`。{advice}",
                    )
                )
        if self.metric in run.unmetered and not any(self.metric in row.scores for row in run.rows):
            raise InputError(
                worded(
                    f"no reply of run {run.id} gave its usage, so it has no `{self.metric}`. "
                    "Have the target return `usage: {input_tokens, output_tokens}`.",
                    f"运行 {run.id} 的回复都没有给出用量，因此没有 `{self.metric}`。"
                    "请让目标返回 `usage: {input_tokens, output_tokens}`。",
                )
            )
        if self.given and not metrics[self.given].has_passes:
            raise InputError(
                worded(
                    f"{metrics[self.given].why_no_passes(self.given)} Give another metric.",
                    f"{metrics[self.given].why_no_passes(self.given)}请另选一个指标。",
                )
            )
        if self.stratum and self.stratum not in run.strata:
            advice = suggestion(self.stratum, run.strata)
            raise InputError(
                worded(
                    f"run {run.id} has no stratum `{self.stratum}`. {advice}",
                    f"运行 {run.id} 没有分层 `{self.stratum}`。{advice}",
                )
            )
        if self.case and self.case not in (cases := dict.fromkeys(row.case for row in run.rows)):
            raise InputError(
                worded(
                    f"run {run.id} has no case `{self.case}`. {suggestion(self.case, cases)}",
                    f"运行 {run.id} 没有用例 `{self.case}`。{suggestion(self.case, cases)}",
                )
            )

    def _check_macro(self, run: Run) -> None:
        if self.stratum or self.case:
            raise InputError(
                worded(
                    "--macro is the mean over all strata. Drop it, or --stratum and --case.",
                    "--macro 是所有分层的平均值。请去掉它，或去掉 --stratum 和 --case。",
                )
            )
        run.require_cases("--macro")
        if not run.strata:
            raise InputError(
                worded(
                    f"run {run.id} has no strata, so it has no mean over them. Drop --macro.",
                    f"运行 {run.id} 没有分层，因此没有各分层的平均值。请去掉 --macro。",
                )
            )

    def _empty(self) -> InputError:
        if self.shared:
            return InputError(
                worded(
                    f"the shared cases give no figure of `{self.metric}` here. "
                    "`evalcite diff --shared` lists those that they give.",
                    f"共有的用例在这里得不出 `{self.metric}` 的数字。"
                    "`evalcite diff --shared` 会列出已有的数字。",
                )
            )
        if self.macro:
            return InputError(
                worded(
                    f"a stratum has no figure of `{self.metric}`, so there is no mean over strata. "
                    "Drop --macro.",
                    f"有分层没有 `{self.metric}` 的数字，因此没有各分层的平均值。请去掉 --macro。",
                )
            )
        return InputError(
            worded(
                f"`{self.metric}` applies to none of the chosen cases, or is not defined on them, so there "
                "is no figure. `evalcite show` lists the figures that there are.",
                f"`{self.metric}` 不适用于所选的任何用例，或在其上没有定义，因此没有数字。"
                "`evalcite show` 会列出现有的数字。",
            )
        )
