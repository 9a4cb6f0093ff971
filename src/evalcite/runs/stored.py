"""A run as files: how they are written, read back and verified. docs/formats.md describes them."""

import csv
import hashlib
import io
import json
import math
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from evalcite.core import usage
from evalcite.core.figure import Figure, figures, measure
from evalcite.core.identity import content_hash, digest, json_ready
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.core.pipeline import Pipeline
from evalcite.core.recipe import Recipe
from evalcite.core.run import UNJUDGED, Labels, Record, Row, Run, stored_score
from evalcite.core.scale import Scale
from evalcite.files import jsonio
from evalcite.files.tables import to_csv, unguarded
from evalcite.files.text import has_conflict
from evalcite.vcs.lfs import NotFetchedError
from evalcite.vcs.tree import Tree

FORMAT = 2
"""docs/formats.md says what it adds. A run that needs none of that is written in format 1."""
RECORD, METRICS, SCORES, STRATA = "run.json", "metrics.json", "scores.csv", "strata.csv"
FILES = (SCORES, METRICS, STRATA, RECORD)
"""In the order in which they are replaced."""

_SHARED_ROWS = 2**14
"""A track's runs have most of their rows in common, so this many are remembered and read once."""
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, csv.Error)

_verified: ContextVar[MutableMapping[bytes, Run] | None] = ContextVar("verified", default=None)


class Stored(msgspec.Struct, frozen=True):
    """A run that verifies, or what is wrong with its files."""

    id: str | None
    """The id that the record gives itself."""
    run: Run | None
    fault: str = ""
    figures: Mapping[str, Figure] = msgspec.field(default_factory=dict)
    """The run's figures, kept because verifying it has already worked them out."""


def encode(run: Run, at_least: int = 1) -> dict[str, bytes]:
    """In the lowest format that holds the run, or else in `at_least`."""
    texts = {
        SCORES: to_csv(_score_rows(run.bare)),
        METRICS: jsonio.pretty(_metrics(figures(run))),
        STRATA: to_csv(_strata(run)),
    }
    files = {name: text.encode("utf-8", "backslashreplace") for name, text in texts.items()}
    record = run.record
    optional = {
        "inputs": record.inputs.as_dict(),
        "scored": record.scored,
        "statistics": _statistics(run.bare),
        "metered": record.metered,
        "spent": record.spent,
        "pipeline": record.pipeline and record.pipeline.as_dict(),
    }
    body = {
        "format": FORMAT if optional["statistics"] or _outgrows_format_1(run) else at_least,
        "run": run.id,
        "digest": run.digest,
        "time": record.time,
        "recipe": record.recipe.as_dict(),
        "labels": asdict(record.labels),
        "code": record.code,
        "metrics": {name: scale.as_dict() for name, scale in record.metrics.items()},
        "origin": record.origin,
        "usage": record.usage,
        "environment": record.environment,
        **{key: value for key, value in optional.items() if value},
        "files": {name: content_hash(files[name]) for name in (SCORES, STRATA)},
    }
    sealed = json_ready(body) | {"checksum": digest(body)}
    return files | {RECORD: jsonio.pretty(sealed).encode("utf-8", "backslashreplace")}


def _outgrows_format_1(run: Run) -> bool:
    """Whether 0.1.0 would call it altered or stale, or give its figures without a caution that they need."""
    record, recipe = run.record, run.record.recipe
    of_rows = (run.marked, run.unjudged, record.is_reported, recipe.replicates > 1)
    of_recipe = (recipe.judges, recipe.price, recipe.scorer_files)
    of_making = (record.inputs.go_beyond_git, record.inputs.gold, record.aligned is not None)
    return any((*of_rows, *of_recipe, *of_making, *(scale.is_amount for scale in record.metrics.values())))


def is_current_record(path: str) -> bool:
    """Whether a path under results/ is a track's own record, and not a copy that is kept deeper."""
    return path.split("/")[2:] == [RECORD]


def read(tree: Tree, folder: str) -> Stored | None:
    """The run in a folder of the tree, or None if it has none of a run's files."""
    tree.prefetch(f"{folder}/{name}" for name in FILES)
    try:
        files = {name: tree.read(f"{folder}/{name}") for name in FILES}
    except NotFetchedError as error:
        return Stored(None, None, str(error).removesuffix(worded(".", "。")))
    return decode(files, tree.label(folder)) if any(files.values()) else None


