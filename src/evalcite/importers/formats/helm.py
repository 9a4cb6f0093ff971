"""HELM: a run's folder, or a suite's, in which scenarios become strata and models become tracks."""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, field

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.core.scale import Scale
from evalcite.files import shown
from evalcite.importers import tasks, times, typed_json
from evalcite.importers.batch import Batch, Headline, Item, Measure, Prompt, Shortfall, response, with_choices
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Option, Source
from evalcite.scoring.response import Response

log = logging.getLogger(__name__)

OPTIONS = (
    SPLIT := Option("split", str, "NAME", Phrase("the split. Default: test.", "数据划分。默认：test。")),
)

Shape = TypeVar("Shape")

_SPEC = "run_spec.json"
_BOOKKEEPING = re.compile(
    r"(num|finish_reason|training|inference)_.*|batch_size|prompt_truncated|max_prob|logprob"
)
_LOWER = re.compile(r"toxic_frac|(expected_)?max_toxicity.*|edit_distance|[wc]er_score")
_SAMPLING = ("temperature", "max_tokens", "stop_sequences", "num_outputs", "random")
_NOT_PROMPT = (
    "model",
    "model_deployment",
    "max_eval_instances",
    "num_train_trials",
    "num_trials",
    "eval_splits",
)


class Name(Struct):
    name: str
    split: str | None = None
    sub_split: str | None = None
    perturbation: Any = None


class Stat(Struct):
    name: Name
    mean: float | None = None


class InstanceStats(Struct):
    instance_id: str
    stats: list[Stat]
    train_trial_index: int = 0
    perturbation: Any = None


class Component(Struct):
    class_name: str = ""
    args: dict[str, Any] = {}


class Spec(Struct):
    name: str
    adapter_spec: dict[str, Any]
    scenario_spec: Component = field(default_factory=Component)
    metric_specs: list[Component] = []
    annotators: list[Component] | None = None
    data_augmenter_spec: dict[str, Any] = {}


class Instance(Struct):
    id: str | None = None
    input: Any = None
    references: Any = None
    extra_data: Any = None
    """What the scenario keeps for its metrics, such as a checklist or a program's tests."""
    perturbation: Any = None


class Completion(Struct):
    text: Any = None


class Reply(Struct):
    success: bool = True
    completions: list[Completion] = []
    request_datetime: float | None = None


class Request(Struct):
    instance: Instance
    train_trial_index: int = 0
    reference_index: int | None = None
    """Set where each choice is a request of its own, whose completion is no reply."""
    output_mapping: dict[str, Any] | None = None
    """The letters under which the choices were put."""
    result: Reply | None = None


class State(Struct):
    request_states: list[Request] = []


def read(source: Source) -> list[Batch]:
    if source.path.is_file():
        raise InputError(
            worded(
                f"give HELM's run folder, the one that holds {_SPEC}.",
                f"请给出 HELM 的运行目录，即 {_SPEC} 所在的目录。",
            ),
            source.name,
        )
    models: dict[str, dict[str, Batch]] = {}
    for path in source.paths(_SPEC):
        batch = _batch(source, path.parent)
        if models.setdefault(batch.model or "", {}).setdefault(batch.dataset or "", batch) is not batch:
            message = worded(
                f"another run in the folder also has {batch.dataset} on {batch.model}. Import one of them.",
                f"目录中另有一次运行也是 {batch.model} 在 {batch.dataset} 上的结果。请只导入其中一次。",
            )
            raise InputError(message, shown(path.parent))
    return [tasks.join(by_task) for _, by_task in sorted(models.items())]


def _load(source: Source, path: Path, shape: type[Shape]) -> Shape:
    return typed_json.load(source.read(path), shown(path), shape, f"HELM's {path.name}")


