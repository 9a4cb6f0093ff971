"""What a report says in sentences: where it is from, what each track found, and what to beware of."""

from collections.abc import Iterator

from evalcite.compare.show import is_imported
from evalcite.core.figure import Figure
from evalcite.core.identity import short
from evalcite.core.recipe import SETUP
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.render import remarks
from evalcite.render.remedy import side_names
from evalcite.render.report import tables
from evalcite.render.report.parts import Line, Name, Words, fill, joined, names, say
from evalcite.reports.citation import cite_figure
from evalcite.reports.report import Report, TrackReport
from evalcite.store.tree import WORKSPACE
from evalcite.wording import figures
from evalcite.wording import report as words
from evalcite.wording.show import IMPORTED, STATES

_UNREMARKABLE = ("null", "{}", "0")


def title(report: Report) -> Line:
    datasets = {track.run.record.labels.dataset for track in report.tracks if track.run}
    return fill(words.TITLE_OF, dataset=names(datasets)) if len(datasets) == 1 else [words.TITLE()]


def origin(report: Report) -> Line:
    source = (
        words.OF_COMMIT if report.commit else words.OF_WORKSPACE if report.side == WORKSPACE else words.OF_RUN
    )
    dates = [track.run.record.date for track in report.tracks if track.run]
    sentences = [
        fill(words.AS_OF, date=max(dates)) if dates else [],
        fill(source, side=Name(report.side), commit=Name(short(report.commit or ""))),
        fill(words.OF_BASE, base=Name(side_names(report.diff)[0])) if report.diff else [],
    ]
    return joined(filter(None, sentences), words.SPACE())


def absentees(report: Report) -> list[Words]:
    lists = ((words.NOT_RUN, report.not_run), (words.GONE, report.gone))
    return [Words(fill(phrase, tracks=names(tracks)), "dim") for phrase, tracks in lists if tracks]


def recipe(run: Run) -> dict[str, str]:
    """The fields of the tag, then the rest of the setup where it says something."""
    record = run.record
    setup = {name: figures.setting(run, name) for name in (*SETUP, *record.recipe.others)}
    tagged = {name: setup.pop(name) for name in ("model", "prompt", "seed")}
    dataset = f"{record.labels.dataset}+{short(record.recipe.dataset)}"
    rest = {
        name: text
        for name, text in setup.items()
        if text not in _UNREMARKABLE and (name, text) != ("repeats", "1")
    }
    return tagged | {"dataset": dataset} | rest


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
        words.CONCLUSION,
        track=Name(track.name),
        metric=Name(metric),
        value=cite_figure(run, metric),
        details=details(figure, run.record.metrics[metric]),
        evidence=figures.EVIDENCE[figure.evidence](),
    )


def details(figure: Figure, scale: Scale) -> str:
    bounds = [words.INTERVAL(interval=figures.interval(figure, scale))] if figure.low is not None else []
    return figures.COMMA().join([figures.count(figure), *bounds])


def changes(track: TrackReport, report: Report) -> Iterator[Words]:
    """The leading metric's change, and any other that is beyond noise."""
    if track.is_its_own_base:
        yield say(words.SAME_RUN(), tone="dim")
    if not (compared := track.comparison):
        return
    for metric, change in compared.changes.items():
        if metric == compared.metric or change.verdict not in ("unchanged", "inconclusive"):
            line = fill(
                words.EFFECT if report.vary else words.CHANGE,
                fields=names(report.vary),
                metric=Name(metric),
                change=tables.delta(compared, metric, report.vary),
                verdict=figures.VERDICTS[change.verdict](),
            )
            yield Words(line, tables.TONES.get(change.verdict, "plain"))


def badges(track: TrackReport) -> list[Words]:
    result, run = track.figures.result, track.run
    marks = [
        (result.state != "fresh", say(STATES[result.state](), tone="warn" if run else "bad")),
        (result.live, say(words.LIVE())),
        (run and is_imported(run), say(IMPORTED())),
        (run and "partial" in run.record.origin.get("conditions", {}), say(words.PARTIAL(), tone="warn")),
        (track.outdated, say(words.OUTDATED(), tone="warn")),
        (run and not track.has_baseline, say(words.NO_BASELINE(), tone="warn" if track.diff else "plain")),
    ]
    return [badge for applies, badge in marks if applies]


def cautions(track: TrackReport) -> Iterator[Words]:
    result = track.figures.result
    if not (run := track.run):
        yield Words(fill(words.WITHHELD, fault=Name(result.fault)), "bad")
        return
    if result.state == "stale":
        lag = [words.SPACE(), words.LAGS()] if result.is_usable else []
        yield Words([*fill(words.STALE, fields=names(result.changed)), *lag], "warn")
    if not set(track.outdated) <= set(result.changed):
        yield Words(fill(words.OUTDATED_BY, fields=names(track.outdated)), "warn")
    for phrase, fields, tone in remarks.about_run(run):
        yield Words(fill(phrase, **{name: Name(text) for name, text in fields.items()}), tone)


def reading() -> list[Words]:
    replay = fill(words.ON_REPLAY, command=Name("evalcite replay RUN"))
    return [say(words.ON_INTERVALS()), say(words.ON_EVIDENCE()), Words(replay)]
