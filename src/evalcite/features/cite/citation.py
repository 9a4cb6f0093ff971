"""The citation of a figure or of a difference."""

import re
from collections.abc import Sequence

from evalcite.core import usage
from evalcite.core.errors import InputError, RefusedError
from evalcite.core.figure import Figure
from evalcite.core.identity import digest, short
from evalcite.core.language import COMMA, SPACE, worded
from evalcite.core.rule import is_lifted_by_sharing, obstacles, of_other_rows, sharing, to_vary, varied
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.core.shared import Shared
from evalcite.features.cite import words
from evalcite.features.cite.subject import Subject
from evalcite.output import figures
from evalcite.output.citation import About, Citation


def cite_figure(
    run: Run,
    metric: str,
    *,
    stratum: str | None = None,
    given: str | None = None,
    case: str | None = None,
    macro: bool = False,
    shared: Shared | None = None,
    percent: bool = False,
) -> Citation:
    """A metric over the whole run, a stratum, the cases that passed `given`, or one case."""
    run, subject = usage.reporting(run, [metric]), Subject(metric, stratum, given, case, macro, shared)
    return cite_measured(run, subject, subject.figure(run), percent=percent)


def cite_measured(run: Run, subject: Subject, figure: Figure, *, percent: bool = False) -> Citation:
    """The same, where the subject's figure has been worked out already."""
    metric, case = subject.metric, subject.case
    scale = run.record.metrics[metric]
    value = figures.value(figure, scale)
    if percent:
        _check_percent(metric, scale, figure.value)
        value = f"{_percent(figure.value, scale)}%"
    if case and figure.passed is not None and scale.better == "higher" and not percent:
        value = (words.PASSES if figure.passed else words.FAILS)()
    stratum, given, macro, shared = subject.stratum, subject.given, subject.macro, subject.shared
    text = figures.footnote_text(
        run, metric, figure, stratum=stratum, given=given, case=case, macro=macro, shared=shared
    )
    runs = (shared.other_than(run), run) if shared else (run,)
    about = None if given or case or macro or shared else About((run.id,), metric, stratum)
    return Citation(value, figure_label(run, subject), text, run.tag, runs, about=about)


def cite_change(
    base: Run,
    head: Run,
    metric: str,
    *,
    stratum: str | None = None,
    macro: bool = False,
    vary: Sequence[str] = (),
    shared: bool = False,
    percent: bool = False,
) -> Citation:
    """Head minus base, paired by case. Raises RefusedError if the comparison rule refuses the two."""
    cases, differs = (
        sharing(base, head, vary) if shared else (None, obstacles(base.record, head.record, vary))
    )
    if differs:
        raise _refusal(base, head, differs, shared)
    if metric in of_other_rows(base.record, head.record):
        raise RefusedError(words.OTHER_ROW(metric=metric))
    base, head = (usage.reporting(run, [metric]) for run in (base, head))
    subject, fields = Subject(metric, stratum, macro=macro, shared=cases), varied(base.record, head.record)
    change = subject.change(base, head, varied=bool(fields))
    scale, before, after = head.record.metrics[metric], subject.figure(base), subject.figure(head)
    value = f"{figures.number(change.delta, scale, signed=True)} {scale.unit}".rstrip()
    if percent:
        _check_percent(metric, scale, before.value, after.value)
        value = words.POINTS(points=_percent(change.delta, scale, signed=True))
    since = filter(None, [short(base.digest), usage.proof(base.record, metric)])
    label = figures.footnote_label(head, metric, *["shared"] * bool(cases), *_scope(subject), "since", *since)
    replies = figures.moved_replies(before, after)
    text = figures.change_text(
        base, head, metric, change, stratum=stratum, varied=fields, replies=replies, macro=macro, shared=cases
    )
    return Citation(value, label, text, head.tag, (base, head))


def figure_label(run: Run, subject: Subject) -> str:
    return figures.footnote_label(
        run, subject.metric, *figures.shared_scope(run, subject.shared), *_scope(subject)
    )


def _refusal(base: Run, head: Run, differs: Sequence[str], shared: bool) -> RefusedError:
    command = " ".join(["evalcite diff", base.id, head.id, *["--shared"] * shared])
    said = [words.REFUSED(base=base.id, head=head.id, fields=COMMA().join(differs), command=command)]
    if is_lifted_by_sharing(base, head, fields := to_vary(base.record, head.record)):
        said.append(words.TO_SHARE(options=" ".join([*(f"--vary {name}" for name in fields), "--shared"])))
    return RefusedError(SPACE().join(said))


def _scope(subject: Subject) -> list[str]:
    given = ["given", subject.given] if subject.given else []
    macro = ["mean-over-strata"] if subject.macro else []
    return [*_named("", subject.stratum), *given, *_named("case", subject.case), *macro]


def _check_percent(metric: str, scale: Scale, *values: float) -> None:
    if not (scale.may_be_rate(*values) or (scale.is_reported and scale.range == (0, 100))):
        raise InputError(
            worded(
                f"`{metric}` is not a rate between 0 and 1, so it has no percentage. Drop --percent.",
                f"`{metric}` 不是 0 到 1 之间的比率，不能写成百分数。请去掉 --percent。",
            )
        )


def _percent(value: float, scale: Scale, *, signed: bool = False) -> str:
    """In hundredths, with as many digits as the value has otherwise."""
    written = figures.number(value, scale, signed=signed)
    if scale.range == (0, 100):
        return written
    digits = max(len(written.partition(".")[2]) - 2, 0)
    return f"{value * 100:{'+' if signed else ''}z.{digits}f}"


def _named(kind: str, name: str | None) -> list[str]:
    """A label ignores case and punctuation, so a name that has either gets a hash to keep it apart."""
    if not name:
        return []
    is_safe = re.fullmatch(r"[^\W_]+([_-][^\W_]+)*", name) and name in (name.lower(), name.upper())
    return [part for part in (kind, name if is_safe else f"{name[:40]}-{digest(name)[:4]}") if part]
