"""The parts of an Inspect log that an import needs, from .json or from the .eval archive."""

import re
from typing import Any

from msgspec import Struct, field

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.files.archive import ZipArchive
from evalcite.importers import typed_json

_WHAT = Phrase("an Inspect log", "Inspect 的日志")
_NEWEST = 2
_SAMPLE = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)
_REMEDY = Phrase(
    "Convert it with `inspect log convert --to json`.", "请用 `inspect log convert --to json` 转换。"
)


class Score(Struct):
    value: Any = None
    reason: Any = None
    explanation: Any = None


class Message(Struct):
    role: str = ""
    content: Any = None
    source: str | None = None


class Event(Struct):
    event: str = ""
    type: Any = None


class Output(Struct):
    model: str = ""
    choices: list[Any] = []


class Sample(Struct):
    id: int | str
    epoch: int = 1
    input: Any = None
    choices: Any = None
    target: Any = None
    messages: list[Message] = []
    events: list[Event] = []
    output: Output = field(default_factory=Output)
    scores: dict[str, Score] | None = None
    error: Any = None
    invalidation: Any = None
    limit: Any = None


class Dataset(Struct):
    name: str | None = None
    sample_ids: list[int | str] | None = None


class Scorer(Struct):
    name: str
    options: dict[str, Any] | None = None


class Spec(Struct):
    task: str
    model: str
    created: str = ""
    task_version: int | str = 0
    task_args: dict[str, Any] = {}
    dataset: Dataset = field(default_factory=Dataset)
    model_args: dict[str, Any] = {}
    model_generate_config: dict[str, Any] = {}
    model_roles: dict[str, Any] | None = None
    config: dict[str, Any] = {}
    scorers: list[Scorer] | None = None


class Step(Struct):
    solver: str
    params: dict[str, Any] = {}


class _Plan(Struct):
    steps: list[Step] = []
    config: dict[str, Any] = {}


class Summary(Struct):
    name: str
    scorer: str = ""
    reducer: str | None = None
    params: dict[str, Any] = {}
    metrics: dict[str, Score] = {}


class Results(Struct):
    total_samples: int = 0
    scores: list[Summary] = []


class Log(Struct):
    eval: Spec
    version: int = _NEWEST
    status: str = "started"
    plan: _Plan = field(default_factory=_Plan)
    results: Results | None = None
    samples: list[Sample] | None = None


def read_log(data: bytes, name: str) -> Log:
    is_zip = data.startswith(b"PK")
    log = (
        _unpack(ZipArchive(data, name, worded(*_REMEDY)))
        if is_zip
        else typed_json.load(data, name, Log, worded(*_WHAT))
    )
    if log.version > _NEWEST:
        raise InputError(
            worded(
                f"this log has version {log.version}, from a newer Inspect. Upgrade evalcite.",
                f"该日志的版本为 {log.version}，出自更新的 Inspect。请升级 evalcite。",
            ),
            name,
        )
    return log


def _unpack(archive: ZipArchive) -> Log:
    """A run that never finished has only the journal's header."""
    header = "header.json" if "header.json" in archive.members else "_journal/start.json"
    if header not in archive.members:
        raise InputError(
            worded(
                f"this is not {_WHAT.en}: it has no header.json. Check the path.",
                f"这不是 {_WHAT.zh}：其中没有 header.json。请检查路径。",
            ),
            archive.name,
        )
    log = typed_json.load(archive.read(header), f"{archive.name}[{header}]", Log, worded(*_WHAT))
    log.samples = [
        typed_json.load(archive.read(member), f"{archive.name}[{member}]", Sample, worded(*_WHAT))
        for member in filter(_SAMPLE.fullmatch, archive.members)
    ]
    return log
