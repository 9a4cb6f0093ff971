"""What a report says in sentences: where it is from, what each track found, and what to beware of."""

import json
from collections.abc import Iterator, Sequence

from evalcite.core.figure import Figure
from evalcite.core.identity import short
from evalcite.core.language import COMMA, SPACE
from evalcite.core.pipeline import PARAMS, STAMP
from evalcite.core.recipe import SETUP
from evalcite.core.rule import varied
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.features.cite.citation import cite_figure
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.remedy_view import side_names
from evalcite.features.diff.result import Diff
from evalcite.features.report import tables, words
from evalcite.features.report.report import Report, TrackReport
from evalcite.features.show import remarks
from evalcite.features.show.words import IMPORTED
from evalcite.features.status import view as status
from evalcite.features.status.words import STATES
from evalcite.output import figures, replies
from evalcite.output.blocks import Caution, Text
from evalcite.output.lines import Line, Name, fill, joined, names
from evalcite.vcs.tree import WORKSPACE

_UNREMARKABLE = ("null", "", "0")
_BEYOND_NOISE = ("improved", "regressed", "higher", "lower")


def title(report: Report) -> Line:
    datasets = {track.run.record.labels.dataset for track in report.tracks if track.run} - {STAMP}
    return fill(words.TITLE_OF, dataset=names(datasets)) if len(datasets) == 1 else words.TITLE()


def origin(report: Report) -> Line:
    source = (
        words.OF_COMMIT if report.commit else words.OF_WORKSPACE if report.side == WORKSPACE else words.OF_RUN
    )
    dates = [track.run.record.date for track in report.tracks if track.run and track.run.record.date]
    sentences = [
        fill(words.AS_OF, date=max(dates)) if dates else [],
        fill(source, side=Name(report.side), commit=Name(short(report.commit or ""))),
        _base(report.diff) if report.diff else [],
    ]
    return joined(filter(None, sentences), SPACE())


def _base(diff: Diff) -> Line:
    """The sentence that names the base, with its commit, since a name such as `main` moves on."""
    phrase = words.OF_BASE_COMMIT if diff.base_commit else words.OF_BASE
    return fill(phrase, base=Name(side_names(diff)[0]), commit=Name(short(diff.base_commit or "")))


def absentees(report: Report) -> list[Text]:
    lists = ((words.NOT_RUN, report.not_run), (words.GONE, report.gone))
    return [Text(fill(phrase, tracks=names(tracks)), "dim") for phrase, tracks in lists if tracks]


def recipe(run: Run) -> dict[str, str]:
    """The fields of the tag, then the rest of the setup where it says something."""
    record = run.record
    if record.pipeline:
        model, prompt, dataset, seed = record.tag_fields.values()
        params = {PARAMS: _setting(run, PARAMS)} if record.recipe.params else {}
        return {"model": model, "prompt": prompt, "seed": seed, "dataset": dataset} | params
    setup = {name: _setting(run, name) for name in (*SETUP, *record.recipe.others)}
    tagged = {name: setup.pop(name) for name in ("model", "prompt", "seed")}
    dataset = record.dataset_tag
    rest = {
        name: text
        for name, text in setup.items()
        if text not in _UNREMARKABLE and (name, text) not in (("repeats", "1"), ("replicates", "1"))
    }
    return tagged | {"dataset": dataset} | rest


def _setting(run: Run, field: str) -> str:
    if not isinstance(found := run.record.recipe.as_dict().get(field), dict):
        return figures.setting(run, field)
    return ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in sorted(found.items()))


def headline(track: TrackReport) -> tuple[Run, str, Figure] | None:
    """The run, with the metric that leads and its figure."""
    if not (run := track.run) or not (found := track.figures.metrics):
        return None
    metric = run.record.headline if run.record.headline in found else next(iter(found))
    return run, metric, found[metric]


def conclusion(track: TrackReport) -> Line:
    if not (lead := headline(track)):
        return fill(words.NO_FIGURE, track=Name(track.name))
    run, metric, figure = lead
    return fill(
        words.CONCLUSION if figure.n else words.BARE_CONCLUSION,
        track=Name(track.name),
        metric=Name(metric),
        value=cite_figure(run, metric),
        details=COMMA().join(details(figure, run.record.metrics[metric])),
        evidence=figures.EVIDENCE[figure.evidence](),
    )


