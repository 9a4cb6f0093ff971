"""Which locked params are a plain DVC run's model, prompt and seed. None is ever guessed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.pipeline import quoted
from evalcite.project.params import params_document
from evalcite.runs.state import Result
from evalcite.vcs.tree import Tree

KEY = "provenance"
FIELDS = ("model", "prompt", "seed")


def param_names(workspace: Tree) -> dict[str, str]:
    """The param behind each field. The workspace decides for all of history, so old runs gain by it too."""
    declared = None
    with suppress(InputError):  # Whoever needs the rest of the file reports its faults.
        declared = params_document(workspace).get(KEY)
    named = declared if isinstance(declared, Mapping) else {}
    return {field: str(named.get(field) or field) for field in FIELDS}


def with_provenance(result: Result, names: Mapping[str, str]) -> Result:
    if not (run := result.run) or not (pipeline := run.record.pipeline):
        return result
    found = {field: _values(run.record.recipe.params, name) for field, name in names.items()}
    known = {field: values.pop() for field, values in found.items() if len(values) == 1}
    record = replace(run.record, pipeline=replace(pipeline, provenance=known))
    return replace(result, run=replace(run, record=record))


def _values(params: Mapping[str, Any], name: str) -> set[str]:
    """The param of params.yaml, or else those of that name in other files."""
    keys = [name] if name in params else [key for key in params if key.partition(":")[2] == name]
    return {quoted(params[key]) for key in keys if params[key] not in (None, "")}
