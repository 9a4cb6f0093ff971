"""promptfoo's JSON output, in which each column, a provider with a prompt, becomes a track."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from evalcite.core.recipe import FILES
from evalcite.core.run import PASS
from evalcite.importers import names, times
from evalcite.importers.batch import Batch, Headline, Item, Measure, Prompt, Shortfall, response
from evalcite.importers.formats.promptfoo_files import assertion_files, document_texts, documents, files_in
from evalcite.importers.formats.promptfoo_output import (
    Config,
    Counts,
    Head,
    Output,
    Provider,
    Result,
    Summary,
    Table,
    Test,
    mapping,
    read_output,
)
from evalcite.importers.formats.promptfoo_verdicts import verdict
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source

_GRADING_OPTIONS = ("provider", "rubricPrompt", "transform", "postprocess", "factuality")
_NOT_SETTINGS = (*_GRADING_OPTIONS, "runSerially", "repeat", "disableVarExpansion", "disableDefaultAsserts")
_WORDING = ("prefix", "suffix", "transformVars")
_STRIPPED = "[prompt stripped]"
_HOSTED = re.compile(r"(langfuse|portkey|helicone)://")


class Column(NamedTuple):
    position: int | None
    provider: Provider
    label: str


class ResultInContext(NamedTuple):
    """A result with all that it was given."""

    result: Result
    test: Test
    variables: dict[str, Any]
    settings: dict[str, Any]
    """The prompt's `config` and the test's `options`, which promptfoo lays over the provider's own."""
    template: str
    texts: dict[str, str] | None
    """The text of its documents, or None if they cannot be told from the rest of the rendered prompt."""


def read(source: Source) -> list[Batch]:
    output = read_output(source.read(), source.name)
    columns: dict[Column, list[Result]] = {}
    for result in output.summary.results:
        label = result.prompt.label or result.prompt.display
        columns.setdefault(Column(result.promptIdx, result.provider, label), []).append(result)
    ordered = sorted(columns, key=lambda column: (column.position or 0, column.provider.id, column.label))
    trials = {c: list(_trials(columns[c], _head(c, output.summary), output.summary.table)) for c in ordered}
    hashes = _document_hashes(trial for own in trials.values() for trial in own)
    return [_batch(column, own, output, hashes) for column, own in trials.items()]


def _trials(results: Sequence[Result], head: Head | None, table: Table) -> Iterator[ResultInContext]:
    tabled: dict[str, list[Test]] = {}
    for row in table.body:
        if row.test:
            tabled.setdefault(fingerprint(_variables(row.test.vars)), []).append(row.test)
    uses = Counter[str]()
    for result in results:
        variables = _variables(result.testCase.vars if result.testCase else result.vars)
        tests = tabled.get(key := fingerprint(variables)) or [Test()]
        test = result.testCase or tests[uses[key] % len(tests)]
        uses[key] += 1
        given = mapping(head and head.config) | mapping(result.prompt.config) | (test.options or {})
        settings = {name: value for name, value in given.items() if name not in _NOT_SETTINGS}
        settings |= {"provider": test.provider} if test.provider else {}
        template = f"{given.get('prefix') or ''}{head.raw if head else ''}{given.get('suffix') or ''}"
        yield ResultInContext(
            result, test, variables, settings, template, document_texts(template, result, variables)
        )


def _document_hashes(trials: Iterable[ResultInContext]) -> dict[str, str]:
    """They are taken from all columns, since one prompt may show a document that another omits."""
    texts: dict[str, set[str]] = {}
    for trial in trials:
        for file, text in (trial.texts or {}).items():
            texts.setdefault(file, set()).add(text)
    return {file: fingerprint(sorted(found)) for file, found in texts.items()}


def _batch(
    column: Column, trials: Sequence[ResultInContext], output: Output, hashes: Mapping[str, str]
) -> Batch:
    """A setting that every test has belongs to the setup. One that only some have is part of those cases."""
    head, provider = _head(column, output.summary), _entry(column.provider, output.config)
    shared = {
        name: value
        for name, value in sorted(trials[0].settings.items())
        if all(trial.settings.get(name) == value for trial in trials)
    }
    settings = mapping(provider.get("config")) | shared
    text = (head.raw if head else "") or column.label  # A prompt's id is only the hash of its label.
    more = _beyond_the_template(text, trials, shared)
    prompt = Prompt(names.summary(column.label or text, 40), fingerprint([text, more] if more else text))
    default = output.config.defaultTest if isinstance(output.config.defaultTest, Test) else Test()
    files = assertion_files([trial.result for trial in trials])
    scoring = {"from": "promptfoo", "scorer": fingerprint(_grading(default))} | (
        {FILES: files} if files else {}
    )
    counts = head.metrics if head and head.metrics else Counts()
    expected = counts.testPassCount + counts.testFailCount + counts.testErrorCount
    named = files_in([settings, _grading(default)]).union(*map(_named_files, trials))
    named |= _provider_files(output.config, provider)
    corrected = {
        "dataset": any(_extras(trial, shared, hashes) or _is_graded_anew(trial.test) for trial in trials),
        "scoring": files or _is_graded_anew(default),
        "prompt": more,
        "sampling": shared.keys() - _WORDING,
        "seed": "seed" in shared,
        "params": provider.get("transform"),
        "model": output.was_absolute,
    }
    return Batch(
        items=list(_items(trials, shared, hashes)),
        metrics={PASS: Measure(scoring)},
        model=_model(column.provider),
        prompt=prompt if text else None,
        dataset=names.summary(output.config.description or "", 60) or None,
        seed=settings.get("seed") if isinstance(settings.get("seed"), int) else None,
        time=times.utc(output.summary.timestamp),
        sampling=kept(settings, ["seed", *shared.keys() & _WORDING]),
        params=kept({"transform": provider.get("transform")}),
        headlines=[Headline(PASS, counts.testPassCount / expected)] if expected else [],
        shortfall=_shortfall(len(trials), expected, output.summary),
        unseen=named - {*hashes, *files},
        corrected=[name for name, applies in corrected.items() if applies or output.was_absolute],
    )


