"""Say how each field of two recipes differs."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from evalcite.core.identity import short
from evalcite.core.inputs import conflicts, present
from evalcite.core.judges import JUDGING, SERVED
from evalcite.core.language import COMMA, SEMICOLON
from evalcite.core.names import listing
from evalcite.core.pipeline import COMMAND, PARAMS, UNRECORDED, changed_keys
from evalcite.core.recipe import NONE
from evalcite.core.rule import CODE, SCORING, moved_scorers, rescored_cases
from evalcite.core.run import Record, Run
from evalcite.features.diff import words


def rows(fields: Sequence[str], base: Run, head: Run) -> list[list[str]]:
    if head.record.pipeline:
        return pipeline_rows(fields, base.record, head.record)
    return [[field, describe(field, base, head)] for field in fields]


def common(runs: Sequence[Run]) -> str:
    """The fields of the tag on which the runs agree, under the labels of the first."""
    record = runs[0].record
    fields = {
        "model": f"m={record.recipe.model}",
        "prompt": f"p={record.labels.prompt}",
        "dataset": f"d={record.dataset_tag}",
        "seed": f"seed={record.recipe.seed}",
    }
    agreed = (name for name in fields if len({getattr(run.record.recipe, name) for run in runs}) == 1)
    return " ".join(fields[name] for name in agreed)


def describe(field: str, base: Run, head: Run) -> str:
    if field == SCORING:
        return SEMICOLON().join(_scoring(base, head))
    recipes = base.record.recipe, head.record.recipe
    if field == "prompt" and recipes[0].prompt == recipes[1].prompt:
        files = _differing_files(*(recipe.prompt_files for recipe in recipes))
        return words.FILES_DIFFER(files=listing(files))
    before, after = _value(field, base, head), _value(field, head, base)
    edits = _dataset_edits(base, head) if field == "dataset" else ""
    return f"{before} → {after}" + (f" ({edits})" if edits else "")


def _scoring(base: Run, head: Run) -> Iterator[str]:
    before, after = base.record.recipe, head.record.recipe
    if redefined := before.redefined_metrics(after):
        yield words.REDEFINED(metrics=", ".join(redefined))
    for metric in (name for name in redefined if name in before.judges and name in after.judges):
        old, new = (_judge(recipe.scoring[metric]) for recipe in (before, after))
        if moved := [f"{key} {old.get(key, NONE)} → {new.get(key, NONE)}" for key in changed_keys(old, new)]:
            yield words.OTHER_JUDGE(metric=metric, changes=COMMA().join(moved))
    used = [[recipe.scorer_files.get(metric, {}) for recipe in (before, after)] for metric in redefined]
    if files := dict.fromkeys(path for sides in used for path in _differing_files(*sides)):
        yield words.FILES_DIFFER(files=listing(files))
    for metric in moved_scorers(base.record, head.record):
        cases = rescored_cases(base, head, metric)
        yield words.SCORER_MOVED(metric=metric, count=len(cases), cases=listing(cases, 3))


def _judge(definition: Mapping[str, Any]) -> dict[str, Any]:
    judge = {**definition[JUDGING], "rubric": short(definition[JUDGING]["rubric"])}
    return judge | ({"served_model": "/".join(definition[SERVED])} if SERVED in definition else {})


def _differing_files(base: Mapping[str, str], head: Mapping[str, str]) -> list[str]:
    return conflicts(base, head) or ([] if base and head else [*present(base), *present(head)])


def _value(field: str, run: Run, other: Run) -> str:
    record = run.record
    value, counterpart = record.recipe.as_dict().get(field), other.record.recipe.as_dict().get(field)
    if field == "replicates":
        return str(record.recipe.replicates)
    if field == CODE:
        target, other_target = record.origin.get("target"), other.record.origin.get("target")
        return str(target) if target and other_target and target != other_target else short(record.code)
    if field == "dataset":
        return record.dataset_tag
    if field == "prompt" and record.recipe.prompt.startswith("sha256:"):
        return f"{record.labels.prompt}+{short(record.recipe.prompt)}"
    if isinstance(value, dict) and isinstance(counterpart, dict):
        own = {key: value[key] for key in changed_keys(value, counterpart) if key in value}
        entries = [json.dumps(own, ensure_ascii=False)[1:-1], "…" if len(own) < len(value) else ""]
        return f"{{{', '.join(filter(None, entries))}}}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _dataset_edits(base: Run, head: Run) -> str:
    before, after = ({row.case: row.case_hash for row in run.rows} for run in (base, head))
    counts = [
        (words.CASES_ADDED, len(after.keys() - before.keys())),
        (words.CASES_REMOVED, len(before.keys() - after.keys())),
        (words.CASES_EDITED, sum(before[case] != after[case] for case in before.keys() & after.keys())),
    ]
    edits = [phrase(count=count) for phrase, count in counts if count]
    if base.record.origin.get("corpus") != head.record.origin.get("corpus"):
        edits.append(words.CORPUS_EDITED())
    return COMMA().join(edits)


def pipeline_rows(fields: Sequence[str], base: Record, head: Record) -> list[list[str]]:
    """Between plain DVC runs, each file, param or stage that differs gets a line."""
    assert base.pipeline and head.pipeline
    told = partial(_changes, is_partial=base.pipeline.partial or head.pipeline.partial)
    lines = {
        "track": [f"{base.recipe.track} → {head.recipe.track}"],
        "dataset": told(changed_files, base.pipeline.data, head.pipeline.data),
        CODE: told(changed_files, base.pipeline.code, head.pipeline.code),
        PARAMS: told(_params, base.recipe.params, head.recipe.params),
        COMMAND: told(_commands, base.pipeline.commands, head.pipeline.commands),
        UNRECORDED: [words.UNRECORDED()],
    }
    return [
        ["" if at else field, line] for field in fields for at, line in enumerate(_cut(lines.get(field, [])))
    ]


def _changes(
    tell: Callable[..., list[str]], before: Mapping[str, Any], after: Mapping[str, Any], is_partial: bool
) -> list[str]:
    """What a partial lock lacks may have been there all the same, so it is not called added or removed."""
    if not is_partial or not (lone := sorted(before.keys() ^ after.keys())):
        return tell(before, after)
    shared = ({key: value for key, value in side.items() if key not in lone} for side in (before, after))
    return [*tell(*shared), words.ONE_LOCK_ONLY(names=listing(lone))]


def changed_files(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    phrases = dict.fromkeys(after, words.FILE_ADDED)
    phrases |= {path: words.FILE_EDITED if path in after else words.FILE_REMOVED for path in before}
    return [phrases[path](path=path) for path in changed_keys(before, after)]


def _params(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    def shown(side: Mapping[str, Any], key: str) -> str:
        return json.dumps(side[key], ensure_ascii=False) if key in side else words.ABSENT()

    return [f"{key}: {shown(before, key)} → {shown(after, key)}" for key in changed_keys(before, after)]


def _commands(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """Only the words that changed, as commands are long."""
    lines = []
    for stage in changed_keys(before, after):
        if stage not in before or stage not in after:
            lines.append((words.NEW_STAGE if stage in after else words.OLD_STAGE)(stage=stage))
            continue
        old, new = before[stage].split(), after[stage].split()
        for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            sides = (" ".join(part) or words.ABSENT() for part in (old[a:b], new[c:d]))
            lines += [f"{stage}: {' → '.join(sides)}"] if kind != "equal" else []
    return lines


def _cut(lines: Sequence[str], most: int = 6) -> Sequence[str]:
    return lines if len(lines) <= most + 1 else [*lines[:most], words.MORE(count=len(lines) - most)]