@contextmanager
def remembering(runs: MutableMapping[bytes, Run]) -> Iterator[None]:
    """Within the block, verified runs are put here, and files with the same bytes are not verified again."""
    token = _verified.set(runs)
    try:
        yield
    finally:
        _verified.reset(token)


def decode(files: Mapping[str, bytes | None], folder: str) -> Stored:
    """Check that the files agree with each other and with the run id. Only a newer format raises."""
    if (known := _verified.get()) is None:
        return _verify(files, folder)
    key = b"".join(hashlib.sha256(files[name] or b"").digest() for name in FILES)
    if run := known.get(key):
        return Stored(run.id, run, figures=figures(run))
    if (found := _verify(files, folder)).run:
        known[key] = found.run
    return found


def _verify(files: Mapping[str, bytes | None], folder: str) -> Stored:
    claimed, reading = None, RECORD
    try:
        body = json.loads(files[RECORD] or b"")
        jsonio.check_format(body, FORMAT, f"{folder}/{RECORD}")
        claimed = str(body["run"])
        if body.pop("checksum") != digest(body):
            return Stored(claimed, None, _fault(RECORD, files))
        record = parse_record(body)
        for reading in (SCORES, STRATA):
            if content_hash(files[reading] or b"") != body["files"][reading]:
                return Stored(claimed, None, _fault(reading, files))
        reading = SCORES
        columns = (*record.bare.metrics, *body.get("statistics", ()))
        run = Run(record.bare, _parse_rows(files[SCORES] or b"", columns))
        if (run.digest, run.id) != (body["digest"], claimed):
            return Stored(
                claimed,
                None,
                worded(
                    f"the recipe and {SCORES} do not give the run id", f"由配方和 {SCORES} 算不出该运行 id"
                ),
            )
        run = usage.filled(Run(record, run.rows)) if record.metered else run
        reading, measured = METRICS, figures(run)
        if _agree(json.loads(files[METRICS] or b""), _metrics(measured)):
            return Stored(claimed, run, figures=measured)
    except _MALFORMED:
        pass
    return Stored(claimed, None, _fault(reading, files))


def format_of(tree: Tree, folder: str) -> int:
    """Of a run that verifies."""
    return int(json.loads(tree.read(f"{folder}/{RECORD}") or b"")["format"])


def read_unverified(tree: Tree, folder: str) -> tuple[str, Record] | None:
    """The id and record that a folder's run gives itself, or None if they cannot be read."""
    try:
        body = json.loads(tree.read(f"{folder}/{RECORD}") or b"")
        jsonio.check_format(body, FORMAT, f"{tree.label(folder)}/{RECORD}")
        return body["run"], parse_record(body)
    except (*_MALFORMED, NotFetchedError):
        return None


def parse_record(body: Mapping[str, Any]) -> Record:
    return Record(
        stamp=body["run"].rpartition("-")[0],
        time=msgspec.convert(body["time"], str),
        recipe=Recipe.from_dict(body["recipe"]),
        labels=msgspec.convert(body["labels"], Labels),
        code=body["code"],
        metrics=msgspec.convert(body["metrics"], dict[str, Scale]),
        origin=body["origin"],
        usage=body["usage"],
        environment=body["environment"],
        inputs=msgspec.convert(body.get("inputs", {}), Inputs),
        scored=msgspec.convert(body.get("scored", {}), dict[str, str]),
        pipeline=msgspec.convert(body.get("pipeline"), Pipeline | None),
        spent=msgspec.convert(body.get("spent", {}), dict[str, str]),
        metered=msgspec.convert(body.get("metered", ()), tuple[str, ...]),
    )


def _fault(name: str, files: Mapping[str, bytes | None]) -> str:
    if not (data := files[name]):
        return worded(f"{name} is missing", f"缺少 {name}")
    if has_conflict(data):
        return worded(f"{name} holds a merge conflict", f"{name} 中有合并冲突")
    return worded(f"{name} is not as the run wrote it", f"{name} 与运行写入时不符")


def _statistics(run: Run) -> list[str]:
    """The scores that are no metric, and that only an aggregator reads: see `core.statistics`."""
    return sorted({name for row in run.rows for name in row.scores} - run.record.metrics.keys())


