"""With --current, a cited run must be the one that its track has now."""

from collections.abc import Iterator
from contextlib import suppress

from evalcite.core.errors import InputError
from evalcite.core.escape import shell
from evalcite.core.language import Phrase
from evalcite.core.run import Run
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.output import figures
from evalcite.runs.plain import unstaged

_MESSAGE = Phrase(
    "run {old} has been replaced by {new}{value}. Run `evalcite refresh` on this document, cite it anew with "
    "`{command}`, or keep it as history with a comment: `evalcite-ignore superseded: the reason`.",
    "运行 {old} 已被 {new} 取代{value}。请对该文档运行 `evalcite refresh`，或用 `{command}` 重新引用；"
    "若是历史数据，请加注释 `evalcite-ignore superseded: 理由`。",
)
_VALUE = Phrase(", where {metric} is {value}", "，其 {metric} 为 {value}")


@rule("superseded", "error")
def check(page: Page) -> Iterator[Flaw]:
    """An earlier figure that stands beside today's or is compared with it, as in "up from 80%", may stay."""
    for _, quote, measured, project in page.measured() if page.must_be_current else ():
        now = project.current_run(measured.run.record)
        if not now or measured.is_of(now) or is_a_base(page, quote):
            continue
        if _is_untouched(measured, now):
            continue
        beside = (side for other in page.set_against(quote) for side in other.sides)
        is_updated = any(side.is_of(now) and side.subject == measured.subject for side in beside)
        if not (is_updated and measured.run.record.time <= now.record.time):
            value, command = _value(measured, now), _command(quote, measured)
            yield flaw(quote, _MESSAGE(old=measured.run.id, new=now.id, value=value, command=command))


def is_a_base(page: Page, quote: Quote) -> bool:
    """Whether it is of an aligned run, or is where a difference that is cited beside it starts."""
    own = quote.sides[-1]
    starts = (other.sides[0] for other in page.set_against(quote) if isinstance(other.source, MeasuredChange))
    return own.run.record.aligned is not None or any(
        (start.run.digest, start.subject) == (own.run.digest, own.subject) for start in starts
    )


def _is_untouched(measured: Measured, now: Run) -> bool:
    """A bare file's run is only the keys that were cited together, and each stands by itself."""
    with suppress(InputError):
        is_same = Measured.of(now, measured.subject).figure.value == measured.figure.value
        return is_same and unstaged.is_of_a_file(measured.run.record)
    return False


def _value(measured: Measured, now: Run) -> str:
    if measured.subject.shared:  # Those cases may have been edited since.
        return ""
    with suppress(InputError):
        current = Measured.of(now, measured.subject)
        return _VALUE(metric=measured.subject.metric, value=figures.brief(current.figure, current.scale))
    return ""


def _command(quote: Quote, measured: Measured) -> str:
    subject = measured.subject
    options = [("--stratum", subject.stratum), ("--given", subject.given), ("--case", subject.case)]
    if isinstance(change := quote.source, MeasuredChange):
        options += [("--base", change.base.run.id), *(("--vary", field) for field in change.vary)]
    elif subject.shared:
        options.append(("--base", subject.shared.other_than(measured.run).id))
    flags = ["--macro"] * subject.macro + ["--shared"] * bool(subject.shared)
    given = (word for option, value in options if value for word in (option, value))
    return shell(["evalcite", "cite", measured.track, subject.metric, *given, *flags])
