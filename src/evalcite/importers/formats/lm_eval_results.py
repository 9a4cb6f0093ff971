"""lm-evaluation-harness's results file: its figures, and what it says of how they were made."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from evalcite.core.errors import Place
from evalcite.core.language import worded
from evalcite.core.scale import Scale
from evalcite.importers import times, typed_json
from evalcite.importers.batch import Batch, Measure, Prompt
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source

_PROMPT = (
    *("description", "doc_to_text", "doc_to_choice", "target_delimiter", "fewshot_delimiter", "gen_prefix"),
    *("num_fewshot", "fewshot_split", "fewshot_config"),
)
_SCORING = ("output_type", "doc_to_target", "process_results", "repeats")
_NOT_PARAMS = (
    *("pretrained", "model", "path", "engine", "device", "device_map", "parallelize", "batch_size"),
    *("num_concurrent", "max_retries", "timeout", "trust_remote_code", "gpu_memory_utilization", "seed"),
    *("tensor_parallel_size", "data_parallel_size"),
)
_DEFAULT_SEED = 1234


class Count(Struct):
    effective: typed_json.Tally | None = None


class Config(Struct):
    model: str | None = None
    model_args: str | dict[str, Any] | None = None
    model_sha: str | None = None
    peft_sha: str | None = None
    delta_sha: str | None = None
    limit: float | None = None
    num_fewshot: int | None = None
    random_seed: int | None = None
    numpy_seed: int | None = None
    torch_seed: int | None = None
    fewshot_seed: int | None = None


class Task(Struct):
    metric_list: list[dict[str, Any]] | None = None
    filter_list: list[dict[str, Any]] | None = None
    generation_kwargs: dict[str, Any] | None = None


class Results(Struct):
    results: dict[str, dict[str, Any]]
    configs: dict[str, dict[str, Any]] = {}
    task_hashes: dict[str, str] = {}
    group_subtasks: dict[str, list[str]] = {}
    versions: dict[str, Any] = {}
    higher_is_better: dict[str, dict[str, bool | None] | None] = {}
    counts: dict[str, Count] = field(default_factory=dict, name="n-samples")
    config: Config = field(default_factory=Config)
    date: float | str | None = None
    model_name: str | None = None
    system_instruction: str | None = None
    chat_template: str | None = None
    fewshot_as_multiturn: bool | None = None


def load(source: Source) -> Results:
    return typed_json.load(
        source.read(),
        source.name,
        Results,
        worded("lm-eval's results file (results_*.json)", "lm-eval 的结果文件（results_*.json）"),
    )


def task_of(results: Results, task: str, source: Source) -> Task:
    return typed_json.convert(
        results.configs.get(task, {}), Place(source.name), Task, worded("a task of lm-eval", "lm-eval 的任务")
    )


def stated(results: Results, task: str) -> dict[tuple[str, str], Any]:
    """A task's or a group's figures, by metric and filter. Before version 0.4 there were no filters."""
    return {
        (metric, filter_): value
        for key, value in results.results.get(task, {}).items()
        for metric, comma, filter_ in [key.partition(",")]
        if (comma or not results.configs) and not metric.endswith("_stderr")
    }


def metric_names(results: Results, task: str) -> dict[tuple[str, str], str]:
    """A filter is named only where there are several."""
    keys = stated(results, task)
    is_filtered = len({filter_ for _, filter_ in keys}) > 1
    return {key: ",".join(key) if is_filtered else key[0] for key in keys}


def entry_of(task: Task, metric: str) -> dict[str, Any]:
    return next((entry for entry in task.metric_list or () if entry.get("metric") == metric), {})


def measure_of(results: Results, task: str, typed: Task, metric: str, filter_: str) -> Measure:
    scorer = {
        "metric": entry_of(typed, metric) or typed.metric_list,
        "filter": [entry for entry in typed.filter_list or () if entry.get("name") == filter_],
        "version": results.versions.get(task),
        **{key: results.configs.get(task, {}).get(key) for key in _SCORING},
    }
    is_lower = (results.higher_is_better.get(task) or {}).get(metric) is False
    definition = {"from": "lm-eval", "filter": filter_, "scorer": fingerprint(scorer)}
    return Measure(definition, Scale(better="lower" if is_lower else "higher"))


def setup_of(results: Results, task: Mapping[str, Any]) -> Batch:
    config, arguments = results.config, _arguments(results.config)
    model = results.model_name or arguments.get("pretrained") or arguments.get("model")
    # lm-eval names a run after its adapter, and passes over the model under it.
    adapters = [key for key in ("peft", "delta") if model and arguments.get(key) == model]
    base = arguments.get("pretrained") if adapters else None
    model = f"{base}+{model}" if base else model
    commits = "+".join(filter(None, [config.model_sha, base and (config.peft_sha or config.delta_sha)]))
    prompt = {key: task.get(key) for key in _PROMPT} | {
        "system": results.system_instruction,
        "chat": results.chat_template is not None,  # Its text comes with the model.
        "turns": bool(results.fewshot_as_multiturn),
    }
    # `--seed N` sets all four seeds, and without it they are 0, 1234, 1234 and 1234.
    seeds = {name: getattr(config, name) for name in ("numpy_seed", "torch_seed", "fewshot_seed")}
    unusual = {name: seed for name, seed in seeds.items() if seed != (config.random_seed or _DEFAULT_SEED)}
    own_seed = str(arguments.get("seed"))  # That of the sampler, which `--seed` does not reach.
    has_own_seed = own_seed.removeprefix("-").isdecimal()
    unusual |= {"random_seed": config.random_seed} if has_own_seed else {}
    ignored = [*_NOT_PARAMS, *(adapters if base else ())]
    return Batch(
        (),
        {},
        model=str(model) if model else None,
        prompt=Prompt(f"{task.get('num_fewshot') or 0}-shot", fingerprint(prompt)),
        seed=own_seed if has_own_seed else config.random_seed,
        time=times.utc(results.date),
        served_model=(f"{model}@{commits}",) if commits else (),
        params=kept({"model_args": kept(arguments, ignored), **unusual}),
        corrected={
            *(("model", "served_model", "params") if base else ()),
            *(("seed", "params") if has_own_seed else ()),
        },
    )


def _arguments(config: Config) -> dict[str, Any]:
    if not isinstance(config.model_args, str):
        return config.model_args or {}
    pairs = (pair.partition("=") for pair in config.model_args.split(","))
    return {key.strip(): value.strip() for key, equals, value in pairs if equals}
