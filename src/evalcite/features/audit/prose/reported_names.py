"""How prose names the keys of a metrics file, such as `test.acc`."""

import re
from collections.abc import Collection
from functools import cached_property

from evalcite.documents.clauses import FLAGS
from evalcite.documents.text import MARKER
from evalcite.features.audit.prose.names import NameInText

_LEVELS = re.compile(r"[./:]")
_PARTS = re.compile(r"[./:_ ]")
_ACCURACY = re.compile(r"(?<![a-z])acc(?:uracy)?(?![a-z])|[准正]确率", FLAGS)
# The words for a split, with what a key may call it
_SPLITS = {
    ("train", "training", "训练", "训练集"): {"train", "training"},
    ("val", "valid", "validation", "验证", "验证集"): {"val", "valid", "validation"},
    ("test", "testing", "测试", "测试集"): {"test"},
    ("eval", "evaluation", "评估", "评估集"): {"eval", "evaluation"},
}
_GROUP_BEFORE = re.compile(
    r"(?:([a-z\d]+)(?:[ -](?:set|split|level))?[ _-]|((?:训练|验证|测试|评估)集?)上?的? ?)$", FLAGS
)
_GROUP_AFTER = re.compile(r" on (?:the|our) ([a-z\d]+) (?:set|split|data)\b", FLAGS)
# Keys that are kept beside the results, and words that may stand for any result
_ANY_RESULT = re.compile(r"steps?|epochs?|n|values?|scores?|results?|mean|avg|average|total|overall", FLAGS)
_AS_A_SUBJECT = re.compile(
    rf" *(?:$|\([^()]*\)$|[为是]|(?:is|was|rose|fell|dropped)\b|(?:of|[=:：])? ?[-+]?[\d.,]+ ?%? ?{MARKER})",
    FLAGS,
)


class ReportedNames:
    def __init__(self, metrics: Collection[str]) -> None:
        self._metrics = set(metrics)

    def aliases(self, metric: str) -> list[str]:
        """`test.mean_error` is also "test mean error" and "mean error"."""
        *groups, last = _LEVELS.split(metric)
        if metric not in self._metrics or not groups or not last[:1].isalpha():
            return []
        return [" ".join([*groups, last]), last]

    def accuracies(self, names: Collection[str]) -> list[str]:
        """Those that may be called accuracy: any score, unless the file has one of that name."""
        named = {name for name in names if name in self._metrics and _ACCURACY.search(name)}
        return [name for name in names if not named or name in named or name not in self._metrics]

    def narrowed(self, mention: NameInText, text: str) -> NameInText:
        """Where there is a `test.loss`, the words "test loss" cannot mean `train.loss`."""
        if not mention.names & self._metrics:
            return mention
        before = _GROUP_BEFORE.search(text, max(mention.start - 40, 0), mention.start)
        after = _GROUP_AFTER.match(text, mention.end)
        words = {word.lower() for found in (before, after) if found for word in found.groups() if word}
        said = words.union(*(groups for known, groups in _SPLITS.items() if words & set(known)))
        names = mention.names - {name for name in mention.names if said and self._is_of_another(name, said)}
        return mention._replace(names=names)

    def is_everyday(self, mention: NameInText, text: str) -> bool:
        """Whether a key of one word, such as `time`, is used here as the ordinary word."""
        if not (mention.names <= self._metrics and mention.text.isascii() and mention.text.isalpha()):
            return False
        return bool(_ANY_RESULT.fullmatch(mention.text)) or not _AS_A_SUBJECT.match(text, mention.end)

    def _is_of_another(self, metric: str, said: set[str]) -> bool:
        """Whether the metric is in none of the groups that were said, and has its like in one."""
        parts = _PARTS.split(metric.lower())
        if metric not in self._metrics or said & set(parts):
            return False
        others = ((*parts[:at], group, *parts[at + 1 :]) for at in range(len(parts) - 1) for group in said)
        return any(other in self._parted for other in others)

    @cached_property
    def _parted(self) -> set[tuple[str, ...]]:
        return {tuple(_PARTS.split(metric.lower())) for metric in self._metrics}
