"""What a reader must know about a run, or about a claim, before trusting its figure."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from evalcite.core.change import Change
from evalcite.core.figure import Figure
from evalcite.core.figure import figures as figures_of
from evalcite.core.language import COMMA, Phrase
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.features.show import words
from evalcite.output import correction, figures, replies
from evalcite.output.blocks import Text, Tone
from evalcite.runs.plain.provenance import KEY

if TYPE_CHECKING:
    from evalcite.features.claims.model import Claim


class Remark(NamedTuple):
    """The fields hold users' text, and stay apart from the words so that a format can set them off."""

    phrase: Phrase
    fields: dict[str, str]
    tone: Tone = "plain"


def about_making(run: Run) -> Iterator[Remark]:
    """What may have flattered the figures."""
    if gold := run.record.inputs.gold:
        yield Remark(words.SEEN_GOLD, {"files": listing(gold)}, "bad")
    if (tries := run.record.tries) > 1:
        yield Remark(words.TRIES, {"count": str(tries)}, "warn")


def about_run(run: Run) -> Iterator[Remark]:
    origin = run.record.origin
    yield from about_making(run)
    if reused := run.record.reused:
        fields = {
            "count": str(reused["responses"]),
            "total": str(reused["of"]),
            "date": reused["oldest"][:10],
        }
        yield Remark(words.REUSED, fields, "dim")
    if counts := replies.counted(run.replies):
        yield Remark(replies.COUNTED, {"counts": counts}, "warn")
    if run.unjudged:
        yield Remark(replies.UNJUDGED, {"counts": replies.unjudged(run.unjudged)}, "warn")
    if run.unmetered:
        yield Remark(replies.UNMETERED, {"counts": replies.unjudged(run.unmetered)}, "warn")
    for metric, figure in figures_of(run).items():
        yield from (
            Remark(*each) for each in correction.of_figure(metric, figure, run.record.metrics[metric])
        )
        if figure.judged and figure.judged.corrected and run.strata:
            yield Remark(correction.STRATA, {"metric": metric}, "warn")
    if len(served := run.record.recipe.served_model) > 1:
        yield Remark(words.SEVERAL_SERVED, {"models": ", ".join(served)}, "warn")
    if run.record.is_reported:
        yield Remark(words.REPORTED, {}, "dim")
    if run.record.pipeline or not run.record.is_imported:
        return
    source = " ".join(str(origin[key]) for key in ("format", "source") if origin.get(key))
    yield Remark(words.IMPORTED_FROM if source else words.IMPORTED_RUN, {"source": source})
    if declared := origin.get("declared"):
        yield Remark(words.DECLARED, {"fields": COMMA().join(declared)}, "dim")
    for name, value in origin.get("conditions", {}).items():
        known = words.CONDITIONS.get(name)
        fields = {"value": str(value)} if known else {"value": f"{name} = {value}"}
        yield Remark(known or words.CONDITION, fields, "warn" if known else "plain")


def no_intervals(found: Iterable[tuple[str, Figure | Change]]) -> list[Text]:
    """Why these, by their names, have no interval. Each reason is given once."""
    names: dict[str, list[str]] = {}
    for name, figure in found:
        if why := figures.no_interval(figure):
            names.setdefault(why, []).append(name)
    return [Text(words.WITHOUT_INTERVAL(names=listing(own), why=why), "warn") for why, own in names.items()]


def unrecorded(runs: Sequence[Run], names: Mapping[str, str]) -> Iterator[str]:
    """Why fields of these plain DVC runs' tags are `unrecorded`. `names` gives the param behind each."""
    pipelines = {run.record.labels.track: run.record.pipeline for run in runs if run.record.pipeline}
    lacking = [field for field in names if any(field not in each.provenance for each in pipelines.values())]
    for field in (field for field in lacking if names[field] != field):
        files = [file for file, each in pipelines.items() if field not in each.provenance]
        yield words.NOT_LOCKED(field=field, param=names[field], files=listing(files))
    if unnamed := [field for field in lacking if names[field] == field]:
        params = [key for run in runs for key in run.record.recipe.params]
        likely = {field: key for field in unnamed for key in params if field in _last_name(key)}
        example = ", ".join(f"{field}: {key}" for field, key in (likely or {unnamed[0]: "PARAM"}).items())
        yield words.UNRECORDED(fields=COMMA().join(unnamed), example=f"{KEY}: {{{example}}}")
    if files := [file for file, each in pipelines.items() if not each.data]:
        yield words.NO_DATA(files=listing(files))


def _last_name(key: str) -> str:
    """`model` for both `train.model` and `model.name`."""
    return key.lower().removesuffix(".name").rpartition(".")[2]


def about_claim(claim: "Claim") -> list[str]:
    """Why the claim may no longer hold."""
    doubts = [(claim.changed, words.CLAIM_CHANGED), (claim.expired(), words.CLAIM_EXPIRED)]
    return [phrase() for holds, phrase in doubts if holds]
