"""What EvalScope 1.x writes in a run's folder: reviews, predictions, reports and configs."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, field

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.files import jsonio, shown, yaml12
from evalcite.files.text import decode
from evalcite.importers import typed_json
from evalcite.importers.source import Source

log = logging.getLogger(__name__)

Shape = TypeVar("Shape")


class JudgeSummary(Struct):
    judge_models: list[str] = []


class Score(Struct):
    value: dict[str, Any]
    status: str = "success"
    prediction: str | None = None
    explanation: str | None = None
    metadata: dict[str, Any] | None = None
    main_score_name: str | None = None
    judge_summary: JudgeSummary | None = None


class SampleScore(Struct):
    score: Score
    group_id: int | str | None = None


class Message(Struct):
    role: str = ""
    content: Any = None


class Review(Struct):
    index: int
    sample_score: SampleScore
    target: str | list[str] | None = None
    input: str = ""
    messages: list[Message] = []


class Choice(Struct):
    stop_reason: str | None = None


class Output(Struct):
    model: str = ""
    choices: list[Choice] = []
    error: str | None = None


class Prediction(Struct):
    index: int
    model_output: Output | None = None


class Subset(Struct):
    name: str
    score: float | None = None
    num: typed_json.Tally = 0


class Category(Struct):
    subsets: list[Subset] = []


class Identity(Struct):
    name: str = ""
    aggregation: str = ""


class Metric(Struct):
    name: str = ""
    identity: Identity = field(default_factory=Identity)
    score: float | None = None
    num: typed_json.Tally = 0
    categories: list[Category] = []

    @property
    def mean_of(self) -> str | None:
        """The score of which it is the mean, if it is one."""
        if self.identity.name:
            return self.identity.name if self.identity.aggregation == "mean" else None
        return self.name.removeprefix("mean_")


class Execution(Struct):
    requested: typed_json.Tally = 0


class Report(Struct):
    metrics: list[Metric] = []
    execution_summary: Execution | None = None


class Config(Struct):
    model_id: str | None = None
    datasets: list[str] = []
    seed: int | None = None
    generation_config: dict[str, Any] | None = None
    model_args: dict[str, Any] | None = None
    dataset_args: dict[str, Any] | None = None
    judge: dict[str, Any] | None = None
    judge_model_args: dict[str, Any] | None = None


def rows(source: Source, path: Path, shape: type[Shape]) -> Iterator[tuple[Place, Shape]]:
    name, what = (
        shown(path),
        worded(
            f"a {shape.__name__.lower()} of EvalScope 1.0 or later",
            f"EvalScope 1.0 及更高版本的 {shape.__name__.lower()} 记录",
        ),
    )
    for place, value in jsonio.values(decode(source.read(path), name), name):
        yield place, typed_json.convert(value, place, shape, what)


def report(source: Source, path: Path) -> Report:
    if not path.is_file():
        return Report()
    return typed_json.load(
        source.read(path), shown(path), Report, worded("an EvalScope report", "EvalScope 的报告")
    )


def configs(source: Source, folder: Path) -> Iterator[Config]:
    for path in sorted(folder.glob("task_config*.yaml")):
        try:
            settings = yaml12.load_mapping(source.read(path), shown(path))
            yield typed_json.convert(
                settings, Place(shown(path)), Config, worded("an EvalScope configuration", "EvalScope 的配置")
            )
        except InputError as error:
            log.warning(
                worded("the run's settings are left out of its recipe: %s", "这次运行的设置未计入配方：%s"),
                error,
            )
