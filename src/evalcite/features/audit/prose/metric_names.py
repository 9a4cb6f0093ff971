"""The everyday names of metrics, which need no alias."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache

from evalcite.core import usage
from evalcite.core.run import FIRST_ATTEMPT, PASS
from evalcite.documents.clauses import FLAGS, TARGET, ends_with, is_denied
from evalcite.documents.text import MARKER
from evalcite.features.audit.prose import usage_names
from evalcite.features.audit.prose.names import NameInText, Names, key
from evalcite.features.audit.prose.reported_names import ReportedNames
from evalcite.scoring.metrics import BUILT_IN
from evalcite.scoring.metrics.corpus import SCALES

_FAILURE, _HARM, _ACCURACY = "failure", "harm", "accuracy"

_FAMILIES = {
    **{metric.name: metric.everyday for metric in BUILT_IN},
    FIRST_ATTEMPT: r"first[ _-](?:attempt|try)|首次(?:尝试|通过率)|一次通过率",
    "bleu": r"(?:sacre)?bleu",
    "chrf": "chrf",
    "wer": r"wer|word[ -]error[ -]rates?|词错误?率",
    "cer": r"cer|character[ -]error[ -]rates?|字符?错误?率",
    _ACCURACY: r"accuracy|[准正]确率|(?<=questions )correctly",
    _HARM: r"(?:hallucination|leak(?:age)?|violation)[ _-]rates?|(?:幻觉|泄[露漏]|违规|误[报判]|漏[报检])率",
    _FAILURE: rf"(?:error|fail(?:ure)?)[ _-]rates?|(?:失败|错误|出错|不通过)率"
    rf"|(?<={MARKER} )of (?:[a-z-]+ ){{1,3}}fail(?:s|ed)?|(?<={MARKER}) ?的用例(?:失败|[未不]通过)",
}
# The words in a project's own metric names that put them in a family
_STEMS = {
    PASS: (PASS, "acc", "resolved", "correct", "success", "match", "score"),
    _FAILURE: ("fail", "err"),
}
# Precision may be called accuracy, as 准确率 is a word for both.
_NEVER_ACCURACY = {metric.name for metric in BUILT_IN if metric.is_ranking} - {"precision"}
_BUILT_IN_NAME = re.compile("|".join(re.escape(metric.name) for metric in BUILT_IN))
_OF_RETRIEVAL = re.compile(r"retriev|search|rank|\btop|\bhit|检索|召回|命中|排序", FLAGS)
# A family's name with its depth, as in "recall@5" and "recall at 5" but not "recall at 93%"
_KNOWN = re.compile(
    rf"(?<![\w@])(?:{'|'.join(f'({words})' for words in _FAMILIES.values())})"
    r"(?:(?: ?@ ?| at (?=\d+(?![\d%]|\.\d|/| of| ?%)))(?P<depth>\d+|k\b))?(?:(?<![a-z\d])|(?![a-z_@]))",
    FLAGS,
)
# These name a metric only where a number or "rate" follows.
_EVERYDAY = re.compile(r"(?-i:[Mm]ap)|citations?|引用|通过|召回", FLAGS)
_AS_A_METRIC = re.compile(r" *(?:$|[=:：\d(为是]|(?:rate|score|accuracy|is|was|rose|fell)\b)", FLAGS)
# Nor does the "pass" of "the gate passed" or "on the first pass".
_HURDLE = rf"{TARGET}|\b(?:checks?|review|CI|build|audit|first|second|single|one)\b"
_HURDLE_BEFORE = re.compile(rf"(?:{_HURDLE})[ -](?:\w+ )?$", FLAGS)
_HURDLE_AFTER = re.compile(rf" (?:\S+ ){{0,2}}(?:{_HURDLE})", FLAGS)
# A metric that acts is the cause of a figure, as in "better recall got us to 88%".
_CAUSE_BEFORE = re.compile(r"(?:\b(?:higher|better|lower|worse|poor|fixing)|^with|^improved) $", FLAGS)
_CAUSE_AFTER = re.compile(r" (?!(?:of|at|is|was|to|from|on|in|for|by|than|rate|score|now|too)\b)[a-z]", FLAGS)


class MetricNames:
    """A project's metrics and their aliases, and the built-in ones whether it reports them or not."""

    def __init__(
        self,
        aliases: Mapping[str, Iterable[str]],
        unwanted: Iterable[str] = (),
        reported: Collection[str] = (),
    ) -> None:
        """`unwanted` are the metrics of which less is better, any of which may be called an error rate."""
        self._metrics, self._unwanted = list(aliases), list(unwanted)
        self._has_usage = any(name in usage.SCALES and name not in reported for name in aliases)
        self._reported = ReportedNames(reported)
        self._own = Names(
            {name: [*others, *self._reported.aliases(name)] for name, others in aliases.items()}
        )
        self.find = cache(self._find)

    def _find(self, text: str) -> list[NameInText]:
        kept: list[NameInText] = []
        own = [
            mention._replace(certain=not self._reported.is_everyday(mention, text))
            for mention in self._own.find(text)
        ]
        spent = usage_names.find(text) if self._has_usage else ()
        found = [*spent, *own, *map(self._built_in, _KNOWN.finditer(text))]
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not kept or kept[-1].end <= mention.start:
                names = mention.names | ({FIRST_ATTEMPT} if PASS in mention.names else set())
                certain = (mention.certain or _KNOWN.fullmatch(mention.text)) and _is_certain(mention, text)
                kept.append(
                    self._reported.narrowed(mention._replace(names=names, certain=bool(certain)), text)
                )
        return kept

    def _built_in(self, found: re.Match[str]) -> NameInText:
        """`recall` stands for any metric with that word in its name, and `recall@5` for `recall_5` too."""
        family = next(name for name, group in zip(_FAMILIES, found.groups(), strict=False) if group)
        depth = found["depth"] if (found["depth"] or "").isdigit() else None
        names = [name for name in self._metrics if _belongs(name, family, depth)]
        names = self._reported.accuracies(names) if family == _ACCURACY else names
        names += self._unwanted if family == _FAILURE else []
        meant = names if names or family != PASS or not found["depth"] else self._metrics
        return NameInText(*found.span(), found[0], frozenset(meant))


