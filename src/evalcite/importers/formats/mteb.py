"""MTEB: a JSON file for each task, with model_meta.json beside them."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Struct

from evalcite.core.aggregators.reported import Reported
from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.core.scale import REPORTED
from evalcite.files import shown
from evalcite.importers import summary, tasks, times, typed_json
from evalcite.importers.batch import Batch, Measure
from evalcite.importers.settings import kept
from evalcite.importers.source import Source
from evalcite.vcs.dvc_lock import leaves

log = logging.getLogger(__name__)

_META, _MAIN = "model_meta.json", "main_score"
_WHAT = Phrase("a task's result from MTEB", "MTEB 的任务结果")
_NOT_SCORES = ("hf_subset", "languages", "mteb_version", "evaluation_time", "_stderr", "_std")
"""What MTEB calls a standard error is the spread between its trials, and says nothing of the test set."""
_MODEL_SETTINGS = (
    *("experiment_kwargs", "loader_kwargs", "embed_dim", "max_tokens", "similarity_fn_name"),
    *("use_instructions", "output_dtypes"),
)


class Result(Struct):
    task_name: str = ""
    mteb_dataset_name: str = ""
    """The task's name before MTEB 1.11, when each split was a key of the file."""
    dataset_revision: str | None = None
    mteb_version: str | None = None
    date: float | str | None = None
    scores: dict[str, list[dict[str, Any]]] = {}


def read(source: Source) -> list[Batch]:
    """A batch for each folder, which holds one revision of one model."""
    folders: dict[Path, dict[str, Batch]] = {}
    others = []
    for path in source.paths(".json"):
        if path.name == _META:
            continue
        document = typed_json.load(source.read(path), shown(path), dict[str, Any], worded(*_WHAT))
        result = typed_json.convert(document, Place(shown(path)), Result, worded(*_WHAT))
        if not (task := result.task_name or result.mteb_dataset_name):
            others.append(shown(path))
        elif task in folders.setdefault(path.parent, {}):
            raise InputError(
                worded(
                    f"another file in this folder is also of {task}. Keep one.",
                    f"该目录中另有一个文件也是 {task} 的结果。请只保留一个。",
                ),
                shown(path),
            )
        else:
            folders[path.parent][task] = _task(result, document, source, path)
    if not folders:
        raise InputError(
            worded(
                f"this is not {_WHAT.en}: it names no task. Check the path.",
                f"这不是 {_WHAT.zh}：它没有写明任务。请检查路径。",
            ),
            source.name,
        )
    if others:
        log.warning(
            worded("left out, as they name no task: %s.", "以下文件没有写明任务，未计入：%s。"),
            listing(others),
        )
    chosen = tasks.chosen({task for found in folders.values() for task in found}, source)
    batches = {
        folder: _with_model(summary.join({task: found[task] for task in sorted(ours)}), folder, source)
        for folder, found in folders.items()
        if (ours := [task for task in found if task in chosen and found[task].reported])
    }
    return list(batches.values()) if len(batches) == 1 else _told_apart(batches, source.path)


def _told_apart(batches: dict[Path, Batch], root: Path) -> list[Batch]:
    """A model that has no name, or shares it with another revision or experiment, is named by its folder."""
    uses = Counter(batch.model for batch in batches.values())
    return [
        batch if batch.model and uses[batch.model] == 1 else replace(batch, model=_name(folder, root))
        for folder, batch in batches.items()
    ]


def _name(folder: Path, root: Path) -> str:
    return "/".join(folder.relative_to(root).parts) or root.resolve().name


def _task(result: Result, document: dict[str, Any], source: Source, path: Path) -> Batch:
    """Only the main scores, unless metrics are named: a retrieval task has over a hundred others."""
    scores = dict(_scores(result, document))
    main = [name for name in scores if name.endswith(f".{_MAIN}")]
    wanted = main if main and not source.metrics else scores
    reported = {name: Reported(scores[name]) for name in wanted if summary.is_number(scores[name])}
    summary.warn_of_missing(shown(path), [name for name in main if name not in reported])
    higher = replace(REPORTED, better="higher")
    return Batch(
        (),
        {name: Measure({"from": "mteb"}, higher if name.endswith(_MAIN) else REPORTED) for name in reported},
        dataset=result.task_name or result.mteb_dataset_name,
        time=times.utc(result.date),
        params=kept({"mteb_version": result.mteb_version}),
        reported=reported,
        described={"revision": result.dataset_revision},
    )


def _scores(result: Result, document: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each value as `split.subset.metric`. The subset `default` goes unsaid."""
    parts = {
        summary.dotted(split, "" if subset == "default" else subset): entry
        for split, entries in result.scores.items()
        for entry in entries
        for subset in [str(entry.get("hf_subset", ""))]
    }
    older = {split: entry for split, entry in document.items() if isinstance(entry, dict)}
    for name, value in leaves(parts if result.task_name else older):
        if not name.endswith(_NOT_SCORES):
            yield name, value


def _with_model(batch: Batch, folder: Path, source: Source) -> Batch:
    if not (path := folder / _META).is_file():
        return batch
    meta = typed_json.load(
        source.read(path), shown(path), dict[str, Any], worded("MTEB's record of a model", "MTEB 的模型记录")
    )
    model, revision = (str(meta.get(key) or "") for key in ("name", "revision"))
    is_named = model and not model.startswith(("no_model_name", "no model name"))
    return replace(
        batch,
        model=model if is_named else None,
        served_model=(f"{model}@{revision}",) if is_named and revision else (),
        params={**batch.params, **kept({name: meta.get(name) for name in _MODEL_SETTINGS})},
    )