def details(figure: Figure, scale: Scale) -> list[str]:
    reported = figures.REPORTED() if scale.is_reported else ""
    return list(filter(None, [reported, figures.count(figure), figures.labelled_interval(figure, scale)]))


def changes(track: TrackReport, report: Report) -> Iterator[Text]:
    """The leading metric's change, any other that is beyond noise, and any stratum that the whole hides."""
    if track.is_its_own_base:
        yield Text(tables.nothing_compared(track), "dim")
    if (setup := track.setup) and setup.metric and setup.metric in setup.changes:
        yield _change(setup, setup.metric, varied(setup.base.record, setup.head.record))
    if not (compared := track.comparison):
        return
    for metric, change in compared.changes.items():
        if metric == compared.metric or change.verdict in _BEYOND_NOISE:
            yield _change(compared, metric, report.vary)
    if (lead := compared.metric) and (whole := compared.changes.get(lead)):
        for stratum, moved in compared.strata.items():
            if (part := moved.get(lead)) and part.verdict in _BEYOND_NOISE and part.verdict != whole.verdict:
                yield _change(compared, lead, report.vary, stratum)


def _change(compared: Comparison, metric: str, vary: Sequence[str], stratum: str | None = None) -> Text:
    verdict = (compared.strata[stratum] if stratum else compared.changes)[metric].verdict
    line = fill(
        words.EFFECT if vary else words.CHANGE,
        fields=names(vary),
        metric=fill(words.IN_STRATUM, metric=Name(metric), stratum=Name(stratum))
        if stratum
        else Name(metric),
        change=tables.delta(compared, metric, vary, stratum),
        verdict=figures.VERDICTS[verdict](),
    )
    return Text(line, tables.tone(verdict))


def badges(track: TrackReport) -> list[Text]:
    lacks_baseline = Text(words.NO_BASELINE(), "warn" if track.diff else "plain")
    return [*own_badges(track), *[lacks_baseline] * bool(track.run and not track.has_baseline)]


def own_badges(track: TrackReport) -> list[Text]:
    """Those that need no history."""
    result, run = track.figures.result, track.run
    errors = lead[2].errors if (lead := headline(track)) else 0
    counts = replies.counted(run.replies) if run else ""
    marks = [
        (errors, Text(words.ERRORS(count=errors), "warn")),
        (counts, Text(counts, "warn")),
        (run and run.unjudged, Text(words.UNJUDGED(), "warn")),
        (result.state != "fresh", Text(STATES[result.state](), "warn" if run else "bad")),
        (track.diff and track.diff.aligned, Text(words.ALIGNED_BADGE())),
        (result.live, Text(words.LIVE())),
        (run and run.record.is_imported and not run.record.pipeline, Text(IMPORTED())),
        (run and "partial" in run.record.origin.get("conditions", {}), Text(words.PARTIAL(), "warn")),
        (track.outdated, Text(words.OUTDATED(), "warn")),
    ]
    return [badge for applies, badge in marks if applies]


def cautions(track: TrackReport) -> Iterator[Caution]:
    result = track.figures.result
    if not (run := track.run):
        withheld = fill(words.WITHHELD, fault=Name(result.fault))
        yield (
            Caution(withheld, "bad") if result.state == "altered" else Caution(status.reason(result), "warn")
        )
        return
    if result.state == "stale":
        lag = [SPACE(), words.LAGS()] if result.is_usable else []
        yield Caution([fill(words.STALE, fields=names(result.changed)), lag], "warn")
    if not set(track.outdated) <= set(result.changed):
        yield Caution(fill(words.OUTDATED_BY, fields=names(track.outdated)), "warn")
    yield from (Caution(each.text, each.tone) for each in status.cautions([result]))
    for phrase, fields, tone in remarks.about_run(run):
        yield Caution(fill(phrase, **{name: Name(text) for name, text in fields.items()}), tone)


def reading(report: Report) -> list[Text]:
    replay = fill(words.ON_REPLAY, command=Name("evalcite replay RUN"))
    is_reported = [run.record.is_reported for run in report.runs]
    reported = [Text(words.ON_REPORTED())] if any(is_reported) else []
    scored = [] if reported and all(is_reported) else [Text(words.ON_INTERVALS()), Text(words.ON_EVIDENCE())]
    return [*scored, *reported, Text(replay)]