def _belongs(metric: str, family: str, depth: str | None) -> bool:
    if family == _ACCURACY:
        return metric not in SCALES and not any(stem in key(metric) for stem in _NEVER_ACCURACY)
    if family == _HARM:  # A project's own metric may be any of these, and no built-in one is.
        return not _BUILT_IN_NAME.match(metric)
    if family in ("wer", "cer"):  # Neither is the `answer` or `concern` that holds its letters.
        return bool(re.search(f"(?<![a-z]){family}(?![a-z])|{family[0]}[a-z]+[ _-]err", metric.lower()))
    stems = _STEMS.get(family, (family,))
    depths = re.findall(r"\d+", _BUILT_IN_NAME.sub(" ", metric))  # The 1 of `f1` is no depth.
    named = any(key(stem) in key(metric) for stem in stems) or (family, metric[:2]) == ("precision", "P_")
    return named and (not depth or not depths or depth in depths)


def _is_certain(mention: NameInText, text: str) -> bool:
    if is_denied(text, mention.start):  # "non-hallucination rate"
        return False
    if ends_with(_CAUSE_BEFORE, text, mention.start) and _CAUSE_AFTER.match(text, mention.end):
        return False
    if re.fullmatch(_FAMILIES[_ACCURACY], mention.text, FLAGS):
        return not _OF_RETRIEVAL.search(text)
    if _EVERYDAY.fullmatch(mention.text):
        return bool(_AS_A_METRIC.match(text, mention.end)) and (mention.text != "通过" or text == "通过")
    if re.fullmatch(r"pass(?:es|ed|ing)?", mention.text, FLAGS):
        return not (ends_with(_HURDLE_BEFORE, text, mention.start) or _HURDLE_AFTER.match(text, mention.end))
    return True
