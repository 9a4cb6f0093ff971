"""Compare a footnote with its record, field by field. Its words and wrapping are free to differ."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcite.core.correction import Judged
from evalcite.core.figure import Figure
from evalcite.core.language import speaking
from evalcite.core.run import ALIGNED, Run
from evalcite.documents.numbers.quantities import HALF
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange, head_of, sides_of
from evalcite.features.cite.notes import NUMBER, ClaimNote, RunNote, claim_fields, squash
from evalcite.features.claims.citation import cite_claim
from evalcite.features.claims.model import Claim
from evalcite.output import figures

_INTERVAL = re.compile(rf"(\d+)%(?:CI|置信区间)({NUMBER})(?:-|to|~|至)({NUMBER})")
_AT_LEAST = re.compile(rf"(\d+)%(?:CIatleast|置信区间至少)({NUMBER})")
_REPORTED = re.compile("reported,notrecomputed|报告值,未重新计算")
_THE_SOURCES = re.compile("source['’]s95%|来源的95%")
_APPROXIMATE = re.compile(",(?:approximate|近似)")
_ALIGNED = re.compile("(?:^|,)((?:aligned|已对齐):[^,]*)")
_CORRECTION = re.compile(r"(?:^|,)(uncorrected|未校正|correctedby\d+labels|经\d+条人工标注校正)(?=,|$)")
_SETTING = re.compile(r"([^,=()]+)=([^,]*)")
_BREAKABLE = re.compile("(?<=[a-z])-(?=[a-z])")  # A PDF loses the hyphen at which a line breaks.
_MAY_BE_OMITTED = {"denied_cases=skip", "errors=0"}
_IN_CHINESE = {
    "出错": "errors",
    "截断": "cut_off",
    "被过滤": "filtered",
    "无法判读": "unreadable",
    "未评判": "unjudged",
    "未计量": "unmetered",
    "非共有": "unshared",
    "沿用": "reused",
    "最早": "oldest",
}


class Disagreement(NamedTuple):
    field: str
    written: str
    """Empty if the footnote lacks the field."""
    recorded: str


def in_labels(note: RunNote, copies: Sequence[Run]) -> list[Disagreement]:
    """The tag's fields, track and date that no copy bears out. Copies of one run may differ in these."""
    recorded = [_labels(run) for run in copies]
    written = {**note.tag, **{name: note.words[name] for name in ("track", "date") if note.words}}
    found = [
        Disagreement(name, text, recorded[0][name])
        for name, text in written.items()
        if all(_BREAKABLE.sub("", squash(labels[name])) != _BREAKABLE.sub("", text) for labels in recorded)
    ]
    return found if note.tag else [*found, Disagreement("tag", "", copies[0].tag)]


def in_figures(note: RunNote, source: Measured | MeasuredChange) -> list[Disagreement]:
    head = head_of(source)
    figure = source.paired if isinstance(source, MeasuredChange) else source.figure
    if not note.words or not figure:
        return []
    exact = figure.value if isinstance(figure, Figure) else figure.delta
    found = []
    if not _rounds(note.words["value"], exact) or note.words["unit"] not in ("", squash(head.scale.unit)):
        written = note.words["value"] + note.words["unit"]
        found.append(Disagreement(head.subject.metric, written, figures.number(exact, head.scale)))
    details = note.words["details"].removesuffix(")")
    found += _in_basis(details, head.scale.is_reported)
    found += _in_alignment(details, source, note.language)
    found += _in_correction(details, figure.judged, note.language)
    if interval := _INTERVAL.search(details):
        holds = any(all(map(_rounds, interval.groups()[1:], bounds)) for bounds in source.intervals())
        if interval[1] != "95" or not holds:
            recorded = "–".join(figures.number(bound, head.scale) for bound in next(source.intervals(), ()))
            found.append(Disagreement("95% CI", f"{interval[2]}–{interval[3]}", recorded))
    elif interval := _AT_LEAST.search(details):
        holds = figure.low is not None and _rounds(interval[2], figure.low)
        if interval[1] != "95" or not holds:
            found.append(Disagreement("95% CI", interval[2], figures.interval(head.figure, head.scale)))
    if interval and figure.approximate and not _APPROXIMATE.match(details, interval.end()):
        found.append(Disagreement("approximate", "", ""))
    for chinese, name in _IN_CHINESE.items():
        details = details.replace(f"{chinese}=", f"{name}=")
    unshared = {"unshared": shared.left_out} if (shared := head.subject.shared) else {}
    return [*found, *_in_settings(details, _settings(source, figure.n) | unshared | figures.age(head.run))]


