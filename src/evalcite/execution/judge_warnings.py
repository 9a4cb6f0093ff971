"""Warn of replies that a judge left without a verdict, and of signs that it is not one and the same."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping

from evalcite.core.language import Phrase
from evalcite.core.names import listing
from evalcite.execution.questions import NO_PASSAGES, OTHER_SCALE, RowKey, key_of, verdicts_on
from evalcite.execution.responses import Attempt, Responses, served_models
from evalcite.project.params.track import Track
from evalcite.project.suite.judged import JudgedMetric
from evalcite.project.targets.chat import BACKEND_KEYS
from evalcite.scoring.rubric import Question
from evalcite.scoring.verdict import OUT_OF_RANGE

log = logging.getLogger(__name__)

_LONGEST_QUOTE = 200

_UNJUDGED = Phrase(
    "track `{track}`: {count} of {total} replies are unjudged on `{metric}` ({fault}), and are outside its "
    "figure. {advice}",
    "轨道 `{track}`：{total} 条回复中有 {count} 条在 `{metric}` 上未评判（{fault}），不计入该数字。{advice}",
)
_GIVE_PASSAGES = Phrase(
    "The rubric has {{passages}}. Have the system give `retrieved` ids of the corpus, or the texts "
    "themselves as `passages`.",
    "评分细则含有 {{passages}}。请让系统在 `retrieved` 中给出语料的 id，或在 `passages` 中给出原文。",
)
_ASKED_AGAIN = Phrase(
    "The next `evalcite run` asks for them again. The judge's settings are in suite/suite.yaml.\n  {cause}",
    "下次 `evalcite run` 会重新请求。评判模型的设置在 suite/suite.yaml 中。\n  {cause}",
)
_ON_OTHER_SCALE = Phrase(
    "So many of the judge's scores are outside the range that these may be on another scale too.",
    "评判模型的大量分数超出范围，因此这些分数也可能出自另一种量表。",
)
_MATCH_RANGE = Phrase(
    "The metric's `range` in suite.yaml is [{low:g}, {high:g}]. Make it and the rubric agree, or ask again "
    "with `evalcite run --force`.\n  It said: {said}",
    "该指标在 suite.yaml 中的 `range` 是 [{low:g}, {high:g}]。请使其与评分细则一致，"
    "或用 `evalcite run --force` 重新请求。\n  它的回复：{said}",
)
_GIVE_JSON = Phrase(
    'The judge must reply with one JSON object that has a "score" within the range. Mend the rubric or '
    "the judge's `sampling`, or ask again with `evalcite run --force`.\n  It said: {said}",
    '评判模型必须回复一个 JSON 对象，其中的 "score" 在范围之内。请修改评分细则或评判模型的 `sampling`，'
    "或用 `evalcite run --force` 重新请求。\n  它的回复：{said}",
)
_SEVERAL_MODELS = Phrase(
    "track `{track}`: several models answer as the judge of `{metric}`, and its figure mixes them: {models}. "
    "Pin its `model` in suite.yaml.",
    "轨道 `{track}`：有多个模型充当 `{metric}` 的评判模型，该数字混合了它们的判定：{models}。"
    "请在 suite.yaml 中固定其 `model`。",
)
_OTHER_BACKEND = Phrase(
    "{judge}: its `{key}` was {old} and is now {new}, so new verdicts may differ from the kept ones. "
    "`evalcite replay` shows how far. To have all judged anew, give the judge another `seed`.",
    "{judge}：其 `{key}` 原为 {old}，现为 {new}，新判定可能与保留的判定不一致。"
    "`evalcite replay` 可显示差异。如需全部重新评判，请给评判模型换一个 `seed`。",
)


def warn_of_verdicts(
    track: Track, name: str, metric: JudgedMetric, asked: Mapping[RowKey, Question | None], made: Responses
) -> None:
    verdicts = verdicts_on(asked, metric, made)
    faults = [(verdict.reason, asked[row]) for row, verdict in verdicts.items() if verdict.score is None]
    examples, names = dict(faults), {"track": track.name, "metric": name}
    for fault, count in Counter(fault for fault, _ in faults).items():
        question = examples[fault]
        advice = _advice(fault, metric, made.attempts.get(key_of(question)) if question else None)
        log.warning(_UNJUDGED(count=count, total=len(asked), fault=fault, advice=advice, **names))
    if len(models := served_models(made.attempts.values())) > 1:
        log.warning(_SEVERAL_MODELS(models=listing(models), **names))


def warn_of_other_backend(metric: JudgedMetric, kept: Iterable[Attempt], made: Iterable[Attempt]) -> None:
    """Kept verdicts are never asked again, so this is the one sign of a judge that moves under its name."""
    before, after = ([each.response for each in side if each.response] for side in (kept, made))
    if {reply.model for reply in before} != {reply.model for reply in after}:
        return
    for key in BACKEND_KEYS:
        old, new = (
            {str(each.extra[key]) for each in side if each.extra.get(key)} for side in (before, after)
        )
        if old and new and old.isdisjoint(new):
            names = {"old": listing(sorted(old)), "new": listing(sorted(new))}
            log.warning(_OTHER_BACKEND(judge=metric.track.name, key=key, **names))


def _advice(fault: str, metric: JudgedMetric, attempt: Attempt | None) -> str:
    if fault in (NO_PASSAGES, OTHER_SCALE):
        return _GIVE_PASSAGES() if fault == NO_PASSAGES else _ON_OTHER_SCALE()
    if not (attempt and attempt.response):
        return _ASKED_AGAIN(cause=attempt.message if attempt else "").strip()
    said, (low, high) = " ".join(attempt.response.text.split())[:_LONGEST_QUOTE], metric.scale.range or (0, 1)
    return _MATCH_RANGE(low=low, high=high, said=said) if fault == OUT_OF_RANGE else _GIVE_JSON(said=said)