def _score_rows(run: Run) -> Iterator[list[str | float | None]]:
    names = [*run.record.metrics, *_statistics(run)]
    rarer = ["reply", "replicate"] if run.record.recipe.replicates > 1 else ["reply"] * bool(run.marked)
    last = ["error", "failed", "case_hash", *rarer]
    yield ["case", "repeat", "stratum", "group", *names, *last]
    is_exact = run.record.is_reported or any(scale.is_corpus for scale in run.record.metrics.values())
    for row in run.rows:
        scores = [_in_full(row.scores.get(name)) if is_exact else row.scores.get(name) for name in names]
        cells = (UNJUDGED if name in row.unjudged else each for name, each in zip(names, scores, strict=True))
        yield [row.case, row.repeat, row.stratum, row.group, *cells, *(getattr(row, name) for name in last)]


def _in_full(value: float | None) -> str | float | None:
    """A score has twelve digits, but a reported value keeps them all, as does a prediction that AUC ranks."""
    return value if value is None or stored_score(value) == value else repr(value)


def _parse_rows(data: bytes, metrics: tuple[str, ...]) -> list[Row]:
    text = data.decode("utf-8-sig")
    text = text.replace("\r\n", "\n") if "\r" in text else text
    with suppress(csv.Error):  # A cell, or a metric's name, holds a line break.
        header, *lines = text.removesuffix("\n").split("\n")
        next(csv.reader([header], strict=True))
        return list(map(_line_reader(metrics), lines))
    return [_row(metrics, cells) for cells in islice(csv.reader(io.StringIO(text)), 1, None)]


@lru_cache(8)
def _line_reader(metrics: tuple[str, ...]) -> Callable[[str], Row]:
    """Looking a line up whole is several times quicker than cutting it into cells first."""

    @lru_cache(_SHARED_ROWS)
    def read_line(line: str) -> Row:
        return _row(metrics, next(csv.reader([line], strict=True)) if '"' in line else line.split(","))

    return read_line


def _row(metrics: tuple[str, ...], line: list[str]) -> Row:
    case, repeat, stratum, group, *cells = unguarded(line)
    own = cells[: len(metrics)]
    unjudged: tuple[str, ...] = ()
    if "" in own or UNJUDGED in own:
        named = dict(zip(metrics, own, strict=False))
        scores = {name: float(cell) for name, cell in named.items() if cell and cell != UNJUDGED}
        unjudged = tuple(name for name, cell in named.items() if cell == UNJUDGED)
    else:  # The usual row takes a quicker way.
        scores = dict(zip(metrics, map(float, own), strict=False))
    error, failed, case_hash, *last = cells[len(metrics) :]
    reply, replicate = "".join(last[:1]), "".join(last[1:2])
    return Row(
        case, scores, int(repeat), stratum, group, error, failed, case_hash, reply, unjudged, replicate
    )


def _metrics(measured: Mapping[str, Figure]) -> dict[str, dict[str, float | None]]:
    return {name: _rounded(figure) for name, figure in measured.items()}


def _strata(run: Run) -> Iterator[list[str | float | None]]:
    """The headline metric by stratum, for `dvc plots`."""
    metric = run.record.headline
    yield ["stratum", "metric", "value", "low", "high", "n"]
    for name, rows in (run.strata or {"all": run.rows}).items():
        if figure := measure(rows, metric, run.record.metrics[metric]):
            yield [name, metric, *_rounded(figure).values()]


def _rounded(figure: Figure) -> dict[str, float | None]:
    """Bounds are cut to the digits on which every machine's mathematics library agrees."""
    low, high = (None if bound is None else round(bound, 6) for bound in (figure.low, figure.high))
    return {"value": float(f"{figure.value:.12g}"), "low": low, "high": high, "n": figure.n}


def _agree(stored: Any, computed: Mapping[str, Mapping[str, float | None]]) -> bool:
    ours, theirs = ({name: entry.keys() for name, entry in side.items()} for side in (stored, computed))
    return ours == theirs and all(
        stored[name][key] == value
        or (key in ("low", "high") and math.isclose(stored[name][key], value or 0, abs_tol=1.1e-6))
        for name, entry in computed.items()
        for key, value in entry.items()
    )
