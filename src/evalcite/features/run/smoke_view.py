"""The view of `run --limit` and `--case`. It gives no rates, since a few chosen cases measure nothing."""

from collections.abc import Iterator, Sequence

from evalcite.core.language import LABELLED
from evalcite.core.run import PASS
from evalcite.features.cases.view import case_blocks, title
from evalcite.features.run import words
from evalcite.features.run.smoke import Smoke, TriedCase
from evalcite.output.blocks import Block, Bullets, Cell, Heading, Table, Text
from evalcite.output.failures import why_failed

_LONGEST_REPLY = 120


def as_blocks(smoke: Smoke) -> list[Block]:
    total = smoke.cases_in_suite
    blocks = [block for name, track in smoke.tracks.items() for block in _track(name, track.cases, total)]
    return [*blocks, Text(words.UNPUBLISHED(), "dim")]


def _track(name: str, cases: Sequence[TriedCase], total: int) -> Iterator[Block]:
    if detailed := [tried.details for tried in cases if tried.details]:
        for case in detailed:
            yield from (Heading(LABELLED(label=name, text=title(case))), *case_blocks(case))
    else:
        yield Heading(words.HEADING(track=name, count=len(cases), total=total))
        yield from _in_brief(cases)
    if served := {tried.answer.model for tried in cases if tried.answer} - {""}:
        yield Text(words.SERVED(models=", ".join(sorted(served))))


def _in_brief(cases: Sequence[TriedCase]) -> Iterator[Block]:
    rows = [
        [Cell(tried.case), _result(tried), Cell(f"{tried.latency:.2f} s"), Cell(_reply(tried))]
        for tried in cases
    ]
    yield Table([column() for column in words.COLUMNS], rows)
    if reasons := [
        f"{tried.case}: {why}" for tried in cases if (why := tried.message or why_failed(tried.row))
    ]:
        yield Bullets(reasons)


def _result(tried: TriedCase) -> Cell:
    if tried.error:
        return Cell(words.ERROR(), "bad")
    if PASS not in tried.scores:
        return Cell(words.ANSWERED())
    return Cell(words.PASSED(), "good") if tried.scores[PASS] else Cell(words.FAILED(), "warn")


def _reply(tried: TriedCase) -> str:
    if not (response := tried.answer):
        return ""
    calls = [f"{call['name']}(…)" for call in response.tool_calls]
    text = " ".join(response.text.split()) or ", ".join(calls or response.retrieved)
    return text if len(text) <= _LONGEST_REPLY else f"{text[:_LONGEST_REPLY]}…"
