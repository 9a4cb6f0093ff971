"""What evalcite offers and answers, as lines that a later version must still give."""

import inspect
import re
from dataclasses import fields

import typer

import evalcite
from evalcite import results
from evalcite.cli.app import build

_FINDINGS = {
    "value",
    "low",
    "high",
    "n",
    "delta",
    "state",
    "verdict",
    "status",
    "series",
    "citations",
    "dataset",
    "calls",
    "reused",
}


def offered():
    """Each command's arguments and flags, and each exported name with its arguments or fields."""
    lines = [*_commands("evalcite", typer.main.get_command(build())), *evalcite.__all__]
    for name, method in inspect.getmembers(evalcite.Project, inspect.isfunction):
        for place, each in enumerate(inspect.signature(method).parameters.values()):
            has_place = each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD)
            lines.append(f"Project.{name}: {each.name}" + f" at {place}" * has_place)
    lines += [
        f"results.{name}.{each.name}" for name in results.__all__ for each in fields(vars(results)[name])
    ]
    return public(lines)


def public(lines):
    return sorted(line for line in lines if not re.match(r"Project\._[a-z]", line))


def answer(repo, command):
    """The exit code and every JSON key, with the values that are findings and not wording or times."""
    result = repo.cli(*command.split(), "--json", code=None)
    assert result.out, f"{command}: {result.err}"
    return [f"exit {result.code}", *dict.fromkeys(_paths("", result.json))]


def _commands(name, command):
    arguments = [each for each in command.params if not each.opts[0].startswith("-")]
    yield name
    yield from (f"{name}: argument {place + 1}" for place in range(len(arguments)))
    for option in command.params:
        if option not in arguments:
            yield from (f"{name} {flag}" for flag in [*option.opts, *option.secondary_opts])
    for word, under in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", under)


def _paths(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            if (
                key in _FINDINGS
                and not re.search("usage|latency", path)
                and isinstance(inner, int | float | str)
            ):
                yield f"{path}.{key} = {round(inner, 6) + 0 if isinstance(inner, float) else inner}"
            else:
                yield from _paths(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(f"{path}[]", inner)
    if path and not (isinstance(value, dict | list) and value):
        yield path
