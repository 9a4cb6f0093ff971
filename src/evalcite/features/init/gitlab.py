"""Fit our jobs into a project's .gitlab-ci.yml.

When a merge request has a pipeline of its own, that one alone decides the merge. A job of ours that started
such a pipeline would therefore stop the tests in the branch pipeline from blocking.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from typing import Any

from evalcite.features.init import additions

PIPELINE = ".gitlab-ci.yml"
IN_MERGE_REQUESTS = '$CI_PIPELINE_SOURCE == "merge_request_event"'
IN_BRANCHES = "$CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH"

# English: written to the project's files, which are the same in every language.
_NEW_PIPELINE = f"""\
# One pipeline for each push: the merge request's if there is one. Jobs that you add run in it, and block it.
workflow:
  rules:
    - if: {IN_MERGE_REQUESTS}
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

"""
_OURS = re.compile(r"/?\.gitlab/ci/evalcite[.-]")
_NAMES_MERGE_REQUESTS = re.compile(
    r"""==\s*["']merge_request_event|=~\s*/[^/]*merge_request|\$\{?CI_MERGE_REQUEST_\w+\b(?!\}?\s*==\s*null)"""
)
_NOT_JOBS = {"default", "include", "stages", "variables", "workflow", "image", "services", "cache"}


class _Runs(IntEnum):
    """How often something runs in a merge request's pipeline."""

    NEVER = 0
    SOMETIMES = 1
    ALWAYS = 2


def includes(paths: Iterable[str]) -> str:
    """The entries under `include`."""
    return "".join(f"- local: /{path}\n" for path in paths)


def with_includes(pipeline: str, paths: Iterable[str]) -> str | None:
    """A .gitlab-ci.yml that includes these files. None if they cannot be added safely."""
    listed = json.dumps((additions.parsed(pipeline) or {}).get("include"))
    missing = includes(path for path in paths if f'{path}"' not in listed)
    return additions.with_entries(pipeline or _NEW_PIPELINE, "include", missing) if missing else pipeline


def stage(pipeline: str) -> str:
    """`test`, or else the first stage of the pipeline, since GitLab rejects one that is not declared."""
    stages = (additions.parsed(pipeline) or {}).get("stages")
    named = [name for name in stages if isinstance(name, str)] if isinstance(stages, list) else []
    return "test" if "test" in named else next((name for name in named if not name.startswith(".")), "test")


def uses_merge_request_pipelines(read: Callable[[str], str]) -> bool:
    """Whether those decide the project's merges, as far as its own files show. `read` gives one's text."""
    config, unread = _with_included(PIPELINE, read, set())
    workflow = config.get("workflow")
    rules = list(_referenced(workflow.get("rules"), config)) if isinstance(workflow, dict) else []
    if any("Workflows/MergeRequest-Pipelines" in name for name in unread):
        rules = rules or [{"if": IN_MERGE_REQUESTS}]
    if rules and not _by_rules(rules):
        return False
    jobs = [
        _extended(job, config)
        for name, job in config.items()
        if isinstance(job, dict) and name not in _NOT_JOBS and not str(name).startswith(".")
    ]
    if not jobs:
        return bool(rules) or not unread
    most = max(_of_job(job, has_workflow=bool(rules)) for job in jobs)
    some_are_left_out = not rules and any(not job.keys() & {"rules", "only"} for job in jobs)
    return most == _Runs.ALWAYS or (most == _Runs.SOMETIMES and not some_are_left_out)


def _with_included(path: str, read: Callable[[str], str], seen: set[str]) -> tuple[dict[str, Any], list[str]]:
    """A file merged over the local ones that it includes, and the names of those that could not be read."""
    seen.add(path)
    parts = re.split(r"(?m)^---\s*$", read(path))  # A `spec` may come first.
    text = next(filter(str.strip, reversed(parts)), "")
    if (own := additions.parsed(text)) is None or (not text and path != PIPELINE):
        return {}, [path]
    merged: dict[str, Any] = {}
    unread = []
    for entry in _listed(own.get("include")):
        local = entry.get("local") if isinstance(entry, dict) else entry
        if not isinstance(local, str) or "://" in local:
            unread.append(str(entry))
        elif not _OURS.match(local) and local.lstrip("/") not in seen:
            config, more = _with_included(local.lstrip("/"), read, seen)
            merged, unread = _merged(merged, config), unread + more
    return _merged(merged, own), unread


def _merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    both = {key for key in first.keys() & second.keys() if isinstance(first[key], dict)}
    return {**first, **second} | {
        key: first[key] | second[key] for key in both if isinstance(second[key], dict)
    }


def _extended(job: dict[str, Any], config: Mapping[str, Any]) -> dict[str, Any]:
    """The job with what it inherits."""
    found: dict[str, Any] = {}
    for name in map(str, _listed(job.get("extends"))):
        if isinstance(parent := config.get(name), dict):
            found |= _extended(parent, {key: value for key, value in config.items() if key != name})
    return found | job | ({"rules": list(_referenced(job["rules"], config))} if "rules" in job else {})


def _referenced(rules: Any, config: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Each rule. `!reference [.name, rules]`, which is read as a list of words, stands for those it names."""
    match rules:
        case [str(name), *keys]:
            found = config.get(name)
            for key in keys:
                found = found.get(str(key)) if isinstance(found, dict) else None
            yield from _referenced(found, {key: value for key, value in config.items() if key != name})
        case list():
            for each in rules:
                yield from _referenced(each, config)
        case dict():
            yield rules


def _of_job(job: Mapping[str, Any], *, has_workflow: bool) -> _Runs:
    if "rules" in job:
        return _by_rules(job["rules"])
    if only := job.get("only"):
        refs = only.get("refs") if isinstance(only, dict) else only
        narrowed = isinstance(only, dict) and len(only) > 1
        if "merge_requests" in _listed(refs):
            return _Runs.SOMETIMES if narrowed else _Runs.ALWAYS
        return _Runs.NEVER
    return (
        _Runs.ALWAYS if has_workflow and "merge_requests" not in _listed(job.get("except")) else _Runs.NEVER
    )


def _by_rules(rules: Iterable[Mapping[str, Any]]) -> _Runs:
    """The first rule that matches decides. A condition that does not name merge requests is taken to fail."""
    found = _Runs.NEVER
    for rule in rules:
        condition = str(rule.get("if", IN_MERGE_REQUESTS))
        if not _NAMES_MERGE_REQUESTS.search(condition):
            continue
        is_certain = "&&" not in condition and not rule.keys() & {"changes", "exists"}
        if rule.get("when") != "never":
            found = _Runs.ALWAYS if is_certain else _Runs.SOMETIMES
        if is_certain:
            break
    return found


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
