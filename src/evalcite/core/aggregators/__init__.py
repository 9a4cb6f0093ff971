"""The ways in which a metric's rows become one number. `Scale.aggregator` names a metric's."""

from evalcite.core.aggregators import amount, classes, mean, ngrams, own, p95, ratio, reported
from evalcite.core.aggregators.base import Aggregator
from evalcite.core.aggregators.judged import Correcting
from evalcite.core.aggregators.macro import Macro
from evalcite.core.scale import Scale

AGGREGATORS: dict[str, Aggregator] = {
    "mean": mean,
    "ratio": ratio,
    "reported": reported,
    "edits": ratio,
    "bleu": ngrams.BLEU,
    "chrf": ngrams.CHRF,
    "macro_f1": classes.MACRO_F1,
    "auc": classes.AUC,
    "formula": own.OWN,
    "amount": amount,
    "p95": p95,
    "per_success": ratio,
}
AT_WORST = {
    "edits": ratio.at_worst,
    "bleu": ngrams.BLEU.at_worst,
    "chrf": ngrams.CHRF.at_worst,
    "macro_f1": classes.MACRO_F1.at_worst,
    "auc": classes.AUC.at_worst,
}
"""For a corpus metric: a row's scores, had nothing in its reply been right. A formula does not tell."""


def aggregator_of(scale: Scale, macro: bool = False) -> Aggregator:
    """With `macro`, the one that gives the metric's mean over strata."""
    own = Macro(AGGREGATORS[scale.aggregator]) if macro else AGGREGATORS[scale.aggregator]
    return Correcting(own) if scale.judged else own