def _beyond_the_template(
    text: str, trials: Sequence[ResultInContext], shared: Mapping[str, Any]
) -> dict[str, Any]:
    """What else words the prompt. Where the template does not account for it, that is the prompt as sent."""
    sent = {trial.result.prompt.raw for trial in trials if trial.texts is None or _HOSTED.match(text)} - {""}
    found = {name: shared.get(name) for name in _WORDING} | {"sent": sorted(sent)}
    return {name: value for name, value in found.items() if value}


def _named_files(trial: ResultInContext) -> set[str]:
    """Less the documents that reached the recipe within the prompt as sent."""
    is_sent = trial.texts is None and trial.result.prompt.raw not in ("", _STRIPPED)
    sent = {file for name, file in documents(trial.variables).items() if is_sent and name in trial.template}
    return files_in([trial.variables, trial.settings, _grading(trial.test)]) - sent


def _shortfall(found: int, expected: int, summary: Summary) -> Shortfall | None:
    if found < expected:
        return Shortfall(found, expected)
    total = summary.stats.successes + summary.stats.failures + summary.stats.errors
    return Shortfall(len(summary.results), total) if len(summary.results) < total else None


def _head(column: Column, summary: Summary) -> Head | None:
    heads = summary.prompts or [head for head in summary.table.head.prompts if isinstance(head, Head)]
    if column.position is not None and 0 <= column.position < len(heads):
        return heads[column.position]
    providers = ("", column.provider.id, column.provider.label)
    return next(
        (h for h in heads if (h.label or h.display) == column.label and h.provider in providers), None
    )


def _model(provider: Provider) -> str | None:
    if "://" in provider.id and not provider.id.startswith("file:"):  # An address may hold a key.
        return provider.label or re.sub(r"(?<=//)[^/]*@|[?#].*", "", provider.id)
    return provider.id or None


def _entry(provider: Provider, config: Config) -> dict[str, Any]:
    """What the configuration says of the provider."""
    for entry in map(mapping, config.providers if isinstance(config.providers, list) else [config.providers]):
        own = entry if entry.get("id") == provider.id else entry.get(provider.id)
        if isinstance(own, dict) and (own.get("label") or None) == (provider.label or None):
            return own
    return {}


def _provider_files(config: Config, entry: Mapping[str, Any]) -> set[str]:
    """The files that may hold the settings of a provider that the configuration does not spell out."""
    return {
        file for file in files_in(config.providers) if not entry and file.endswith((".yaml", ".yml", ".json"))
    }


def _items(
    trials: Sequence[ResultInContext], shared: Mapping[str, Any], hashes: Mapping[str, str]
) -> Iterator[Item]:
    """Each repeat has a `testIdx` of its own, so it is a test's content that makes it one case."""
    cases: dict[tuple[str, str], list[ResultInContext]] = {}
    for trial in trials:
        spelt = ", ".join(f"{name}={value}" for name, value in trial.variables.items() if name[:2] != "__")
        name = names.summary(" ".join((trial.test.description or spelt or "test").split()), 80)
        content = fingerprint([trial.variables, _grading(trial.test), *_extras(trial, shared, hashes)])
        cases.setdefault((name, content), []).append(trial)
    keys = sorted(cases)
    for case, identity in zip(names.distinct(name for name, _ in keys), keys, strict=True):
        # Repeats finish in any order.
        graded = [(verdict(trial.result, trial.test), trial) for trial in cases[identity]]
        for repeat, ((passed, is_error, is_unjudged), trial) in enumerate(sorted(graded, key=itemgetter(0))):
            yield Item(
                case,
                {PASS: float(passed)},
                repeat,
                error="error" if is_error else "",
                content=identity[1],
                unjudged=[PASS] if is_unjudged else [],
                response=response((trial.result.response or {}).get("output"), input=trial.variables),
            )


def _extras(
    trial: ResultInContext, shared: Mapping[str, Any], hashes: Mapping[str, str]
) -> list[dict[str, Any]]:
    """A case's own settings and its documents, if it has any."""
    own = {name: value for name, value in trial.settings.items() if name not in shared}
    read = {name: hashes[file] for name, file in documents(trial.variables).items() if file in hashes}
    return [own, read] if own or read else []


def _variables(given: dict[str, Any] | None) -> dict[str, Any]:
    """Without those that promptfoo adds as it runs."""
    added = re.compile(r"_conversation|sessionIds?|__eval\w*|__repeatIndex")
    return {name: value for name, value in sorted((given or {}).items()) if not added.fullmatch(name)}


def _grading(test: Test) -> dict[str, Any]:
    options = {name: (test.options or {}).get(name) for name in _GRADING_OPTIONS}
    return {
        "assert": test.assertions,
        "threshold": test.threshold,
        "scoring": test.assertScoringFunction,
        **options,
    }


def _is_graded_anew(test: Test) -> bool:
    """Whether it has a part of `_grading` that the first importer passed over."""
    return bool(test.assertScoringFunction or (test.options or {}).get("factuality"))
