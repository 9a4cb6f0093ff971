"""The built-in corpus metrics, whose figure is no mean of the cases' scores.

A suite and an import count alike. Where a project has a metric of its own by one of these names, that stands.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module

from evalcite.core.scale import Scale
from evalcite.scoring.case import Case
from evalcite.scoring.metric import Answers, Counting, Metric
from evalcite.scoring.reading import Reading
from evalcite.scoring.rules import Rules

_BUILT_IN = {
    "macro_f1": ("classes", Scale(aggregator="macro_f1")),
    "auc": ("classes", Scale(aggregator="auc")),
    "bleu": ("texts", Scale((0.0, 100.0), aggregator="bleu")),
    "chrf": ("texts", Scale((0.0, 100.0), aggregator="chrf")),
    "wer": ("texts", Scale(None, "lower", aggregator="edits")),
    "cer": ("texts", Scale(None, "lower", aggregator="edits")),
}
SCALES: Mapping[str, Scale] = {name: scale for name, (_, scale) in _BUILT_IN.items()}


def counting(name: str, answers: Mapping[str, Answers], rules: Rules) -> Counting:
    """`answers` are every case's, which decide the tokenizer and the classes."""
    found: Counting = getattr(import_module(f"{__package__}.{_BUILT_IN[name][0]}"), name)(answers, rules)
    return found


def corpus_metric(name: str, cases: Sequence[Case], rules: Rules) -> Metric:
    counted = counting(name, {case.id: case.answer for case in cases if case.answer}, rules)

    def score(case: Case, reading: Reading) -> dict[str, float]:
        return counted.scores(counted.read(reading), case.answer)

    return Metric(
        {**counted.definition, **SCALES[name].definition(), **rules.identity("extract")},
        applies=lambda case: bool(case.answer),
        score=score,
        scale=SCALES[name],
        is_unreadable=lambda case, reading: counted.read(reading) is None,
        caution=counted.caution,
    )