def in_claim(note: ClaimNote, versions: Sequence[Claim]) -> list[Disagreement]:
    recorded = [claim_fields(squash(cite_claim(claim).text)) for claim in versions]
    return [
        Disagreement(name, note.words.get(name, ""), text)
        for name, text in recorded[-1].items()
        if all(note.words.get(name, "") != fields[name] for fields in recorded)
    ]


def _labels(run: Run) -> dict[str, str]:
    return {**run.record.tag_fields, "run": run.id, "track": run.record.labels.track, "date": run.record.date}


def _in_basis(details: str, is_reported: bool) -> Iterator[Disagreement]:
    """A reported figure must say that it is one, and whose its interval is. No other figure may."""
    if (said := _REPORTED.match(details)) and not is_reported:
        yield Disagreement("reported", said[0], "")
    elif is_reported and not said:
        yield Disagreement("reported, not recomputed", "", "")  # English: the name of a field.
    if is_reported and _INTERVAL.search(details) and not _THE_SOURCES.search(details):
        yield Disagreement("source's", "", "")


def _in_alignment(details: str, source: Measured | MeasuredChange, language: str) -> Iterator[Disagreement]:
    with speaking(language):
        recorded = figures.alignment(*(side.run for side in sides_of(source)))
    written = said[1] if (said := _ALIGNED.search(details)) else ""
    if written != squash(recorded):
        yield Disagreement(ALIGNED, written, recorded)


def _in_correction(details: str, judged: Judged | None, language: str) -> Iterator[Disagreement]:
    with speaking(language):
        recorded = figures.correction(judged)
    written = said[1] if (said := _CORRECTION.search(details)) else ""
    if written != squash(recorded):
        yield Disagreement("correction", written, recorded)


def _settings(source: Measured | MeasuredChange, n: int | None) -> dict[str, object]:
    if isinstance(source, MeasuredChange):
        replies = figures.moved_replies(source.base.figure, source.head.figure)
        metric = source.head.subject.metric
        stated = figures.conditions(source.head.run, metric) | figures.base_conditions(
            source.base.run, metric
        )
        return {"n": n, **replies, **stated}
    counts: dict[str, object] = {"n": n, "errors": source.figure.errors, **source.figure.counts}
    counts |= {} if source.figure.s is None else {"s": figures.spread(source.figure)}
    return {**counts, **figures.conditions(source.run, source.subject.metric)}


def _in_settings(details: str, recorded: dict[str, object]) -> Iterator[Disagreement]:
    rest, lacking = f",{details},", {}
    for name, setting in recorded.items():
        if setting is None and name in ("n", "errors"):
            continue
        if f",{(item := squash(f'{name}={setting}'))}," in rest:
            rest = rest.replace(f",{item},", ",", 1)
        else:
            lacking[squash(name)] = (item, str(setting))
    written = dict(_SETTING.findall(re.sub(r",(?:varying|变量).*", "", rest)))
    for name, (item, setting) in lacking.items():
        if name in written or item not in _MAY_BE_OMITTED:
            yield Disagreement(name, written.pop(name, ""), setting)
    yield from (Disagreement(name, text, "") for name, text in written.items())


def _rounds(written: str, exact: float) -> bool:
    digits = written.removesuffix("%")
    step = 10.0 ** -len(digits.partition(".")[2])
    return abs(float(digits) - exact * (1 if digits == written else 100)) <= step * HALF