def _batch(source: Source, folder: Path) -> Batch:
    spec, place = _load(source, folder / _SPEC, Spec), Place(shown(folder / "per_instance_stats.json"))
    entries = _load(source, folder / "per_instance_stats.json", list[InstanceStats])
    if any(entry.perturbation for entry in entries):
        log.warning(
            worded(
                "%s: perturbed instances are left out, as they are from HELM's own figures.",
                "%s：经过扰动的实例未计入，HELM 自己的数字也不含它们。",
            ),
            place,
        )
    entries = [entry for entry in entries if not entry.perturbation]
    split = _split(entries, source.option(SPLIT), place)
    stats = _load(source, folder / "stats.json", list[Stat])
    stats = [stat for stat in stats if stat.name.split == split and not stat.name.perturbation]
    state = _load(source, path, State) if (path := folder / "scenario_state.json").is_file() else State()
    items, adapter = list(_items(entries, split, state, place)), spec.adapter_spec
    found = len({item.case for item in items})
    counted = sum(stat.mean or 0 for stat in stats if stat.name.name == "num_instances")
    expected = round(counted) if math.isfinite(counted) else 0
    prompt = {name: value for name, value in adapter.items() if value and name not in _NOT_PROMPT + _SAMPLING}
    if augmented := spec.data_augmenter_spec.get("should_augment_train_instances"):
        prompt["examples"] = spec.data_augmenter_spec
    corrected = {
        "dataset": any(request.instance.extra_data for request in state.request_states),
        "scoring": spec.annotators,
        "prompt": augmented,
    }
    started = (request.result.request_datetime for request in state.request_states if request.result)
    return Batch(
        items,
        _measures(items, spec),
        model=str(adapter.get("model") or "") or None,
        prompt=Prompt(
            f"{adapter.get('method')}-{adapter.get('max_train_instances', 0)}-shot", fingerprint(prompt)
        ),
        dataset="-".join([re.split("[:,]", spec.name)[0], *map(str, spec.scenario_spec.args.values())]),
        time=times.utc(max(filter(None, started), default=None)),
        served_model=(str(served),) if (served := adapter.get("model_deployment")) else (),
        sampling=kept({name: adapter.get(name) for name in _SAMPLING}),
        headlines=[
            Headline(s.name.name, s.mean, s.name.sub_split or "") for s in stats if s.mean is not None
        ],
        shortfall=Shortfall(found, expected) if found < expected else None,
        conditions={"split": split},
        corrected=[name for name, applies in corrected.items() if applies],
    )


def _split(entries: Sequence[InstanceStats], asked: str | None, place: Place) -> str:
    splits = sorted({stat.name.split or "" for entry in entries for stat in entry.stats})
    if not splits:
        raise InputError(
            worded(
                "it lists no results. Check that the run tested something.",
                "它没有列出任何结果。请确认这次运行确实测试了内容。",
            ),
            place,
        )
    split = asked or (splits[0] if len(splits) == 1 else "test")
    if split not in splits:
        raise InputError(
            worded(
                f"there is no split `{split}`. Give --split. {suggestion(split, splits)}",
                f"没有数据划分 `{split}`。请给出 --split。{suggestion(split, splits)}",
            ),
            place,
        )
    return split


def _items(entries: Sequence[InstanceStats], split: str, state: State, place: Place) -> Iterator[Item]:
    """Each of HELM's metric classes writes an entry of its own for an instance and trial."""
    requests = [request for request in state.request_states if not request.instance.perturbation]
    instances = {request.instance.id: request.instance for request in requests}
    failed = {(r.instance.id, r.train_trial_index) for r in requests if r.result and not r.result.success}
    said = {
        (r.instance.id, r.train_trial_index): _response(r, r.result.completions[0].text)
        for r in requests
        if r.result and r.result.completions and r.reference_index is None
    }
    merged: dict[tuple[str, int], list[Stat]] = {}
    for entry in entries:
        if stats := [stat for stat in entry.stats if (stat.name.split or "") == split]:
            merged.setdefault((entry.instance_id, entry.train_trial_index), []).extend(stats)
    for (id_, trial), stats in merged.items():
        instance = instances.get(id_)
        yield Item(
            id_,
            {stat.name.name: stat.mean for stat in stats if not _BOOKKEEPING.fullmatch(stat.name.name)},
            trial,
            stratum=stats[0].name.sub_split or "",
            error="error" if (id_, trial) in failed else "",
            content=_content(instance) if instance else "",
            place=place,
            response=said.get((id_, trial)),
        )


def _response(request: Request, text: Any) -> Response | None:
    asked, references = request.instance.input, request.instance.references
    asked = asked.get("text") or asked if isinstance(asked, dict) else asked
    right = []
    for reference in references if isinstance(references, list) else ():
        match reference:
            case {"output": {"text": str(answer)}, "tags": [*tags]} if "correct" in tags:
                right.append(answer)
    choices = request.output_mapping or {}
    letters = [f"{letter}: {choice}" for letter, choice in choices.items() if choice in right]
    return response(text, input=with_choices(asked, choices), expected="\n".join(letters or right))


def _content(instance: Instance) -> str:
    return fingerprint([instance.input, instance.references, *filter(None, [instance.extra_data])])


def _measures(items: Sequence[Item], spec: Spec) -> dict[str, Measure]:
    """A metric is defined by the class that lists it, or failing that by all of those that list none.

    The annotators, which is where a judge is named, belong to the second kind.
    """
    measures = {}
    for name in dict.fromkeys(n for item in items for n, score in item.scores.items() if score is not None):
        family = name.partition("@")[0]
        listed = [maker for maker in spec.metric_specs if family in (maker.args.get("names") or ())]
        makers = listed or [maker for maker in spec.metric_specs if not maker.args.get("names")]
        makers += [] if listed else spec.annotators or []
        scorer = fingerprint([[maker.class_name, maker.args | {"names": None}] for maker in makers])
        scale = Scale(better="lower" if _LOWER.fullmatch(name) else "higher")
        measures[name] = Measure({"from": "helm", "scorer": scorer}, scale)
    return measures
